package io.github.pqtls.internal.connect;

import io.github.pqtls.internal.Scheduler;
import io.github.pqtls.internal.net.Tcp;
import java.util.concurrent.TimeUnit;

/** Ends a blocking step on a socket, by closing the socket when the time is up. */
final class Deadline implements AutoCloseable {
    private static final long GRACE = TimeUnit.MILLISECONDS.toNanos(250);

    private final Scheduler clock;
    private final Runnable cancel;
    private volatile boolean expired;
    private volatile boolean ended;

    /** A thread that is in a user's trust manager does not notice the close. Then the last argument is run. */
    Deadline(Scheduler clock, long nanos, Tcp socket, Runnable onStuck) {
        this.clock = clock;
        this.cancel = clock.at(clock.now() + nanos, () -> expire(socket, onStuck));
    }

    boolean expired() {
        return expired;
    }

    @Override
    public synchronized void close() {
        ended = true;
        cancel.run();
    }

    private void expire(Tcp socket, Runnable onStuck) {
        synchronized (this) {
            if (ended) {
                return;
            }
            expired = true;
        }
        socket.close();
        clock.at(clock.now() + GRACE, () -> {
            if (!ended) {
                onStuck.run();
            }
        });
    }
}
