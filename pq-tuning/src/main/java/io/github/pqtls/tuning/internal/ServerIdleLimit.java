package io.github.pqtls.tuning.internal;

import io.github.pqtls.internal.Scheduler;

/**
 * After how long the server closes an idle connection. A pool that stays under the limit never sees it again, and a
 * restart looks like one, so the limit is tested from time to time. A test costs no call anything: the server closes
 * a connection, and the floor replaces it.
 */
final class ServerIdleLimit {
    /** A connection that is closed sooner than this was not closed for idling. */
    static final long SHORTEST = 150 * Rules.MILLISECOND;

    private static final long LONGEST_TRUST = 60 * Rules.MINUTE;

    private long limit = Scheduler.NEVER;
    private long trustedFor;
    private long testAt = Scheduler.NEVER;
    private long closes;

    void onClosedByPeer(long now, long idle) {
        if (idle < SHORTEST) {
            return;
        }
        if (!known() || Math.abs(idle - limit) > limit / 5) {
            if (idle > limit && now < testAt) {
                return;
            }
            closes = 0;
            trustedFor = 15 * idle;
            limit = idle;
            testAt = now + trustedFor;
        } else if (now >= testAt) {
            trustedFor = Math.max(trustedFor, Math.min(LONGEST_TRUST, 4 * trustedFor));
            testAt = now + trustedFor;
        }
        limit = Math.min(limit, idle);
        closes++;
    }

    /** A connection was still open after this long. */
    void onSurvived(long idle) {
        if (known() && idle > limit + limit / 4) {
            limit = Scheduler.NEVER;
            testAt = Scheduler.NEVER;
        }
    }

    boolean known() {
        return limit != Scheduler.NEVER;
    }

    long limit() {
        return limit;
    }

    long closes() {
        return closes;
    }

    long safeIdle(long lead) {
        return known() ? Rules.safelyUnder(limit, lead) : Scheduler.NEVER;
    }

    /** The safe time, or during a test one that is well beyond the limit. */
    long allowedIdle(long now, long lead) {
        return now >= testAt ? 2 * limit : safeIdle(lead);
    }
}
