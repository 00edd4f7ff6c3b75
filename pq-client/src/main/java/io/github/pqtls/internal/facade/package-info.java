/** The client's own dialer, gate and engines, put together for the pqtls command's single handshakes. */
@NullMarked
package io.github.pqtls.internal.facade;

import org.jspecify.annotations.NullMarked;
