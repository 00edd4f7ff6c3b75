/** The seam between a connected socket and a TLS library. */
@NullMarked
package io.github.pqtls.internal.engine;

import org.jspecify.annotations.NullMarked;
