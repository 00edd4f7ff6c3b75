package io.github.pqtls.internal.pool;

/**
 * A pool's configured values. Times are in nanoseconds; a time to live of zero is no limit.
 *
 * @param explicit the values that the user set, which no tuner may change
 * @param limit the option maxConcurrency
 * @param minIdle the option minIdleConnections
 */
public record PoolSettings(
        Explicit explicit,
        int limit,
        int minIdle,
        long maxIdle,
        long timeToLive,
        long acquisitionTimeout,
        int maxPending) {

    /** Connections that expire sooner than this are not worth keeping warm. */
    public static final long SHORTEST_KEPT_LIFE = 100_000_000L;

    /** Which of the tunable values came from the builder. */
    public record Explicit(boolean limit, boolean minIdle, boolean maxIdle) {
        public static final Explicit NONE = new Explicit(false, false, false);
    }
}
