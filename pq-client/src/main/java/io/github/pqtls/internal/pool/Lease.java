package io.github.pqtls.internal.pool;

import org.jspecify.annotations.Nullable;

/** One request's place in a pool: first in the queue, then on a connection. Fields are guarded by the pool's lock. */
public final class Lease<C extends Poolable> {
    private final Pool<C> pool;
    final Borrower<C> borrower;
    long deadline;
    long grantedAt;
    boolean waited;

    @Nullable
    Slot<C> slot;

    Lease(Pool<C> pool, Borrower<C> borrower) {
        this.pool = pool;
        this.borrower = borrower;
    }

    /** Gives back the connection, or leaves the queue. Later calls do nothing. */
    public void release(Outcome outcome) {
        release(outcome, Strain.NONE);
    }

    public void release(Outcome outcome, Strain strain) {
        pool.release(this, outcome, strain);
    }
}
