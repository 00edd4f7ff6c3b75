package io.github.pqtls.internal.pool;

/** A request's side of a {@link Lease}. Called outside the pool's lock, on any thread. */
public interface Borrower<C extends Poolable> {
    void granted(Lease<C> lease, C connection, Pool.State state, boolean waited);

    /** No connection will come, or the pool closed while one was held. */
    void failed(Throwable failure);
}
