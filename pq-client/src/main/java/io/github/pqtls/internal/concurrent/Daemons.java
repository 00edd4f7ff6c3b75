package io.github.pqtls.internal.concurrent;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes the library's threads. None keeps the JVM alive. */
public final class Daemons {
    private static final ThreadFactory WORKERS = named("pqtls-worker-");

    private Daemons() {}

    /** As many threads as there are tasks. After shutdown the caller runs the task. */
    public static ExecutorService workers() {
        return new ThreadPoolExecutor(
                0,
                Integer.MAX_VALUE,
                10,
                TimeUnit.SECONDS,
                new SynchronousQueue<>(),
                WORKERS,
                (task, stopped) -> task.run());
    }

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
