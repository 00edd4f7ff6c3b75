package io.github.pqtls.internal.pool;

/**
 * The seam through which a tuner watches one endpoint's pool and steers it. Every call is made under the pool's lock,
 * so it must be quick and do no I/O. Times are nanoseconds on the pool's clock. The pool itself keeps explicit settings
 * above any plan.
 */
public interface PoolPolicy {
    /**
     * Asked after every event, and at the plan's review time.
     *
     * @param timeToOpen how long the pool allows for opening a connection
     */
    PoolPlan plan(long now, long timeToOpen);

    /** A request arrived. The demand counts those that hold or await a connection, this one included. */
    default void requested(long now, int demand) {}

    /** The user asked for a warm-up. */
    default void warmedUp(long now) {}

    /** A request gave up its connection, or its wait for one. The demand no longer counts it. */
    default void finished(long now, int demand) {}

    /** How a request went on its connection. Comes before {@link #finished}. */
    default void used(long now, Use use) {}

    default void opened(long now, boolean resumed) {}

    default void openFailed(long now) {}

    /** The server, or something on the path, closed an idle connection. */
    default void closedByPeer(long now, long openedAt, long idle, int requests) {}

    /** The pool closed a connection that the server had left open for this long. */
    default void expired(long now, long idle) {}

    /** Asks to open a connection for the plan's {@code keepOpen}. Returns {@code now} to allow it, else when to ask again. */
    default long reserveOpening(long now) {
        return now;
    }

    /** The pool is gone. */
    default void close() {}

    /**
     * One request on one connection.
     *
     * @param idle how long the connection had been unused before it
     * @param requests how many the connection has carried, this one included
     * @param duration how long it held the connection
     * @param waited whether it found no ready connection
     * @param inFlight the requests that held a connection when it ended, itself included
     */
    record Use(
            Outcome outcome,
            Strain strain,
            long openedAt,
            long idle,
            int requests,
            long duration,
            boolean waited,
            int inFlight) {}
}
