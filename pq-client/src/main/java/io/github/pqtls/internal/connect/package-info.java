/** The steps from an address to a connection that may carry requests: TCP, a proxy's tunnel and the handshake. */
@NullMarked
package io.github.pqtls.internal.connect;

import org.jspecify.annotations.NullMarked;
