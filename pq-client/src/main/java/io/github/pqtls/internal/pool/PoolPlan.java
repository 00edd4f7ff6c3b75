package io.github.pqtls.internal.pool;

import io.github.pqtls.internal.concurrent.Scheduler;

/**
 * What a pool should do now.
 *
 * @param limit the most connections lent at once
 * @param keepOpen connections to keep open, lent or not, replacing each before it expires
 * @param maxIdle a connection unused for this long is closed and never lent
 * @param renewAfterRequests from this many requests on, a connection no longer counts toward {@code keepOpen}
 * @param maxRequests after this many requests a connection is closed
 * @param reviewAt when to ask for the plan again, if no event comes first
 */
public record PoolPlan(int limit, int keepOpen, long maxIdle, int renewAfterRequests, int maxRequests, long reviewAt) {
    /** For the counts of requests. */
    public static final int UNLIMITED = Integer.MAX_VALUE;

    static PoolPlan of(PoolSettings settings) {
        return new PoolPlan(settings.limit(), 0, settings.maxIdle(), UNLIMITED, UNLIMITED, Scheduler.NEVER);
    }

    /** What the pool follows: the values that the user set win, and no more are kept open than may be lent. */
    public PoolPlan within(PoolSettings settings) {
        PoolSettings.Explicit explicit = settings.explicit();
        int most = explicit.limit() ? settings.limit() : Math.max(limit, settings.minIdle());
        return new PoolPlan(
                most,
                explicit.minIdle() ? 0 : Math.min(most, keepOpen),
                explicit.maxIdle() ? settings.maxIdle() : maxIdle,
                renewAfterRequests,
                maxRequests,
                reviewAt);
    }
}
