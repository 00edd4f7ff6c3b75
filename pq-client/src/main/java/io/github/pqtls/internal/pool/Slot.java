package io.github.pqtls.internal.pool;

import org.jspecify.annotations.Nullable;

/** An open connection and its history. Guarded by the pool's lock. */
final class Slot<C extends Poolable> {
    final C connection;
    final long renewAt;
    final long openedAt;
    long expiresAt;
    long idleSince;
    int requests;

    @Nullable
    Lease<C> lease;

    /** Whether it counts toward the floor. One that is near its end does not, so its successor is opened early. */
    boolean fresh;

    /** Whether its renewal time has passed and been dealt with. */
    boolean aged;

    Slot(C connection, long now, long renewAt, long expiresAt) {
        this.connection = connection;
        this.openedAt = now;
        this.idleSince = now;
        this.renewAt = renewAt;
        this.expiresAt = expiresAt;
    }
}
