package io.github.pqtls.internal;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes the library's threads. None keeps the JVM alive. */
public final class Daemons {
    private Daemons() {}

    @SuppressWarnings("ThreadPriorityCheck")
    public static ThreadFactory named(String prefix) {
        AtomicInteger made = new AtomicInteger();
        return task -> {
            // It will serve other callers than the one that starts it, so it inherits none of that one's values.
            Thread thread = new Thread(null, task, prefix + made.incrementAndGet(), 0, false);
            thread.setDaemon(true);
            thread.setPriority(Thread.NORM_PRIORITY);
            return thread;
        };
    }
}
