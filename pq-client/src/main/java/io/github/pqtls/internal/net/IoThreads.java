package io.github.pqtls.internal.net;

import io.github.pqtls.internal.Scheduler;
import io.github.pqtls.internal.Shared;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads that all open clients share. They are daemons, so a client left open does not keep the JVM alive. */
public final class IoThreads implements Scheduler {
    public static final Shared<IoThreads> SHARED = new Shared<>(IoThreads::new, IoThreads::shutDown);

    private static final Logger LOG = LoggerFactory.getLogger(IoThreads.class);
    private static final long ORIGIN = System.nanoTime();

    // Netty 4.2 deprecates this class, but its successor is missing from 4.1.
    @SuppressWarnings("deprecation")
    private final EventLoopGroup loops = new NioEventLoopGroup(loopCount(), new DefaultThreadFactory("pqtls-io", true));

    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(
            1, new DefaultThreadFactory("pqtls-timer", true), new ThreadPoolExecutor.DiscardPolicy());

    private final ExecutorService workers = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            10,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            new DefaultThreadFactory("pqtls-worker", true),
            (task, stopped) -> task.run());

    private IoThreads() {
        timer.setRemoveOnCancelPolicy(true);
    }

    /** Half the processors: the callers' threads do most of a call's work, and fewer loops are woken less often. */
    public static int loopCount() {
        return Math.max(1, Math.min(16, Runtime.getRuntime().availableProcessors() / 2));
    }

    public EventLoop nextLoop() {
        return loops.next();
    }

    /** For what may block: DNS, a key in an HSM, and users' continuations. After shutdown the caller runs the task. */
    public void offload(Runnable task) {
        workers.execute(task);
    }

    @Override
    public long now() {
        return System.nanoTime() - ORIGIN;
    }

    @Override
    public Runnable at(long time, Runnable task) {
        Runnable guarded = () -> {
            try {
                task.run();
            } catch (RuntimeException e) {
                LOG.warn("A timer task failed.", e);
            }
        };
        Future<?> scheduled = timer.schedule(guarded, time - now(), TimeUnit.NANOSECONDS);
        return () -> scheduled.cancel(false);
    }

    private void shutDown() {
        timer.shutdownNow();
        workers.shutdown();
        // The quiet period lets the callbacks of closing connections reach their loops.
        var unused = loops.shutdownGracefully(100, 2000, TimeUnit.MILLISECONDS);
    }
}
