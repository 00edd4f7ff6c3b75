package io.github.pqtls.internal.pool;

import io.github.pqtls.internal.concurrent.Scheduler;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A pool's connections that are being opened, and what the earlier ones taught. Guarded by the pool's lock. */
final class Openings {
    /** More at once would starve each other into their timeouts. */
    static final int MOST = 64;

    private static final long FIRST_BACKOFF = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long LONGEST_BACKOFF = TimeUnit.SECONDS.toNanos(60);
    private static final long PAUSE_AFTER_REFUSAL = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long OPENING_MARGIN = TimeUnit.MILLISECONDS.toNanos(50);

    /** One attempt, and the number of successes before it began. */
    record Attempt(long id, long startedAt, long successesBefore) {}

    /** It is confirmed once every attempt up to that id has ended without a success. */
    private record HeldRefusal(Throwable refusal, long newestParallelAttempt) {}

    private final RandomGenerator random;
    private final TreeSet<Long> running = new TreeSet<>();
    private final Deque<HeldRefusal> heldRefusals = new ArrayDeque<>();
    private long started;
    private long successes;
    private long slowestOpening;
    private long backoff;
    private long backoffUntil;
    private long retryAfterRefusalAt;
    private long waitingForRoomSince = Scheduler.NEVER;
    private @Nullable Throwable lastFailure;

    Openings(RandomGenerator random) {
        this.random = random;
    }

    /** Asked when an opening is wanted. If there is no room, the pool asks again when one ends. */
    boolean hasRoom(long now) {
        boolean room = count() < MOST;
        if (!room) {
            waitingForRoomSince = Math.min(waitingForRoomSince, now);
        }
        return room;
    }

    Attempt start(long now) {
        if (count() < MOST - 1) {
            waitingForRoomSince = Scheduler.NEVER;
        }
        running.add(++started);
        // The wait for room is part of how long an opening takes, and so of timeToOpen().
        return new Attempt(started, Math.min(now, waitingForRoomSince), successes);
    }

    void succeeded(Attempt attempt, long now) {
        running.remove(attempt.id());
        successes++;
        heldRefusals.clear();
        lastFailure = null;
        retryAfterRefusalAt = 0;
        slowestOpening = Math.max(now - attempt.startedAt(), slowestOpening - slowestOpening / 8);
    }

    void failed(Attempt attempt, Throwable failure) {
        running.remove(attempt.id());
        lastFailure = failure;
    }

    /**
     * In a mixed fleet, parallel attempts can leave one of them with the classical nodes only. So a refusal counts only
     * if no attempt that ran beside it succeeds, and it is held until those have ended.
     */
    void holdRefusal(Attempt attempt, Throwable refusal) {
        if (attempt.successesBefore() == successes) {
            heldRefusals.add(new HeldRefusal(refusal, started));
        }
    }

    @Nullable
    Throwable takeConfirmedRefusal() {
        HeldRefusal first = heldRefusals.peek();
        boolean confirmed = first != null && (running.isEmpty() || running.first() > first.newestParallelAttempt());
        return confirmed ? heldRefusals.remove().refusal() : null;
    }

    /** The waiting requests have leased connections to hope for, so the endpoint is asked again only now and then. */
    void pauseAfterRefusal(long now) {
        retryAfterRefusalAt = now + PAUSE_AFTER_REFUSAL;
    }

    /** Zero unless a refusal has come since the last success. */
    long retryAfterRefusalAt() {
        return retryAfterRefusalAt;
    }

    /** Pauses openings that no request waits for. Failures within one pause count once. */
    void backOff(long now) {
        if (now >= backoffUntil) {
            backoff = Math.min(LONGEST_BACKOFF, Math.max(FIRST_BACKOFF, backoff * 2));
            backoffUntil = now + backoff / 2 + random.nextLong(backoff / 2);
        }
    }

    void endBackoff() {
        backoff = 0;
        backoffUntil = 0;
    }

    /** While true, the background opens one connection at a time. */
    boolean lastAttemptFailed() {
        return lastFailure != null;
    }

    long backoffUntil() {
        return backoffUntil;
    }

    int count() {
        return running.size() + heldRefusals.size();
    }

    /** How long to allow for opening a connection: twice the slowest recent opening, and a margin. */
    long timeToOpen() {
        return 2 * slowestOpening + OPENING_MARGIN;
    }

    @Nullable
    Throwable lastFailure() {
        return lastFailure;
    }
}
