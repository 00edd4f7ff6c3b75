package io.github.pqtls.internal.pool;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs what a pool decided under its lock, once the lock is released. A request that fails at once frees a connection
 * for the next, so deep chains are flattened instead of overflowing the stack.
 */
final class Effects {
    private static final Logger LOG = LoggerFactory.getLogger(Effects.class);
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
            actions.forEach(Effects::runGuarded);
            while (depth == 1 && !postponed.isEmpty()) {
                runGuarded(postponed.remove());
            }
        } finally {
            depth--;
        }
    }

    private static void runGuarded(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            LOG.warn("A callback of the connection pool failed.", e);
        }
    }
}
