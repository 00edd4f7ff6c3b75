package io.github.pqtls.internal.pool;

import io.github.pqtls.internal.concurrent.Scheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The warm-ups that wait for a pool to fill. Guarded by the pool's lock. */
final class WarmUps {
    private record WarmUp(int connections, long deadline, CompletableFuture<Void> done) {}

    private final List<WarmUp> waiting = new ArrayList<>();
    private final Consumer<Runnable> afterUnlock;

    WarmUps(Consumer<Runnable> afterUnlock) {
        this.afterUnlock = afterUnlock;
    }

    void add(int connections, long deadline, CompletableFuture<Void> done) {
        waiting.add(new WarmUp(connections, deadline, done));
    }

    /** The most connections that any of them asks for. */
    int wanted() {
        int most = 0;
        for (WarmUp warmUp : waiting) {
            most = Math.max(most, warmUp.connections);
        }
        return most;
    }

    /** Ends those that are satisfied or late, and returns the next deadline. */
    long settle(int open, long now, Supplier<Throwable> timeout) {
        long next = Scheduler.NEVER;
        for (WarmUp warmUp : List.copyOf(waiting)) {
            if (open >= warmUp.connections) {
                waiting.remove(warmUp);
                afterUnlock.accept(() -> warmUp.done.complete(null));
            } else if (warmUp.deadline <= now) {
                fail(warmUp, timeout.get());
            } else {
                next = Math.min(next, warmUp.deadline);
            }
        }
        return next;
    }

    void failAll(Throwable failure) {
        List.copyOf(waiting).forEach(warmUp -> fail(warmUp, failure));
    }

    private void fail(WarmUp warmUp, Throwable failure) {
        waiting.remove(warmUp);
        afterUnlock.accept(() -> warmUp.done.completeExceptionally(failure));
    }
}
