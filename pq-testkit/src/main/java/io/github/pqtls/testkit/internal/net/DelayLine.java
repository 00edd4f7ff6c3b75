package io.github.pqtls.testkit.internal.net;

import java.util.ArrayDeque;
import java.util.Queue;

/** One direction of a slow path: runs steps in order, none before it is due. Used on the event loop. */
final class DelayLine {
    private record Step(long due, Runnable action) {}

    private final Queue<Step> steps = new ArrayDeque<>();
    private final Connection connection;
    private final PreciseTimer timer;
    private boolean busy;

    DelayLine(Connection connection, PreciseTimer timer) {
        this.connection = connection;
        this.timer = timer;
    }

    void add(long due, Runnable action) {
        steps.add(new Step(due, action));
        if (!busy) {
            runDue();
        }
    }

    /** Runs every step now, because the socket has closed. */
    void drain() {
        for (Step step = steps.poll(); step != null; step = steps.poll()) {
            step.action().run();
        }
    }

    private void runDue() {
        busy = true;
        for (Step step = steps.peek(); step != null; step = steps.peek()) {
            long wait = step.due() - System.nanoTime();
            if (wait > 0) {
                timer.after(wait, connection, this::runDue);
                return;
            }
            steps.remove().action().run();
        }
        busy = false;
    }
}
