package io.github.pqtls.tuning.internal;

import io.github.pqtls.internal.concurrent.Scheduler;
import io.github.pqtls.internal.pool.PoolPlan;
import io.github.pqtls.internal.pool.PoolPolicy;
import io.github.pqtls.internal.pool.PoolSettings;
import io.github.pqtls.internal.pool.Strain;
import io.github.pqtls.internal.pool.Tuning;
import io.github.pqtls.tuning.internal.Bursts.Forecast;
import java.util.function.Consumer;

/** Learns one pool's traffic and limits, and turns them into its plan. Synchronized, since users read it too. */
final class EndpointTuner implements PoolPolicy {

    /** How connections are kept ready between calls. */
    enum Warming {
        /** Renewed before they expire. */
        CONTINUOUS,
        /** Opened just before a burst that is expected. */
        AHEAD_OF_BURSTS,
        /** Not at all, because the gaps would cost more than the budget. */
        TOO_COSTLY,
        STOPPED
    }

    final Tuning.Context context;
    final TunerLimits limits;
    final Demand demand;
    final Bursts bursts = new Bursts();
    final ConnectionLimits connections = new ConnectionLimits();
    final PoolSize poolSize;

    final HandshakeBudget budget;
    private final Consumer<EndpointTuner> onClose;

    long timeToOpen;
    long waited;
    long opened;
    long resumed;
    long failedOpenings;
    private long warmedUpAt;

    EndpointTuner(Tuning.Context context, TunerLimits limits, Consumer<EndpointTuner> onClose) {
        this.context = context;
        this.limits = limits;
        this.onClose = onClose;
        int limit = context.settings().limit();
        this.poolSize = new PoolSize(limit);
        this.demand = new Demand(Math.max(Rules.LARGEST_POOL, Math.min(limit, 16 * Rules.LARGEST_POOL)));
        this.budget = new HandshakeBudget(limits.handshakesPerMinute());
    }

    @Override
    public synchronized PoolPlan plan(long now, long currentTimeToOpen) {
        timeToOpen = currentTimeToOpen;
        int limit = poolSize.size();
        int cap = connections.closeAfterRequests(now);
        Warming warming = warming(now);
        if (warming == Warming.STOPPED) {
            // minIdleConnections still holds, and those would be renewed without pause under a short idle time.
            long idle = context.settings().minIdle() > 0 ? allowedIdle(now) : Rules.SECOND;
            return new PoolPlan(limit, 0, Math.min(idle, allowedIdle(now)), PoolPlan.UNLIMITED, cap, Scheduler.NEVER);
        }
        int keepOpen = keepOpen(warming, now);
        return new PoolPlan(
                limit,
                opensNothingAhead(now) ? 0 : keepOpen,
                allowedIdle(now),
                connections.renewAfterRequests(timeToOpen, demand.typicalDuration()),
                cap,
                reviewAt(warming, now));
    }

    private int keepOpen(Warming warming, long now) {
        int peak = peak(now);
        if (now >= prepareForBurstAt(warming)) {
            return Math.max(peak, bursts.burstSize());
        }
        if (bursts.silence(now) < shortestGap(now)) {
            return peak;
        }
        return warming == Warming.CONTINUOUS ? keptThroughGap(peak, now) : 0;
    }

    /** The next time at which the clock alone may change the plan. */
    private long reviewAt(Warming warming, long now) {
        long stopAt = now - unusedFor(now) + limits.stopAfter();
        long strainCheckAt = poolSize.strained(now) ? now + Rules.SECOND : Scheduler.NEVER;
        long burstAt = prepareForBurstAt(warming);
        return Math.min(Math.min(stopAt, strainCheckAt), now < burstAt ? burstAt : Scheduler.NEVER);
    }

    private long prepareForBurstAt(Warming warming) {
        Forecast forecast = bursts.forecast();
        return warming == Warming.AHEAD_OF_BURSTS && forecast != null
                ? forecast.earliest() - timeToOpen
                : Scheduler.NEVER;
    }

    @Override
    public synchronized void requested(long now, int inFlight) {
        budget.onCall();
        bursts.onCall(now, demand.onCall(now, inFlight), shortestGap(now));
    }

    @Override
    public synchronized void warmedUp(long now) {
        warmedUpAt = now;
    }

