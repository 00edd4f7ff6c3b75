package io.github.pqtls.tuning.internal;

import io.github.pqtls.internal.concurrent.Scheduler;
import java.util.ArrayDeque;
import java.util.Deque;

/** The background handshakes that may be started: calls earn them, and a rate limits them. */
final class HandshakeBudget {
    private static final int MOST_SAVED = Rules.HANDSHAKES_PER_CALL * Rules.LARGEST_POOL;

    /** When each of the last minute's handshakes began, so that the limit holds for every minute, not on average. */
    private final Deque<Long> lastMinute = new ArrayDeque<>();

    private final int perMinute;
    private int handshakesEarned;
    private long spent;
    private long deniedAt = Scheduler.NEVER;

    HandshakeBudget(int perMinute) {
        this.perMinute = perMinute;
    }

    void onCall() {
        handshakesEarned = Math.min(MOST_SAVED, handshakesEarned + Rules.HANDSHAKES_PER_CALL);
    }

    /** Returns {@code now} and spends one, or the time at which one may be free. */
    long reserve(long now) {
        while (!lastMinute.isEmpty() && lastMinute.element() + Rules.MINUTE <= now) {
            lastMinute.remove();
        }
        if (handshakesEarned == 0 || lastMinute.size() >= perMinute) {
            deniedAt = now;
            return handshakesEarned == 0 || lastMinute.isEmpty()
                    ? Scheduler.NEVER
                    : lastMinute.element() + Rules.MINUTE;
        }
        handshakesEarned--;
        spent++;
        lastMinute.add(now);
        return now;
    }

    long spent() {
        return spent;
    }

    boolean ranOutLately(long now) {
        return deniedAt != Scheduler.NEVER && now - deniedAt < Rules.MINUTE;
    }
}
