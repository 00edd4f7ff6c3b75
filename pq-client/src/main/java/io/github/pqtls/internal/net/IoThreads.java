package io.github.pqtls.internal.net;

import io.github.pqtls.internal.Failures;
import io.github.pqtls.internal.Scheduler;
import io.github.pqtls.internal.Shared;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The threads that all open clients share: event loops and a timer, which never block, and workers, which may. They
 * are daemons, so a client left open does not keep the JVM alive.
 */
public final class IoThreads implements Scheduler {
    public static final Shared<IoThreads> SHARED = new Shared<>(IoThreads::new, IoThreads::shutDown);

    private static final long ORIGIN = System.nanoTime();

    private final EventLoop[] loops = new EventLoop[loopCount()];
    private final AtomicInteger turn = new AtomicInteger();
    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, daemons("pqtls-timer-"), new ThreadPoolExecutor.DiscardPolicy());

    /** Unbounded, because any bound is a number of blocked callbacks that would stall everyone else's. */
    private final ExecutorService workers = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            10,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            daemons("pqtls-worker-"),
            (task, stopped) -> task.run());

    private IoThreads() {
        timer.setRemoveOnCancelPolicy(true);
        ThreadFactory threads = daemons("pqtls-io-");
        Arrays.setAll(loops, i -> new EventLoop(threads));
    }

    /** Half the processors: the callers' threads do most of a call's work, and fewer loops are woken less often. */
    public static int loopCount() {
        return Math.max(1, Math.min(16, Runtime.getRuntime().availableProcessors() / 2));
    }

    public EventLoop nextLoop() {
        return loops[Math.floorMod(turn.getAndIncrement(), loops.length)];
    }

    /** For what may block: opening a connection, and all code of a user's. After shutdown the caller runs the task. */
    public void offload(Runnable task) {
        workers.execute(task);
    }

    @Override
    public long now() {
        return System.nanoTime() - ORIGIN;
    }

    @Override
    public Runnable at(long time, Runnable task) {
        Future<?> scheduled = timer.schedule(() -> Failures.runLogged(task), time - now(), TimeUnit.NANOSECONDS);
        return () -> scheduled.cancel(false);
    }

    private void shutDown() {
        timer.shutdownNow();
        workers.shutdown();
        for (EventLoop loop : loops) {
            loop.stop();
        }
    }

    @SuppressWarnings("ThreadPriorityCheck")
    private static ThreadFactory daemons(String prefix) {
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