    @Override
    public synchronized void finished(long now, int inFlight) {
        bursts.onCallEnd(now, inFlight);
    }

    @Override
    public synchronized void used(long now, Use use) {
        waited += use.waited() ? 1 : 0;
        if (use.outcome().answered() && use.strain() == Strain.NONE) {
            demand.onAnswer(use.duration());
        }
        connections.onUse(now, use);
        if (!ConnectionLimits.lostAfterIdling(use)) {
            poolSize.onUse(now, Math.min(Rules.LARGEST_POOL, Rules.poolSize(peak(now))), use);
        }
    }

    @Override
    public synchronized void opened(long now, boolean wasResumed) {
        opened++;
        resumed += wasResumed ? 1 : 0;
        failedOpenings = 0;
    }

    @Override
    public synchronized void openFailed(long now) {
        failedOpenings++;
    }

    @Override
    public synchronized void closedByPeer(long now, long openedAt, long idle, int requests) {
        // Past its own idle time the pool would have closed it first, had the process not been frozen.
        if (idle <= allowedIdle(now) + timeToOpen) {
            connections.onClosedByPeer(now, openedAt, idle, requests);
        }
    }

    @Override
    public synchronized void expired(long now, long idle) {
        // The timer of a frozen process fires late, before the server's close has been read.
        connections.serverIdle.outlasted(Math.min(idle, allowedIdle(now)));
    }

    @Override
    public synchronized long reserveOpening(long now) {
        return budget.reserve(now);
    }

    @Override
    public void close() {
        onClose.accept(this);
    }

    synchronized String explain() {
        long now = context.clock().getAsLong();
        return new Explanation(this, plan(now, timeToOpen).within(context.settings()), now).text();
    }

    /** Ready connections would bring calls to a strained server faster than an untuned pool does. */
    boolean opensNothingAhead(long now) {
        return poolSize.strained(now) || connections.lostLastCall();
    }

    Warming warming(long now) {
        if (unusedFor(now) >= limits.stopAfter()) {
            return Warming.STOPPED;
        }
        Forecast forecast = bursts.forecast();
        if (forecast != null && now <= forecast.latest()) {
            return Warming.AHEAD_OF_BURSTS;
        }
        return renewingThroughGapsPays(now) ? Warming.CONTINUOUS : Warming.TOO_COSTLY;
    }

    /** An untuned pool would have no connection by now, so one call, and not a whole burst, tries whether they last. */
    private int keptThroughGap(int peak, long now) {
        return connections.pathKeeps(idleTime(now)) ? peak : Math.min(1, peak);
    }

    /** One long gap proves nothing, and neither do old ones once the traffic has been steady for a whole renewal period. */
    private boolean renewingThroughGapsPays(long now) {
        long renewalPeriod = renewalPeriod(now);
        return bursts.gapCount() < 2
                || bursts.burstLength() > renewalPeriod
                || Rules.worthRenewingThroughGaps(bursts.gapsWithin(renewalPeriod), bursts.gapCount());
    }

    private long unusedFor(long now) {
        return Math.min(bursts.silence(now), now - warmedUpAt);
    }

    int peak(long now) {
        return demand.peakSince(now - renewalPeriod(now));
    }

    long renewalPeriod(long now) {
        return Rules.renewalPeriod(idleTime(now), limits.stopAfter());
    }

    /** How long a connection can be relied on to last unused. */
    long idleTime(long now) {
        return idleUnder(connections.underServerLimit(timeToOpen), now);
    }

    /** A trial of the server's limit costs no call anything: the server closes a connection, and the pool replaces it. */
    private long allowedIdle(long now) {
        return connections.serverIdle.trusted(now) ? idleTime(now) : idleUnder(Scheduler.NEVER, now);
    }

    /** Never above the configured time: only a call that times out could show that the path forgets a flow by then. */
    private long idleUnder(long serverBound, long now) {
        PoolSettings settings = context.settings();
        if (settings.explicit().maxIdle()) {
            return settings.maxIdle();
        }
        return Math.min(settings.maxIdle(), Math.min(serverBound, connections.underPathLimit(now)));
    }

    /** A shorter silence costs no connection, so it does not end a burst. */
    private long shortestGap(long now) {
        return Math.min(idleTime(now), connections.serverIdle.limit()) / 2;
    }
}
