package io.github.pqtls.tuning.internal;

import io.github.pqtls.internal.pool.PoolPolicy;
import io.github.pqtls.internal.pool.Strain;

/**
 * How many calls may be in flight. Throughput is that number divided by a call's duration, so a larger pool buys
 * something only while calls stay as quick as they were. The size moves in steps, each judged by a round of calls, and
 * never falls below the configured one.
 */
final class PoolSize {
    /** Half of what a step adds to each call if the server only queues it. */
    private static final double SLOWER = 1.125;

    /** How long the tuner holds back after the server has throttled or failed. */
    private static final long STRAIN_LASTS = 10 * Rules.SECOND;

    /** The size above which the server throttles, fails or queues. */
    final LearnedLimit serverCapacity = LearnedLimit.upperBound(Rules.HOUR);

    private final int configured;
    private int size;
    private int target;
    /** The most that the next step may add. It starts again at one when the server has turned calls away. */
    private int largestStep = Rules.LARGEST_POOL;

    private long raisedAt;
    private long strainedUntil;
    private int failures;
    private Round round = new Round(0);

    /** A call's duration when the pool was last known not to add to it. */
    private double usualDuration;

    /** How many rounds in a row have been slow, and the last one's duration. */
    private int slowRounds;

    private double slowDuration;

    private static final class Round {
        final long start;
        int calls;
        int mostInFlight;
        double sum;
        double squares;

        Round(long start) {
            this.start = start;
        }

        double mean() {
            return sum / calls;
        }

        /** Two standard errors of the difference from another such round. */
        double noise() {
            return 2 * Math.sqrt(2 * Math.max(0, squares / calls - mean() * mean()) / calls);
        }
    }

    PoolSize(int configured) {
        this.configured = configured;
        this.size = configured;
        this.target = configured;
    }

    int size() {
        return size;
    }

    /** Whether the server has throttled or failed lately. */
    boolean strained(long now) {
        return now < strainedUntil;
    }

    /** The second argument is the size that the calls could use. */
    void onUse(long now, int wanted, PoolPolicy.Use use) {
        if (use.strain() == Strain.THROTTLED) {
            // Its place is not filled again, so the pool settles at what the server takes.
            backOff(now, use.inFlight() - 1);
        } else if (use.strain() == Strain.ERROR || use.outcome().lost()) {
            if (++failures > Math.max(2, size / 20)) {
                backOff(now, size - failures);
            }
        } else if (!use.outcome().answered()) {
            // The caller gave it up, which says nothing about the server.
        } else if (size < target) {
            // One at a time, so that few calls are past the server's limit when its first refusal arrives.
            size += ++round.calls % 2;
            raisedAt = now;
            round = size == target ? new Round(now) : round;
        } else if (now - use.duration() >= round.start) {
            round.calls++;
            round.mostInFlight = Math.max(round.mostInFlight, use.inFlight());
            round.sum += (double) use.duration();
            round.squares += Math.pow((double) use.duration(), 2);
            if (round.calls >= size) {
                judgeRound(now, Math.max(configured, wanted));
            }
        }
    }

    private void judgeRound(long now, int wanted) {
        double duration = round.mean();
        int used = round.mostInFlight;
        // If a step down changed nothing, the server is slow for reasons of its own. The first slow round cannot
        // tell, since the trouble began somewhere within it.
        boolean unchanged =
                slowRounds > 1 && Math.max(duration, slowDuration) < Math.min(duration, slowDuration) * SLOWER;
        if (used <= configured || unchanged) {
            usualDuration = duration;
        }
        failures = 0;
        if (duration > Math.max(usualDuration * SLOWER, usualDuration + round.noise())) {
            slowRounds++;
            slowDuration = duration;
            stepDown(now, used * 4 / 5);
            return;
        }
        slowRounds = 0;
        // Or one stall in the round that set it would make every size look quick.
        usualDuration = Math.min(usualDuration, duration + round.noise());

        size = Math.min(size, wanted);
        target = size;
        if (duration <= usualDuration * SLOWER && used * 5 >= size * 4 && !strained(now)) {
            serverCapacity.outlasted(used - 1);
            long allowed = serverCapacity.trusted(now) ? Math.min(wanted, serverCapacity.limit()) : wanted;
            target = (int) Math.max(size, Math.min(allowed, Math.min(Rules.poolSize(size), size + largestStep)));
            largestStep = target > size ? Math.min(Rules.LARGEST_POOL, 2 * largestStep) : largestStep;
        }
        round = new Round(now);
    }

    private void backOff(long now, int to) {
        strainedUntil = now + STRAIN_LASTS;
        largestStep = 1;
        stepDown(now, to);
    }

    private void stepDown(long now, int to) {
        if (size > configured) {
            size = Math.max(configured, Math.min(size, to));
            serverCapacity.struck(now, raisedAt, size, Rules.MINUTE);
        }
        target = size;
        failures = 0;
        round = new Round(now);
    }
}
