/** The tuner and its simulator: logic over a clock, with no I/O. Times are in nanoseconds. Not public API. */
@NullMarked
package io.github.pqtls.tuning.internal;

import org.jspecify.annotations.NullMarked;
