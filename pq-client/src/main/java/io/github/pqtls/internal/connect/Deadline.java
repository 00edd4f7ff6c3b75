package io.github.pqtls.internal.connect;

import io.github.pqtls.internal.concurrent.Alarm;
import io.github.pqtls.internal.concurrent.Scheduler;
import io.github.pqtls.internal.net.Tcp;
import java.util.concurrent.TimeUnit;

/** Ends a blocking step on a socket, by closing the socket when the time is up. */
public final class Deadline implements AutoCloseable {
    private static final long GRACE = TimeUnit.MILLISECONDS.toNanos(250);

    private final Scheduler clock;
    private final Tcp socket;
    private final Runnable onStuck;
    private final Alarm alarm;
    private long due;
    private long pausedAt = Scheduler.NEVER;
    private boolean expired;
    private boolean ended;

    /** A thread that is in a user's trust manager does not notice the close. Then the last argument is run. */
    Deadline(Scheduler clock, long nanos, Tcp socket, Runnable onStuck) {
        this.clock = clock;
        this.socket = socket;
        this.onStuck = onStuck;
        this.alarm = new Alarm(clock, this::check);
        this.due = clock.now() + nanos;
        alarm.ringBy(due);
    }

    public synchronized long left() {
        return expired ? 0 : due - clock.now();
    }

    /** Stops the clock, for a wait that is not the peer's doing. */
    synchronized void pause() {
        pausedAt = clock.now();
    }

    synchronized void resume() {
        due += clock.now() - pausedAt;
        pausedAt = Scheduler.NEVER;
        alarm.ringBy(due);
    }

    synchronized boolean expired() {
        return expired;
    }

    @Override
    public synchronized void close() {
        ended = true;
        alarm.stop();
    }

    private void check() {
        boolean stuck;
        synchronized (this) {
            if (ended || pausedAt != Scheduler.NEVER) {
                return;
            }
            if (clock.now() < due) {
                alarm.ringBy(due);
                return;
            }
            stuck = expired;
            if (!stuck) {
                expired = true;
                due = clock.now() + GRACE;
                alarm.ringBy(due);
            }
        }
        if (stuck) {
            onStuck.run();
        } else {
            socket.close();
        }
    }
}
