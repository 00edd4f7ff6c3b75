package io.github.pqtls.internal.concurrent;

/** A monotonic clock and its timer. Time is in nanoseconds from about zero, so plain comparisons are safe. */
public interface Scheduler {
    /** A time that never comes. */
    long NEVER = Long.MAX_VALUE;

    long now();

    /** Runs the task at that time, or at once if it has passed, and never inside this call. Returns its canceller. */
    Runnable at(long time, Runnable task);
}
