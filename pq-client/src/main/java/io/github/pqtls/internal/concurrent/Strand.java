package io.github.pqtls.internal.concurrent;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Runs tasks one at a time, in order, on whichever thread is offered. Nobody waits for a strand: a task that finds it
 * busy is left to the thread that is in it. So state that only its tasks touch needs no lock.
 */
public final class Strand implements Executor {
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unfinished = new AtomicInteger();
    private final Executor workers;
    private final Consumer<Throwable> onFailure;

    /** Whatever a task throws goes to the consumer, within the strand, and the later tasks still run. */
    public Strand(Executor workers, Consumer<Throwable> onFailure) {
        this.workers = workers;
        this.onFailure = onFailure;
    }

    /** Never runs the task on this thread, so the task may block. */
    @Override
    public void execute(Runnable task) {
        if (enqueue(task)) {
            workers.execute(this::drain);
        }
    }

    /** If the strand is idle, runs the task on this thread, and then those that arrive meanwhile. */
    public void run(Runnable task) {
        if (enqueue(task)) {
            drain();
        }
    }

    /** Runs this one task on this thread, or returns false if the strand is busy. */
    public boolean tryRun(Runnable task) {
        if (!unfinished.compareAndSet(0, 1)) {
            return false;
        }
        runGuarded(task);
        if (unfinished.decrementAndGet() > 0) {
            workers.execute(this::drain);
        }
        return true;
    }

    public boolean isBusy() {
        return unfinished.get() > 0;
    }

    private boolean enqueue(Runnable task) {
        tasks.add(task);
        return unfinished.getAndIncrement() == 0;
    }

    private void drain() {
        do {
            runGuarded(tasks.remove());
        } while (unfinished.decrementAndGet() > 0);
    }

    private void runGuarded(Runnable task) {
        try {
            task.run();
        } catch (Throwable failure) {
            Failures.runLogged(() -> onFailure.accept(failure));
        }
    }
}
