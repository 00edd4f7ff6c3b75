package io.github.pqtls.tuning.internal;

import io.github.pqtls.internal.concurrent.Scheduler;
import io.github.pqtls.internal.pool.Outcome;
import io.github.pqtls.internal.pool.PoolPlan;
import io.github.pqtls.internal.pool.PoolPolicy;

/** What ends a connection: the server's limits on idle time and on requests, and a path that forgets idle flows. */
final class ConnectionLimits {
    /** A connection that is closed sooner than this was not closed for idling. */
    private static final long SHORTEST_IDLE_LIMIT = 150 * Rules.MILLISECOND;

    /** No path forgets a flow this soon, so such a failure is the server's. */
    private static final long SHORTEST_DROP = 400 * Rules.MILLISECOND;

    /** The idle time after which the server closes a connection. */
    final LearnedLimit serverIdle = LearnedLimit.exact(1.25, Rules.HOUR);
    /** The requests after which the server closes a connection. */
    final LearnedLimit requestCap = LearnedLimit.exact(1, Rules.HOUR);
    /** The idle time after which something on the way, such as a NAT gateway, silently drops a connection. */
    final LearnedLimit pathIdle = LearnedLimit.upperBound(24 * Rules.HOUR);

    private boolean capIsAnnounced;
    private boolean lostLastCall;

    /** Such a loss speaks of the path, and not of the server's load. */
    static boolean lostAfterIdling(PoolPolicy.Use use) {
        return use.outcome().lost() && use.idle() >= SHORTEST_DROP;
    }

    void onUse(long now, PoolPolicy.Use use) {
        if (use.outcome().answered()) {
            serverIdle.outlasted(use.idle());
            pathIdle.outlasted(use.idle());
            requestCap.outlasted(use.requests() - 1);
        }
        lostLastCall = use.outcome().lost() || (lostLastCall && !use.outcome().answered());
        if (use.outcome() == Outcome.SERVER_CLOSING) {
            requestCapStruck(now, use.openedAt(), use.requests(), true);
        } else if (lostAfterIdling(use)) {
            // Testing this limit again can cost a call its read timeout, so that is done rarely.
            pathIdle.struck(
                    now,
                    use.openedAt(),
                    use.idle(),
                    Math.max(10 * Rules.MINUTE, 1000 * Math.min(use.idle(), Rules.HOUR)));
        } else if (use.outcome() == Outcome.SILENT) {
            pathIdle.struckForAnotherCause();
        } else if (use.outcome() == Outcome.RESET) {
            // A close that was seen late.
            onClosedByPeer(now, use.openedAt(), use.idle(), use.requests() - 1);
        }
    }

    void onClosedByPeer(long now, long openedAt, long idle, int carried) {
        // The close got through, so the path still knew the flow.
        pathIdle.outlasted(idle);
        if (idle >= SHORTEST_IDLE_LIMIT) {
            serverIdle.struck(now, openedAt, idle, 15 * Math.min(idle, Rules.HOUR));
        } else if (carried > 0) {
            requestCapStruck(now, openedAt, carried, false);
        }
    }

    /** Then only a call on a connection that never lay idle can tell a stalled server from a forgetful path. */
    boolean lostLastCall() {
        return lostLastCall;
    }

    /** Whether the path has been seen to keep a flow for most of this time, with no doubt since. */
    boolean pathKeeps(long idle) {
        return pathIdle.longestOutlasted() >= idle - idle / 4 && pathIdle.guess() > idle;
    }

    /** The server's limit with a margin, also while it is on trial. */
    long underServerLimit(long timeToOpen) {
        return serverIdle.confirmed() ? Rules.safelyUnder(serverIdle.limit(), timeToOpen) : Scheduler.NEVER;
    }

    /** The path's limit is somewhere below what failed, so this is what has worked, or a small part of what failed. */
    long underPathLimit(long now) {
        if (!pathIdle.trusted(now)) {
            return Scheduler.NEVER;
        }
        long failed = pathIdle.limit();
        long part = Math.max(SHORTEST_DROP / 2, Math.max(failed / 8, Math.min(failed / 4, Rules.SECOND)));
        return Math.max(Math.min(pathIdle.longestOutlasted(), failed - failed / 10), part);
    }

    /** Where the pool must close a connection itself, because a request could race the server's close. */
    int closeAfterRequests(long now) {
        return requestCap.trusted(now) && !capIsAnnounced ? (int) requestCap.limit() : PoolPlan.UNLIMITED;
    }

    /** Early enough that a successor is ready even if the remaining requests follow each other without a pause. */
    int renewAfterRequests(long timeToOpen, long typicalDuration) {
        long cap = requestCap.limit();
        return requestCap.confirmed()
                ? (int) Math.max((cap + 1) / 2, cap - timeToOpen / Math.max(1, typicalDuration))
                : PoolPlan.UNLIMITED;
    }

    private void requestCapStruck(long now, long openedAt, int carried, boolean announced) {
        requestCap.struck(now, openedAt, carried, 10 * Rules.SECOND);
        if (carried == requestCap.limit()) {
            capIsAnnounced = announced;
        }
    }
}
