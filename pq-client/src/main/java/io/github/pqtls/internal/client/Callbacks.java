package io.github.pqtls.internal.client;

import io.github.pqtls.internal.concurrent.Alarm;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.concurrent.Scheduler;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs one asynchronous client's callbacks on workers. Most are brief, and waking a thread for each would cost a busy
 * client a quarter of its throughput, so a few threads take them in turn. If any has to wait for more than a moment,
 * those threads are written off as blocked, and each waiting callback gets a thread of its own.
 */
final class Callbacks implements Executor {
    static final long PATIENCE = TimeUnit.MILLISECONDS.toNanos(5);

    private record Waiting(Runnable task, long since) {}

    private final Executor workers;
    private final Scheduler clock;
    private final int mostThreads;
    private final Alarm alarm;
    private final Queue<Waiting> queue = new ArrayDeque<>();
    private int busyThreads;
    private int generation;
    private boolean closed;

    Callbacks(Executor workers, Scheduler clock, int mostThreads) {
        this.workers = workers;
        this.clock = clock;
        this.mostThreads = mostThreads;
        this.alarm = new Alarm(clock, this::checkWaiting);
    }

    @Override
    public void execute(Runnable task) {
        int itsGeneration;
        synchronized (this) {
            if (busyThreads >= mostThreads && !closed) {
                long now = clock.now();
                queue.add(new Waiting(task, now));
                alarm.ringBy(now + PATIENCE);
                return;
            }
            busyThreads++;
            itsGeneration = generation;
        }
        workers.execute(() -> {
            for (Runnable next = task; next != null; next = take(itsGeneration)) {
                Failures.runLogged(next);
                // One callback's interrupt is not the next one's.
                Thread.interrupted();
            }
        });
    }

    private synchronized @Nullable Runnable take(int itsGeneration) {
        if (itsGeneration != generation) {
            return null;
        }
        Waiting next = queue.poll();
        if (next == null) {
            busyThreads--;
        }
        return next == null ? null : next.task;
    }

    /** The timer may stop with the client, so from now on no callback waits for another. */
    void close() {
        List<Waiting> left;
        synchronized (this) {
            closed = true;
            left = giveUpOnBusyThreads();
        }
        giveEachAThread(left);
    }

    private void checkWaiting() {
        List<Waiting> late;
        synchronized (this) {
            Waiting first = queue.peek();
            if (first == null) {
                return;
            }
            if (clock.now() - first.since < PATIENCE) {
                alarm.ringBy(first.since + PATIENCE);
                return;
            }
            late = giveUpOnBusyThreads();
        }
        // Starting many threads takes a while, which the timer does not have.
        workers.execute(() -> giveEachAThread(late));
    }

    private List<Waiting> giveUpOnBusyThreads() {
        List<Waiting> waiting = List.copyOf(queue);
        queue.clear();
        busyThreads = 0;
        generation++;
        return waiting;
    }

    private void giveEachAThread(List<Waiting> tasks) {
        tasks.forEach(waiting -> workers.execute(waiting.task));
    }
}
