package io.github.pqtls.tuning.internal;

import java.util.concurrent.TimeUnit;

/** The rules that the running tuner and the offline planner share. */
final class Rules {
    static final long MILLISECOND = TimeUnit.MILLISECONDS.toNanos(1);
    static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    static final long MINUTE = TimeUnit.MINUTES.toNanos(1);

    static final long HOUR = TimeUnit.HOURS.toNanos(1);

    /** Background handshakes that one call pays for, and so the renewals that one connection gets between uses. */
    static final int HANDSHAKES_PER_CALL = 10;

    /** The tuner never raises a pool beyond this. */
    static final int LARGEST_POOL = 256;

    private Rules() {}

    static int poolSize(int peak) {
        return peak + (peak + 3) / 4;
    }

    /** Leaves time for a request to cross the network before the limit strikes. The time to open is about four round trips. */
    static long safelyUnder(long limit, long timeToOpen) {
        return limit - Math.min(limit / 2, Math.max(limit / 10, timeToOpen / 4));
    }

    /** How long a connection is worth renewing after its last use. */
    static long renewalPeriod(long idle, long stopAfter) {
        // Renewals come a little early, so this many idle times take about the handshakes that a call pays for.
        return Math.min(stopAfter, Math.min(idle, stopAfter) * (HANDSHAKES_PER_CALL - 2));
    }

    /** Renewing through gaps pays if at least a third of them end within the renewal period. */
    static boolean worthRenewingThroughGaps(long gapsWithinRenewalPeriod, long gaps) {
        return 3 * gapsWithinRenewalPeriod >= gaps;
    }
}
