/** Sockets, their accounting, and the emulated network path. Not public API. */
@NullMarked
package io.github.pqtls.testkit.internal.net;

import org.jspecify.annotations.NullMarked;
