package io.github.pqtls.internal.pool;

import io.github.pqtls.PqPolicyException;
import io.github.pqtls.internal.Alarm;
import io.github.pqtls.internal.Failures;
import io.github.pqtls.internal.Scheduler;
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
    /** A configured floor ends this long after the last call, or pools for hosts called once would never empty. */
    private static final long FLOOR_LAPSE = TimeUnit.HOURS.toNanos(1);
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
    private List<Runnable> effects = new ArrayList<>();
    private PoolPlan plan;
    private long sweepAt = Scheduler.NEVER;
    private long lastCall;
    private int renewalsOwed;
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
        PoolPlan fixed = PoolPlan.of(settings);
        this.errors = new PoolErrors(endpoint, settings);
        this.settings = settings;
        this.policy = policy != null ? policy : (now, lead) -> fixed;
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
                shutDown();
            }
        });
        synchronized (this) {
            return closed;
        }
    }

    /** Closes every connection, and fails whoever holds or awaits one. */
    public void close() {
        update(now -> shutDown());
    }

    /** Closes every connection and fails its holder. Until {@link #startOver}, one lasts for a single request. */
    public void pause() {
        update(now -> {
            paused = true;
            openBeforePause = Math.max(openBeforePause, inventory.open());
            retireAll(now);
            inventory.snapshot().forEach(slot -> failHolder(slot, errors.checkpoint()));
        });
    }

    /** Lends none of its connections again, and reopens as many as a pause closed. */
    public void startOver() {
        update(now -> {
            retireAll(now);
            openings.endBackoff();
            renewalsOwed = openBeforePause;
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
            if (!effects.isEmpty()) {
                decided = effects;
                effects = new ArrayList<>();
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
        PoolPlan wanted = policy.plan(now, openings.lead());
        PoolSettings.Explicit explicit = settings.explicit();
        plan = new PoolPlan(
                explicit.limit() ? settings.limit() : Math.max(wanted.limit(), settings.floor()),
                explicit.floor() ? 0 : wanted.floor(),
                explicit.maxIdle() ? settings.maxIdle() : wanted.maxIdle(),
                wanted.renewAfterRequests(),
                wanted.maxRequests(),
                wanted.reviewAt());
        if (plan.maxIdle() != before.maxIdle()) {
            sweepAt = now;
        }
    }

    /** Applies the passing of time to every connection. It runs only when one is due, not for each request. */
    private void sweep(long now) {
        sweepAt = Scheduler.NEVER;
        for (Slot<C> slot : inventory.snapshot()) {
            if (!slot.aged && now >= slot.renewAt) {
                slot.aged = true;
                boolean inUse = slot.lease != null || now - slot.idleSince < settings.timeToLive() / 2;
                renewalsOwed += slot.requests > 0 && inUse ? 1 : 0;
            }
            if (slot.lease == null && Lifetimes.expired(slot, plan, now)) {
                policy.expired(now, now - slot.idleSince);
                inventory.close(slot);
            } else {
                track(slot, now);
            }
        }
    }

    private void track(Slot<C> slot, long now) {
        inventory.setFresh(slot, Lifetimes.fresh(slot, plan, openings.lead(), now));
        sweepAt = Math.min(sweepAt, Lifetimes.nextChange(slot, plan, openings.lead()));
    }

    private void lend(long now) {
        while (!waiters.isEmpty() && inventory.leased() < plan.limit()) {
            Slot<C> slot = inventory.takeIdle();
            if (slot == null) {
                return;
            }
            // Checked here as well as by the timer, which does not run while the process is frozen.
            // A connection that was opened for this very request is lent however short its life.
            if (slot.idleSince < now
                    ? Lifetimes.expired(slot, plan, now) || !slot.connection.checkOpen()
                    : !slot.connection.isOpen()) {
                inventory.closeTaken(slot);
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

    private void takeBack(Slot<C> slot, Lease<C> lease, Outcome outcome, Strain strain, long now) {
        slot.lease = null;
        boolean retired = paused || now >= slot.expiresAt;
        if (outcome == Outcome.UNUSED) {
            slot.requests--;
            if (!retired && slot.connection.isOpen()) {
                park(slot, now);
            } else {
                inventory.closeTaken(slot);
            }
            return;
        }
        long idle = lease.grantedAt - slot.idleSince;
        policy.used(
                now,
                new PoolPolicy.Use(
                        outcome,
                        strain,
                        slot.openedAt,
                        idle,
                        slot.requests,
                        now - lease.grantedAt,
                        lease.waited,
                        inventory.leased()));
        slot.idleSince = now;
        if (outcome.answered()) {
            openings.endBackoff();
        }
        boolean spent = retired || slot.requests >= plan.maxRequests();
        if (outcome == Outcome.REUSABLE && !spent && slot.connection.isOpen() && inventory.fresh() <= plan.limit()) {
            park(slot, now);
            return;
        }
        inventory.closeTaken(slot);
        if (outcome.lost() && idle >= SUSPECT_IDLE) {
            // Whatever forgot this flow has forgotten the others that lay idle beside it, or as long, and a retry must
            // miss them.
            inventory.closeIdleSince(Math.max(lease.grantedAt, now - idle));
        } else if (outcome == Outcome.UNFIT) {
            inventory.closeIdleSince(now);
        }
    }

    private void retireAll(long now) {
        inventory.closeIdleSince(now);
        for (Slot<C> leased : inventory.snapshot()) {
            leased.expiresAt = now;
            leased.aged = true;
            inventory.setFresh(leased, false);
        }
    }

    private void park(Slot<C> slot, long now) {
        inventory.park(slot, slot.requests >= plan.renewAfterRequests());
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
        int awaited = Math.min(waiters.size(), plan.limit() - inventory.leased());
        long next = Scheduler.NEVER;
        if (awaited > 0 && inventory.leased() > 0 && openings.redialAt() != 0) {
            boolean due = now >= openings.redialAt();
            awaited = due ? 1 : 0;
            next = due ? next : openings.redialAt();
        }
        awaited = Math.max(awaited, warmUps.wanted() - inventory.open());
        while (openings.count() < awaited && openings.hasRoom(now)) {
            startOpening(now);
        }
        return next;
    }

    /** Starts the connections for the floor and for renewals, and returns when to look again. */
    private long openAhead(long now) {

        int configured = now - lastCall < FLOOR_LAPSE ? settings.floor() : 0;
        int owed = Math.max(configured, inventory.fresh() + openings.count() + renewalsOwed);
        int wanted = Math.min(plan.limit(), Math.max(owed, plan.floor()));
        renewalsOwed = 0;
        while (inventory.fresh() + openings.count() < wanted && !(openings.failing() && openings.count() > 0)) {
            if (!openings.hasRoom(now)) {
                renewalsOwed = Math.max(0, Math.min(owed, wanted) - inventory.fresh() - openings.count());
                break;
            }
            long allowedAt = openings.pausedUntil();
            if (allowedAt <= now && inventory.fresh() + openings.count() >= owed) {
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
        Openings.Ticket ticket = openings.start(now);
        afterUnlock(() -> {
            var unused = connector.get().whenComplete((connection, failure) -> {
                if (failure != null) {
                    update(at -> openFailed(ticket, Failures.unwrap(failure), at));
                } else if (!update(at -> opened(ticket, connection, at))) {
                    connection.close();
                }
            });
        });
    }

    private void opened(Openings.Ticket ticket, C connection, long now) {
        openings.succeeded(ticket, now);
        policy.opened(now, connection.resumed());
        Slot<C> slot = Lifetimes.begin(connection, now, settings.timeToLive(), openings.lead(), random);
        inventory.add(slot);
        park(slot, now);
        afterUnlock(() -> connection.onClose(() -> update(at -> closedByPeer(slot, at))));
        if (!connection.isOpen()) {
            // A server that hangs up after each handshake must fail the request, not be dialled until it times out.
            inventory.close(slot);
            blame(errors.hungUp(), now);
        }
    }

    private void openFailed(Openings.Ticket ticket, Throwable failure, long now) {
        openings.failed(ticket, failure);
        if (failure instanceof PqPolicyException) {
            openings.holdRefusal(ticket, failure);
        } else {
            blame(failure, now);
        }
        Throwable refusal;
        while ((refusal = openings.takeConfirmedRefusal()) != null) {
            blame(refusal, now);
        }
    }

    /** A failed opening fails the warm-ups, and one request unless each waiting one has something to hope for. */
    private void blame(Throwable failure, long now) {
        openings.backOff(now);
        policy.openFailed(now);
        warmUps.failAll(failure);
        if ((failure instanceof PqPolicyException || failure instanceof PartlyRefusedException)
                && inventory.leased() > 0) {
            // These connections were accepted, and will come free sooner than another can be found.
            openings.pauseAfterRefusal(now);
        } else if (Math.min(waiters.size(), plan.limit() - inventory.leased()) > openings.count()) {
            failFirstWaiter(failure, now);
        }
    }

    private void closedByPeer(Slot<C> slot, long now) {
        if (slot.lease == null && inventory.contains(slot)) {
            long idle = now - slot.idleSince;
            inventory.close(slot);
            policy.closedByPeer(now, slot.openedAt, idle, slot.requests);
            if (slot.requests == 0 && idle < openings.lead() + PoolSettings.SHORTEST_KEPT_LIFE) {
                // It accepts handshakes and hangs up, so refilling the floor at once would be a loop.
                openings.backOff(now);
            }
        }
    }

    private void shutDown() {
        closed = true;
        alarm.stop();
        policy.close();
        IOException failure = errors.closed();
        waiters.forEach(lease -> fail(lease.borrower, failure));
        waiters.clear();
        warmUps.failAll(failure);
        for (Slot<C> slot : inventory.snapshot()) {
            failHolder(slot, failure);
            inventory.close(slot);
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
        effects.add(action);
    }

    private int demand() {
        return inventory.leased() + waiters.size();
    }

    private IOException timeout() {
        return errors.timeout(state(), openings.lastFailure());
    }
}
