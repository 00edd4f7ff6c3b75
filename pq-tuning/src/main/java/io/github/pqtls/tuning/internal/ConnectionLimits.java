package io.github.pqtls.tuning.internal;

import io.github.pqtls.internal.Scheduler;
import io.github.pqtls.internal.pool.Outcome;
import io.github.pqtls.internal.pool.PoolPlan;
import io.github.pqtls.internal.pool.PoolPolicy;

/** What ends a connection: the server's limits on idle time and on requests, and a path that forgets idle flows. */
final class ConnectionLimits {
    /** A connection that is closed sooner than this was not closed for idling. */
    private static final long SHORTEST_IDLE_LIMIT = 150 * Rules.MILLISECOND;

    /** No path forgets a flow this soon, so such a failure is the server's. */
    private static final long SHORTEST_DROP = 400 * Rules.MILLISECOND;

    final Lesson serverIdle = Lesson.exact(1.25, Rules.HOUR);
    final Lesson requests = Lesson.exact(1, Rules.HOUR);
    final Lesson drops = Lesson.upperBound(24 * Rules.HOUR);
    private boolean capIsAnnounced;
    private boolean lostLastCall;

    /** Such a loss speaks of the path, and not of the server's load. */
    static boolean lostAfterIdling(PoolPolicy.Use use) {
        return use.outcome().lost() && use.idle() >= SHORTEST_DROP;
    }

    void onUse(long now, PoolPolicy.Use use) {
        if (use.outcome().answered()) {
            serverIdle.outlasted(use.idle());
            drops.outlasted(use.idle());
            requests.outlasted(use.requests() - 1);
        }
        lostLastCall = use.outcome().lost() || (lostLastCall && !use.outcome().answered());
        if (use.outcome() == Outcome.SERVER_CLOSING) {
            sawCap(now, use.openedAt(), use.requests(), true);
        } else if (lostAfterIdling(use)) {
            // A trial of this lesson can cost a call its read timeout, so trials are rare.
            drops.saw(
                    now,
                    use.openedAt(),
                    use.idle(),
                    Math.max(10 * Rules.MINUTE, 1000 * Math.min(use.idle(), Rules.HOUR)));
        } else if (use.outcome() == Outcome.SILENT) {
            drops.doubt();
        } else if (use.outcome() == Outcome.RESET) {
            // A close that was seen late.
            onClosedByPeer(now, use.openedAt(), use.idle(), use.requests() - 1);
        }
    }

    void onClosedByPeer(long now, long openedAt, long idle, int carried) {
        // The close got through, so the path still knew the flow.
        drops.outlasted(idle);
        if (idle >= SHORTEST_IDLE_LIMIT) {
            serverIdle.saw(now, openedAt, idle, 15 * Math.min(idle, Rules.HOUR));
        } else if (carried > 0) {
            sawCap(now, openedAt, carried, false);
        }
    }

    /** Then only a call on a connection that never lay idle can tell a stalled server from a forgetful path. */
    boolean lostLastCall() {
        return lostLastCall;
    }

    /** Whether the path has been seen to keep a flow for most of this time, with no doubt since. */
    boolean pathKeeps(long idle) {
        return drops.longestOutlasted() >= idle - idle / 4 && drops.guess() > idle;
    }

    /** The server's limit with a margin, also while it is on trial. */
    long underServerLimit(long lead) {
        return serverIdle.confirmed() ? Rules.safelyUnder(serverIdle.limit(), lead) : Scheduler.NEVER;
    }

    /** The path's limit is somewhere below what failed, so this is what has worked, or a small part of what failed. */
    long underPathLimit(long now) {
        if (!drops.trusted(now)) {
            return Scheduler.NEVER;
        }
        long failed = drops.limit();
        long part = Math.max(SHORTEST_DROP / 2, Math.max(failed / 8, Math.min(failed / 4, Rules.SECOND)));
        return Math.max(Math.min(drops.longestOutlasted(), failed - failed / 10), part);
    }

    /** Where the pool must close a connection itself, because a request could race the server's close. */
    int closeAt(long now) {
        return requests.trusted(now) && !capIsAnnounced ? (int) requests.limit() : PoolPlan.UNLIMITED;
    }

    /** Early enough that a successor is ready even if the remaining requests follow each other without a pause. */
    int renewAt(long lead, long typicalDuration) {
        long cap = requests.limit();
        return requests.confirmed()
                ? (int) Math.max((cap + 1) / 2, cap - lead / Math.max(1, typicalDuration))
                : PoolPlan.UNLIMITED;
    }

    private void sawCap(long now, long openedAt, int carried, boolean announced) {
        requests.saw(now, openedAt, carried, 10 * Rules.SECOND);
        if (carried == requests.limit()) {
            capIsAnnounced = announced;
        }
    }
}
