package io.github.pqtls.tuning.internal;

import io.github.pqtls.internal.pool.PoolPlan;

/** After how many requests the server closes a connection, with a word or without. */
final class RequestCap {
    /** The pool's own closing hides a cap that is not announced, so that one is learned anew after this long. */
    private static final long UNANNOUNCED_TRUST = 10 * Rules.MINUTE;

    private int announced = PoolPlan.UNLIMITED;
    private int suspected;
    private long suspectedSince;
    private int hangUps;
    private int unannounced;
    private long unannouncedUntil;

    /** A response said that its connection closes. */
    void onAnnounced(int requests) {
        announced = requests;
    }

    /** A response left its connection open. */
    void onKeptOpen(int requests) {
        if (requests >= announced) {
            announced = PoolPlan.UNLIMITED;
        }
    }

    /** A connection answered its Nth request, so no lower number is a cap. */
    void onAnswered(int requests) {
        if (requests > suspected) {
            suspected = 0;
        }
    }

    /** The connection closed straight after its last response. A restart does that to many at once, but not for long. */
    void onHangUp(long now, int requests) {
        if (requests != suspected) {
            suspected = requests;
            suspectedSince = now;
            hangUps = 0;
        }
        if (requests > 0 && ++hangUps >= 3 && now - suspectedSince >= Rules.SECOND) {
            unannounced = requests;
            unannouncedUntil = now + UNANNOUNCED_TRUST;
        }
    }

    int cap(long now) {
        return Math.min(announced, closeAt(now));
    }

    /** Where the pool must close a connection itself, because a request could race the server's close. */
    int closeAt(long now) {
        return now < unannouncedUntil ? unannounced : PoolPlan.UNLIMITED;
    }

    /** Early enough that a successor is ready even if the remaining requests follow each other without a pause. */
    int renewAt(long now, long lead, long typicalDuration) {
        int cap = cap(now);
        if (cap == PoolPlan.UNLIMITED) {
            return cap;
        }
        return (int) Math.max((cap + 1) / 2, cap - lead / Math.max(1, typicalDuration));
    }
}
