/** The connection pool and the seam for tuners. Logic over a clock, with no I/O. */
@NullMarked
package io.github.pqtls.internal.pool;

import org.jspecify.annotations.NullMarked;
