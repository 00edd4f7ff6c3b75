package io.github.pqtls.internal.restore;

import io.github.pqtls.internal.concurrent.Daemons;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;

/**
 * Runs handshakes on threads that were started within the last second. BoringSSL seeds a random generator for each
 * thread, and only on Intel processors would it differ in the clones of a process.
 */
public final class YoungThreads implements Executor {
    /** No snapshot is taken and restored this quickly. */
    private static final long OLDEST_MILLIS = 1000;

    private ExecutorService threads = Daemons.workers();
    private long startedAt = Restores.wallMillis();
    private int restores = Restores.count();

    /** After shutdown the caller runs the task. */
    @Override
    public void execute(Runnable task) {
        synchronized (this) {
            if (!threads.isShutdown()) {
                long now = Restores.wallMillis();
                if (Math.abs(now - startedAt) > OLDEST_MILLIS || Restores.count() != restores) {
                    threads.shutdown();
                    threads = Daemons.workers();
                    startedAt = now;
                    restores = Restores.count();
                }
                threads.execute(task);
                return;
            }
        }
        task.run();
    }

    public synchronized void shutDown() {
        threads.shutdown();
    }
}
