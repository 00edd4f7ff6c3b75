/** Finds out, with handshakes only, whether endpoints are post-quantum. */
@NullMarked
package io.github.pqtls.cli.probe;

import org.jspecify.annotations.NullMarked;
