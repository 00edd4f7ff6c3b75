package io.github.pqtls.internal.pool;

import io.github.pqtls.PqPolicyException;
import io.github.pqtls.internal.OurJars;
import io.github.pqtls.internal.concurrent.Alarm;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.concurrent.Scheduler;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One endpoint's connections. Each event changes the state under the lock, then {@link #settle} works out what follows.
 * Opening, closing and callbacks happen after the lock is released.
 */
public final class Pool<C extends Poolable> {
    /** minIdleConnections ends this long after the last call, or pools for hosts called once would never empty. */
    private static final long MIN_IDLE_LAPSE = TimeUnit.HOURS.toNanos(1);
    /** A failure on a connection that was used more recently than this is not put down to idling. */
    private static final long SUSPECT_IDLE = TimeUnit.MILLISECONDS.toNanos(100);

    /** The pool's counts at one moment. */
    public record State(int limit, int leased, int idle, int opening, int pending) {}

    private final PoolErrors errors;
    private final PoolSettings settings;
    private final PoolPolicy policy;
    private final Supplier<CompletableFuture<C>> connector;
    private final Scheduler scheduler;
    private final RandomGenerator random;
    private final Alarm alarm;

    private final Inventory<C> inventory = new Inventory<>(this::afterUnlock);
    private final Openings openings;
    private final Set<Lease<C>> waiters = new LinkedHashSet<>();
    private final WarmUps warmUps = new WarmUps(this::afterUnlock);
    private List<Runnable> pendingEffects = new ArrayList<>();
    private PoolPlan plan;
    private long sweepAt = Scheduler.NEVER;
    private long lastCall;
    /** Connections that are at or near their end, and whose replacements have not been started yet. */
    private int replacementsDue;
    /** Whether a checkpoint is being taken, in which no connection may stay open. */
    private boolean paused;

    private int openBeforePause;
    private boolean closed;

    /** The connector must not throw; its future fails instead. Without a policy the settings are fixed. */
    public Pool(
            String endpoint,
            PoolSettings settings,
            @Nullable PoolPolicy policy,
            Supplier<CompletableFuture<C>> connector,
            Scheduler scheduler,
            RandomGenerator random) {
        // The planner of pq-tuning 0.1.0 makes a pool with no client, and no check of its own.
        OurJars.requireOneVersion();
        PoolPlan fixed = PoolPlan.of(settings);
        this.errors = new PoolErrors(endpoint, settings);
        this.settings = settings;
        this.policy = policy != null ? policy : (now, timeToOpen) -> fixed;
        this.connector = connector;
        this.scheduler = scheduler;
        this.random = random;
        this.plan = fixed;
        this.openings = new Openings(random);
        this.lastCall = scheduler.now();
        this.alarm = new Alarm(scheduler, () -> update(now -> {}));
    }

    /** Queues a request, and may grant it before returning. Returns null if the pool is closed. */
    public @Nullable Lease<C> acquire(Borrower<C> borrower) {
        Lease<C> lease = new Lease<>(this, borrower);
        boolean open = update(now -> {
            lastCall = now;
            if (waiters.size() >= settings.maxPending()) {
                fail(borrower, errors.queueFull());
                return;
            }
            lease.deadline = now + settings.acquisitionTimeout();
            waiters.add(lease);
            policy.requested(now, demand());
            replan(now);
            lend(now);
            lease.waited = lease.slot == null;
        });
        return open ? lease : null;
    }

