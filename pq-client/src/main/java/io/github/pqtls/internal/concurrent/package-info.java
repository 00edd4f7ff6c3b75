/** Threads, timers, and failures that cross them. */
@NullMarked
package io.github.pqtls.internal.concurrent;

import org.jspecify.annotations.NullMarked;
