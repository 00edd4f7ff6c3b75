package io.github.pqtls.internal.net;

import io.github.pqtls.internal.concurrent.Daemons;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.concurrent.Scheduler;
import io.github.pqtls.internal.concurrent.Shared;
import io.github.pqtls.internal.restore.YoungThreads;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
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
            new ScheduledThreadPoolExecutor(1, Daemons.named("pqtls-timer-"), new ThreadPoolExecutor.DiscardPolicy());

    /** Unbounded, because any bound is a number of blocked callbacks that would stall everyone else's. */
    private final ExecutorService workers = Daemons.workers();

    private final YoungThreads handshakers = new YoungThreads();

    private IoThreads() {
        timer.setRemoveOnCancelPolicy(true);
        ThreadFactory threads = Daemons.named("pqtls-io-");
        Arrays.setAll(loops, i -> new EventLoop(threads));
    }

    /** Half the processors: the callers' threads do most of a call's work, and fewer loops are woken less often. */
    public static int loopCount() {
        return Math.max(1, Math.min(16, Runtime.getRuntime().availableProcessors() / 2));
    }

    public EventLoop nextLoop() {
        return loops[Math.floorMod(turn.getAndIncrement(), loops.length)];
    }

    /** For what may block, such as any code of a user's. After shutdown the caller runs the task. */
    public void offload(Runnable task) {
        workers.execute(task);
    }

    /** Like {@link #offload}, on one of the {@link YoungThreads}. */
    public void offloadHandshake(Runnable task) {
        handshakers.execute(task);
    }

    /** Completes when the loops have let go of the sockets that are closed by now. */
    public CompletableFuture<Void> socketsReleased() {
        return CompletableFuture.allOf(
                Arrays.stream(loops).map(EventLoop::socketsReleased).toArray(CompletableFuture<?>[]::new));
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
        handshakers.shutDown();
        for (EventLoop loop : loops) {
            loop.stop();
        }
    }
}
