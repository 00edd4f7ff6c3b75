package io.github.pqtls.internal.pool;

import io.github.pqtls.internal.concurrent.Failures;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/**
 * Runs what a pool decided under its lock, once the lock is released. A request that fails at once frees a connection
 * for the next, so deep chains are flattened instead of overflowing the stack.
 */
final class Effects {
    private static final ThreadLocal<Effects> CURRENT = ThreadLocal.withInitial(Effects::new);
    private static final int DEEPEST = 8;

    private final Queue<Runnable> postponed = new ArrayDeque<>();
    private int depth;

    private Effects() {}

    static void run(List<Runnable> actions) {
        if (!actions.isEmpty()) {
            CURRENT.get().runHere(actions);
        }
    }

    private void runHere(List<Runnable> actions) {
        if (depth >= DEEPEST) {
            postponed.addAll(actions);
            return;
        }
        depth++;
        try {
            actions.forEach(Failures::runLogged);
            while (depth == 1 && !postponed.isEmpty()) {
                Failures.runLogged(postponed.remove());
            }
        } finally {
            depth--;
        }
    }
}
