package io.github.pqtls.tuning.internal;

import io.github.pqtls.internal.Scheduler;
import org.jspecify.annotations.Nullable;

/**
 * After how long the path forgets an idle flow. A dead connection shows only that the limit is somewhere below its
 * idle time, and each further lesson would cost a call its read timeout. So the pool keeps to what has been seen to
 * work, or to a small part of what failed.
 */
final class SilentDrops {
    /** No path forgets a flow this soon, so such a failure is the server's. */
    private static final long SHORTEST = 400 * Rules.MILLISECOND;

    private static final long SHORTEST_TRUST = 10 * Rules.MINUTE;
    private static final long LONGEST_TRUST = 24 * 60 * Rules.MINUTE;

    private record Lesson(long deadAfter, long safeIdle, long trustedFor, long until) {
        static final Lesson NONE = new Lesson(Scheduler.NEVER, Scheduler.NEVER, 0, 0);
    }

    private Lesson lesson = Lesson.NONE;
    /** What to go back to if new connections fail too. Null once one has been answered. */
    private @Nullable Lesson beforeFailure;

    private long longestAnswered;
    /** A failure after an idle time that had worked before. It is taken for a slow server, unless it recurs. */
    private long doubted = Scheduler.NEVER;

    private long doubtedAt;
    private long drops;

    void onAnswered(long idle) {
        beforeFailure = null;
        longestAnswered = Math.max(longestAnswered, idle);
        if (idle >= doubted) {
            doubted = Scheduler.NEVER;
        }
    }

    void onUnanswered(long now, long sentAt, long idle) {
        if (idle < SHORTEST) {
            onOutage();
            return;
        }
        if (idle <= longestAnswered) {
            // The calls of one burst fail together, whatever the cause, so only a later call makes it a recurrence.
            if (doubted == Scheduler.NEVER || now - doubtedAt > SHORTEST_TRUST) {
                doubted = idle;
                doubtedAt = now;
            }
            if (sentAt <= doubtedAt) {
                return;
            }
            doubted = Scheduler.NEVER;
            longestAnswered = 0;
        }
        drops++;
        if (beforeFailure == null) {
            beforeFailure = lesson;
        }
        long part = Math.max(SHORTEST / 2, Math.max(idle / 8, Math.min(idle / 4, Rules.SECOND)));
        long safe = Math.max(Math.min(longestAnswered, idle - idle / 10), part);
        long trust = Math.max(SHORTEST_TRUST, 1000 * Math.min(idle, LONGEST_TRUST));
        if (idle >= lesson.deadAfter() / 2) {
            // Forgetting is the only way to see a limit lifted, and may cost a timeout, so it grows rarer each time.
            trust = Math.max(trust, (active(now) ? 1 : 4) * lesson.trustedFor());
        }
        trust = Math.min(trust, LONGEST_TRUST);
        long deadAfter = active(now) ? Math.min(idle, lesson.deadAfter()) : idle;
        lesson = new Lesson(deadAfter, Math.min(safe, safeIdle(now)), trust, now + trust);
    }

    /** New connections fail as well, so idling was not the cause. */
    void onOutage() {
        if (beforeFailure != null) {
            lesson = beforeFailure;
            beforeFailure = null;
        }
    }

    boolean active(long now) {
        return now < lesson.until();
    }

    long safeIdle(long now) {
        return active(now) ? lesson.safeIdle() : Scheduler.NEVER;
    }

    long deadAfter() {
        return lesson.deadAfter();
    }

    long until() {
        return lesson.until();
    }

    long drops() {
        return drops;
    }
}
