package io.github.pqtls.internal.concurrent;

import org.jspecify.annotations.Nullable;

/**
 * A timer that may ring early, but never late. Its owner checks what is due and sets it again, so a deadline that moves
 * with each request costs no timer operation.
 */
public final class Alarm {
    private final Scheduler scheduler;
    private final Runnable action;
    private long due = Scheduler.NEVER;
    private boolean stopped;
    private @Nullable Runnable cancel;

    public Alarm(Scheduler scheduler, Runnable action) {
        this.scheduler = scheduler;
        this.action = action;
    }

    public synchronized void ringBy(long time) {
        if (time < due && !stopped) {
            cancelTimer();
            due = time;
            cancel = scheduler.at(time, () -> ring(time));
        }
    }

    public synchronized void stop() {
        stopped = true;
        cancelTimer();
    }

    private void ring(long time) {
        synchronized (this) {
            if (stopped || due != time) {
                return;
            }
            due = Scheduler.NEVER;
            cancel = null;
        }
        action.run();
    }

    private void cancelTimer() {
        if (cancel != null) {
            cancel.run();
            cancel = null;
        }
    }
}
