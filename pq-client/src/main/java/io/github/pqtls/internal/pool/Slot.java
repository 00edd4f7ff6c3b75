package io.github.pqtls.internal.pool;

import org.jspecify.annotations.Nullable;

/** An open connection and its history. Guarded by the pool's lock. */
final class Slot<C extends Poolable> {
    final C connection;
    /** Shortly before it expires, when its replacement should be started. */
    final long renewAt;

    final long openedAt;
    long expiresAt;
    CloseReason expiresBecause = CloseReason.TIME_TO_LIVE;
    long idleSince;
    int requests;

    @Nullable
    Lease<C> lease;

    /** Whether it will be closed soon. It then no longer counts as kept open, so its replacement is opened early. */
    boolean nearEnd;

    /** Whether its renewal time has passed and been dealt with. */
    boolean renewalTimePassed;

    Slot(C connection, long now, long renewAt, long expiresAt) {
        this.connection = connection;
        this.openedAt = now;
        this.idleSince = now;
        this.renewAt = renewAt;
        this.expiresAt = expiresAt;
    }
}
