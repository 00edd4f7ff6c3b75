package io.github.pqtls.internal.pool;

import io.github.pqtls.internal.Limits;
import io.github.pqtls.internal.Scheduler;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A pool's connections that are being opened, and what the earlier ones taught. Guarded by the pool's lock. */
final class Openings {
    private static final long FIRST_BACKOFF = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long LONGEST_BACKOFF = TimeUnit.SECONDS.toNanos(60);
    private static final long PAUSE_AFTER_REFUSAL = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long LEAD_MARGIN = TimeUnit.MILLISECONDS.toNanos(50);

    /** One attempt, and the number of successes before it began. */
    record Ticket(long id, long startedAt, long successesBefore) {}

    private record HeldRefusal(Throwable refusal, long lastRival) {}

    private final RandomGenerator random;
    private final TreeSet<Long> running = new TreeSet<>();
    private final Deque<HeldRefusal> held = new ArrayDeque<>();
    private long started;
    private long successes;
    private long slowest;
    private long backoff;
    private long pausedUntil;
    private long redialAt;
    private long crowdedSince = Scheduler.NEVER;
    private @Nullable Throwable lastFailure;

    Openings(RandomGenerator random) {
        this.random = random;
    }

    /** Asked when an opening is wanted. If there is no room, the pool asks again when one ends. */
    boolean hasRoom(long now) {
        boolean room = count() < Limits.OPENINGS;
        if (!room) {
            crowdedSince = Math.min(crowdedSince, now);
        }
        return room;
    }

    Ticket start(long now) {
        if (count() < Limits.OPENINGS - 1) {
            crowdedSince = Scheduler.NEVER;
        }
        running.add(++started);
        // The wait for room is part of how long an opening takes, and so of the lead.
        return new Ticket(started, Math.min(now, crowdedSince), successes);
    }

    void succeeded(Ticket ticket, long now) {
        running.remove(ticket.id());
        successes++;
        held.clear();
        lastFailure = null;
        redialAt = 0;
        slowest = Math.max(now - ticket.startedAt(), slowest - slowest / 8);
    }

    void failed(Ticket ticket, Throwable failure) {
        running.remove(ticket.id());
        lastFailure = failure;
    }

    /**
     * In a mixed fleet, parallel attempts can leave one of them with the classical nodes only. So a refusal counts only
     * if no attempt that ran beside it succeeds, and it is held until those have ended.
     */
    void holdRefusal(Ticket ticket, Throwable refusal) {
        if (ticket.successesBefore() == successes) {
            held.add(new HeldRefusal(refusal, started));
        }
    }

    @Nullable
    Throwable takeConfirmedRefusal() {
        HeldRefusal first = held.peek();
        boolean confirmed = first != null && (running.isEmpty() || running.first() > first.lastRival());
        return confirmed ? held.remove().refusal() : null;
    }

    /** The waiting requests have leased connections to hope for, so the endpoint is asked again only now and then. */
    void pauseAfterRefusal(long now) {
        redialAt = now + PAUSE_AFTER_REFUSAL;
    }

    /** Zero unless a refusal has come since the last success. */
    long redialAt() {
        return redialAt;
    }

    /** Pauses openings that no request waits for. Failures within one pause count once. */
    void backOff(long now) {
        if (now >= pausedUntil) {
            backoff = Math.min(LONGEST_BACKOFF, Math.max(FIRST_BACKOFF, backoff * 2));
            pausedUntil = now + backoff / 2 + random.nextLong(backoff / 2);
        }
    }

    void endBackoff() {
        backoff = 0;
        pausedUntil = 0;
    }

    /** While true, the background opens one connection at a time. */
    boolean failing() {
        return lastFailure != null;
    }

    long pausedUntil() {
        return pausedUntil;
    }

    int count() {
        return running.size() + held.size();
    }

    /** How far ahead of its use a connection should be started: twice the slowest recent opening, and a margin. */
    long lead() {
        return 2 * slowest + LEAD_MARGIN;
    }

    @Nullable
    Throwable lastFailure() {
        return lastFailure;
    }
}