    /** Completes once this many connections are open. Returns null if the pool is closed. */
    public @Nullable CompletableFuture<Void> warmUp(int connections) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        boolean open = update(now -> {
            lastCall = now;
            policy.warmedUp(now);
            warmUps.add(connections, now + settings.acquisitionTimeout(), done);
        });
        return open ? done : null;
    }

    public synchronized State state() {
        return new State(plan.limit(), inventory.leased(), inventory.idle(), openings.count(), waiters.size());
    }

    synchronized long lastCall() {
        return lastCall;
    }

    /** Closes the pool unless a request or a warm-up is using it. */
    boolean closeIfUnused() {
        update(now -> {
            if (demand() == 0 && warmUps.wanted() == 0) {
                shutDown(CloseReason.ENDPOINT_EVICTED);
            }
        });
        synchronized (this) {
            return closed;
        }
    }

    /** Closes every connection, and fails whoever holds or awaits one. */
    public void close() {
        update(now -> shutDown(CloseReason.CLIENT_CLOSED));
    }

    /** Closes every connection and fails its holder. Until {@link #startOver}, one lasts for a single request. */
    public void pause() {
        update(now -> {
            paused = true;
            openBeforePause = Math.max(openBeforePause, inventory.open());
            retireAll(now, CloseReason.SNAPSHOT);
            inventory.snapshot().forEach(slot -> failHolder(slot, errors.checkpoint()));
        });
    }

    /** Lends none of its connections again, and reopens as many as a pause closed. */
    public void startOver() {
        update(now -> {
            retireAll(now, CloseReason.RESTORED);
            openings.endBackoff();
            replacementsDue = openBeforePause;
            openBeforePause = 0;
            paused = false;
        });
    }

    void release(Lease<C> lease, Outcome outcome, Strain strain) {
        update(now -> {
            Slot<C> slot = lease.slot;
            if (slot != null) {
                lease.slot = null;
                takeBack(slot, lease, outcome, strain, now);
            } else if (!waiters.remove(lease)) {
                return;
            }
            policy.finished(now, demand());
        });
    }

    /** Applies an event, unless the pool is closed. */
    private boolean update(LongConsumer event) {
        List<Runnable> decided = List.of();
        synchronized (this) {
            if (closed) {
                return false;
            }
            long now = scheduler.now();
            event.accept(now);
            if (!closed) {
                settle(now);
            }
            if (!pendingEffects.isEmpty()) {
                decided = pendingEffects;
                pendingEffects = new ArrayList<>();
            }
        }
        Effects.run(decided);
        return true;
    }

    private void settle(long now) {
        replan(now);
        if (now >= sweepAt) {
            sweep(now);
        }
        lend(now);
        long next = Math.min(endWaits(now), openForWaiters(now));
        next = Math.min(next, paused ? Scheduler.NEVER : openAhead(now));
        alarm.ringBy(Math.min(next, Math.min(sweepAt, plan.reviewAt())));
    }

    private void replan(long now) {
        PoolPlan before = plan;
        plan = policy.plan(now, openings.timeToOpen()).within(settings);
        if (plan.maxIdle() != before.maxIdle()) {
            sweepAt = now;
        }
    }

    /** Applies the passing of time to every connection. It runs only when one is due, not for each request. */
    private void sweep(long now) {
        sweepAt = Scheduler.NEVER;
        for (Slot<C> slot : inventory.snapshot()) {
            if (!slot.renewalTimePassed && now >= slot.renewAt) {
                slot.renewalTimePassed = true;
                boolean inUse = slot.lease != null || now - slot.idleSince < settings.timeToLive() / 2;
                replacementsDue += slot.requests > 0 && inUse ? 1 : 0;
            }
            CloseReason expiry = slot.lease == null ? Lifetimes.expiry(slot, plan, now) : null;
            if (expiry != null) {
                policy.expired(now, now - slot.idleSince);
                inventory.close(slot, expiry);
            } else {
                track(slot, now);
            }
        }
    }

    /** Notes whether the connection is near its end, and when the clock will next change that. */
    private void track(Slot<C> slot, long now) {
        inventory.setNearEnd(slot, Lifetimes.nearEnd(slot, plan, openings.timeToOpen(), now));
        sweepAt = Math.min(sweepAt, Lifetimes.nextChange(slot, plan, openings.timeToOpen()));
    }

    private void lend(long now) {
        while (!waiters.isEmpty() && inventory.leased() < plan.limit()) {
            Slot<C> slot = inventory.takeIdle();
            if (slot == null) {
                return;
            }
            CloseReason unusable = whyNotLend(slot, now);
            if (unusable != null) {
                inventory.closeTaken(slot, unusable);
                continue;
            }
            Lease<C> lease = waiters.iterator().next();
            waiters.remove(lease);
            lease.slot = slot;
            lease.grantedAt = now;
            slot.lease = lease;
            slot.requests++;
            track(slot, now);
            State state = state();
            boolean waited = lease.waited;
            afterUnlock(() -> lease.borrower.granted(lease, slot.connection, state, waited));
        }
    }

    /** Expiry is checked here as well as by the timer, which does not run while the process is frozen. */
    private @Nullable CloseReason whyNotLend(Slot<C> slot, long now) {
        if (slot.idleSince >= now) {
            // It was opened or freed for this very request, so it is lent however short its life.
            return slot.connection.isOpen() ? null : CloseReason.CLOSED_BY_PEER;
        }
        CloseReason expiry = Lifetimes.expiry(slot, plan, now);
        return expiry != null || slot.connection.checkOpen() ? expiry : CloseReason.CLOSED_BY_PEER;
    }

    private void takeBack(Slot<C> slot, Lease<C> lease, Outcome outcome, Strain strain, long now) {
        slot.lease = null;
        long idle = lease.grantedAt - slot.idleSince;
        if (outcome == Outcome.UNUSED) {
            slot.requests--;
        } else {
            recordUse(slot, lease, outcome, strain, now);
        }
        CloseReason reason = whyNotKeep(slot, outcome, now);
        if (reason == null) {
            makeIdle(slot, now);
            return;
        }
        inventory.closeTaken(slot, reason);
        if (outcome.lost() && idle >= SUSPECT_IDLE) {
            // Whatever forgot this flow has forgotten the others that lay idle beside it, or as long, and a retry must
            // miss them.
            inventory.closeIdleSince(Math.max(lease.grantedAt, now - idle), CloseReason.IDLE_BESIDE_LOST);
        } else if (outcome == Outcome.UNREADABLE) {
            inventory.closeIdleSince(now, CloseReason.UNREADABLE);
        }
    }

    private void recordUse(Slot<C> slot, Lease<C> lease, Outcome outcome, Strain strain, long now) {
        policy.used(
                now,
                new PoolPolicy.Use(
                        outcome,
                        strain,
                        slot.openedAt,
                        lease.grantedAt - slot.idleSince,
                        slot.requests,
                        now - lease.grantedAt,
                        lease.waited,
                        inventory.leased()));
        slot.idleSince = now;
        if (outcome.answered()) {
            openings.endBackoff();
        }
    }

    /** Why a connection that has just been given back must be closed, or null if it can be lent again. */
    private @Nullable CloseReason whyNotKeep(Slot<C> slot, Outcome outcome, long now) {
        if (paused) {
            return CloseReason.SNAPSHOT;
        }
        if (outcome.closeReason() != null) {
            return outcome.closeReason();
        }
        if (now >= slot.expiresAt) {
            return slot.expiresBecause;
        }
        if (!slot.connection.isOpen()) {
            return CloseReason.CLOSED_BY_PEER;
        }
        if (outcome == Outcome.UNUSED) {
            return null;
        }
        if (slot.requests >= plan.maxRequests()) {
            return CloseReason.REQUEST_CAP;
        }
        return inventory.notNearEnd() > plan.limit() ? CloseReason.SURPLUS : null;
    }

    /** Closes the idle connections now, and the leased ones when they come back. */
    private void retireAll(long now, CloseReason reason) {
        inventory.closeIdleSince(now, reason);
        for (Slot<C> leased : inventory.snapshot()) {
            leased.expiresAt = now;
            leased.expiresBecause = reason;
            leased.renewalTimePassed = true;
            inventory.setNearEnd(leased, true);
        }
    }

    private void makeIdle(Slot<C> slot, long now) {
        inventory.makeIdle(slot, slot.requests >= plan.renewAfterRequests());
        track(slot, now);
    }

    /** Ends the waits that are over, and returns the next deadline. */
    private long endWaits(long now) {
        while (!waiters.isEmpty() && waiters.iterator().next().deadline <= now) {
            failFirstWaiter(timeout(), now);
        }
        long next = waiters.isEmpty() ? Scheduler.NEVER : waiters.iterator().next().deadline;
        return Math.min(next, warmUps.settle(inventory.open(), now, this::timeout));
    }

    /** Starts the connections that requests and warm-ups wait for, and returns when to look again. */
    private long openForWaiters(long now) {
        int forRequests = waitersWithinLimit();
        long next = Scheduler.NEVER;
        if (forRequests > 0 && inventory.leased() > 0 && openings.retryAfterRefusalAt() != 0) {
            // A leased connection is the better hope, so only one attempt is made after each pause.
            boolean due = now >= openings.retryAfterRefusalAt();
            forRequests = due ? 1 : 0;
            next = due ? next : openings.retryAfterRefusalAt();
        }
        int forWarmUps = warmUps.wanted() - inventory.open();
        while (openings.count() < Math.max(forRequests, forWarmUps) && openings.hasRoom(now)) {
            startOpening(now);
        }
        return next;
    }

    /**
     * Starts the connections that no request waits for yet, and returns when to look again. The user's settings call
     * for some: minIdleConnections, and replacements under connectionTimeToLive. The policy may want more, and each of
     * those must fit its budget.
     */
    private long openAhead(long now) {
        int minIdle = now - lastCall < MIN_IDLE_LAPSE ? settings.minIdle() : 0;
        int forSettings = Math.min(plan.limit(), Math.max(minIdle, keptOrOpening() + replacementsDue));
        replacementsDue = 0;
        while (keptOrOpening() < Math.max(forSettings, plan.keepOpen())) {
            if (openings.lastAttemptFailed() && openings.count() > 0) {
                // An endpoint in trouble gets one attempt at a time.
                break;
            }
            if (!openings.hasRoom(now)) {
                replacementsDue = Math.max(0, forSettings - keptOrOpening());
                break;
            }
            long allowedAt = openings.backoffUntil();
            if (allowedAt <= now && keptOrOpening() >= forSettings) {
                allowedAt = policy.reserveOpening(now);
            }
            if (allowedAt > now) {
                return allowedAt;
            }
            startOpening(now);
        }
        return Scheduler.NEVER;
    }

    private void startOpening(long now) {
        Openings.Attempt attempt = openings.start(now);
        afterUnlock(() -> {
            var unused = connector.get().whenComplete((connection, failure) -> {
                if (failure != null) {
                    update(at -> openFailed(attempt, Failures.unwrap(failure), at));
                } else if (!update(at -> opened(attempt, connection, at))) {
                    connection.close(CloseReason.CLIENT_CLOSED);
                }
            });
        });
    }

    private void opened(Openings.Attempt attempt, C connection, long now) {
        openings.succeeded(attempt, now);
        policy.opened(now, connection.resumed());
        Slot<C> slot = Lifetimes.begin(connection, now, settings.timeToLive(), openings.timeToOpen(), random);
        inventory.add(slot);
        makeIdle(slot, now);
        afterUnlock(() -> connection.onClose(() -> update(at -> closedByPeer(slot, at))));
        if (!connection.isOpen()) {
            // A server that hangs up after each handshake must fail the request, not be retried until it times out.
            inventory.close(slot, CloseReason.CLOSED_BY_PEER);
            passOnOpenFailure(errors.hungUp(), now);
        }
    }

    private void openFailed(Openings.Attempt attempt, Throwable failure, long now) {
        openings.failed(attempt, failure);
        if (failure instanceof PqPolicyException) {
            openings.holdRefusal(attempt, failure);
        } else {
            passOnOpenFailure(failure, now);
        }
        Throwable refusal;
        while ((refusal = openings.takeConfirmedRefusal()) != null) {
            passOnOpenFailure(refusal, now);
        }
    }

    /** Fails the warm-ups, and the first waiting request unless every one can still get some other connection. */
    private void passOnOpenFailure(Throwable failure, long now) {
        openings.backOff(now);
        policy.openFailed(now);
        warmUps.failAll(failure);
        if ((failure instanceof PqPolicyException || failure instanceof PartlyRefusedException)
                && inventory.leased() > 0) {
            // These connections were accepted, and will come free sooner than another can be found.
            openings.pauseAfterRefusal(now);
        } else if (waitersWithinLimit() > openings.count()) {
            failFirstWaiter(failure, now);
        }
    }

    private void closedByPeer(Slot<C> slot, long now) {
        if (slot.lease == null && inventory.contains(slot)) {
            long idle = now - slot.idleSince;
            inventory.close(slot, CloseReason.CLOSED_BY_PEER);
            policy.closedByPeer(now, slot.openedAt, idle, slot.requests);
            if (slot.requests == 0 && idle < openings.timeToOpen() + PoolSettings.SHORTEST_KEPT_LIFE) {
                // It accepts handshakes and hangs up, so replacing it at once would be a loop.
                openings.backOff(now);
            }
        }
    }

    private void shutDown(CloseReason reason) {
        closed = true;
        alarm.stop();
        policy.close();
        IOException failure = errors.closed();
        waiters.forEach(lease -> fail(lease.borrower, failure));
        waiters.clear();
        warmUps.failAll(failure);
        for (Slot<C> slot : inventory.snapshot()) {
            failHolder(slot, failure);
            inventory.close(slot, reason);
        }
    }

    private void failHolder(Slot<C> slot, IOException failure) {
        if (slot.lease != null) {
            fail(slot.lease.borrower, failure);
        }
    }

    private void failFirstWaiter(Throwable failure, long now) {
        Lease<C> first = waiters.iterator().next();
        waiters.remove(first);
        policy.finished(now, demand());
        fail(first.borrower, failure);
    }

    private void fail(Borrower<C> borrower, Throwable failure) {
        afterUnlock(() -> borrower.failed(failure));
    }

    private void afterUnlock(Runnable action) {
        pendingEffects.add(action);
    }

    /** The waiting requests that could be lent a connection now, if there were one. */
    private int waitersWithinLimit() {
        return Math.min(waiters.size(), plan.limit() - inventory.leased());
    }

    /** What counts toward the connections to keep open. */
    private int keptOrOpening() {
        return inventory.notNearEnd() + openings.count();
    }

    private int demand() {
        return inventory.leased() + waiters.size();
    }

    private IOException timeout() {
        return errors.timeout(state(), openings.lastFailure());
    }
}
