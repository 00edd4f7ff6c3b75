package io.github.pqtls.testkit.internal.net;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import shaded.pqtls.io.netty.util.concurrent.DefaultThreadFactory;

/** Delays with better than a millisecond's accuracy, which an event loop's own timer rounds up to. */
public final class PreciseTimer {
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("pq-testkit-timer", true));

    /** Runs the task on the connection's event loop, unless the endpoint closes first. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void after(long nanos, Connection connection, Runnable task) {
        thread.schedule(() -> connection.execute(task), nanos, TimeUnit.NANOSECONDS);
    }

    public void close() {
        thread.shutdownNow();
    }
}
