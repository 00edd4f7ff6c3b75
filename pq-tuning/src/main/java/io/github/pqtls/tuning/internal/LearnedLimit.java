package io.github.pqtls.tuning.internal;

/**
 * What is known of one limit. Every limit that the tuner learns follows this rule:
 *
 * <ul>
 *   <li>One sighting is a guess, since a restart, a stall or a frozen process looks the same.
 *   <li>It is confirmed when it recurs on something that began after the guess, which one event cannot explain. If it
 *       contradicts what has worked before, it must still recur ten seconds later.
 *   <li>Anything that outlasts the limit undoes it.
 *   <li>A pool that keeps under a limit would never see it lifted, so trust in it runs out. It is then on trial, and
 *       each trial that it passes earns four times the trust.
 * </ul>
 */
final class LearnedLimit {
    static final long NONE = Long.MAX_VALUE;

    /** A limit that contradicts experience must last this long, which a stall or a draining server seldom does. */
    private static final long CONTRADICTION_MUST_LAST = 10 * Rules.SECOND;

    /** How far past a limit a timer or a measurement may stray. */
    private static final double SLACK = 1.05;

    private final double spread;
    private final boolean exact;
    private final long longestTrust;
    private long guess = NONE;
    private long guessedAt;
    private long limit = NONE;
    private long trustedFor;
    private long trustedUntil;
    private long longestOutlasted;

    private LearnedLimit(boolean exact, double spread, long longestTrust) {
        this.exact = exact;
        this.spread = spread;
        this.longestTrust = longestTrust;
    }

    /** A sighting is the limit itself, give or take this factor. */
    static LearnedLimit exact(double spread, long longestTrust) {
        return new LearnedLimit(true, spread, longestTrust);
    }

    /** A sighting shows only that the limit is no higher, so any two support the higher of them. */
    static LearnedLimit upperBound(long longestTrust) {
        return new LearnedLimit(false, 1, longestTrust);
    }

    /**
     * The limit struck at this value.
     *
     * @param since when the connection or the request that it struck began
     * @param firstTrust how long to rely on it, if this confirms it
     */
    void struck(long now, long since, long value, long firstTrust) {
        if (confirmed() && (exact ? alike(value, limit) : value >= limit)) {
            trust(now, trusted(now) ? trustedFor : 4 * trustedFor);
            if (value >= limit) {
                return;
            }
        } else if (exact && value > limit) {
            limit = NONE;
        }
        if (guess == NONE || (exact && !alike(value, guess))) {
            guess = value;
            guessedAt = now;
        } else if (since >= guessedAt
                && (confirmed()
                        || Math.max(value, guess) > longestOutlasted
                        || now >= guessedAt + CONTRADICTION_MUST_LAST)) {
            trust(now, confirmed() ? Math.max(trustedFor, firstTrust) : firstTrust);
            limit = Math.min(limit, Math.max(value, guess));
            guess = NONE;
            longestOutlasted = longestOutlasted < limit ? longestOutlasted : 0;
        }
    }

    /** Nothing struck at this value. */
    void outlasted(long value) {
        longestOutlasted = Math.max(longestOutlasted, value);
        if (value >= guess) {
            guess = NONE;
        }
        if (value >= limit * Math.min(spread, SLACK)) {
            limit = NONE;
        }
    }

    /** The same trouble came without the limit being near, so the limit is not what explains it. */
    void struckForAnotherCause() {
        guess = NONE;
        trustedUntil = 0;
    }

    boolean confirmed() {
        return limit != NONE;
    }

    /** Confirmed, and not on trial. */
    boolean trusted(long now) {
        return confirmed() && now < trustedUntil;
    }

    long limit() {
        return limit;
    }

    long guess() {
        return guess;
    }

    long trustedUntil() {
        return trustedUntil;
    }

    long longestOutlasted() {
        return longestOutlasted;
    }

    private void trust(long now, long duration) {
        trustedFor = Math.min(longestTrust, duration);
        trustedUntil = now + trustedFor;
    }

    private boolean alike(long one, long other) {
        return Math.max(one, other) <= Math.min(one, other) * spread;
    }
}
