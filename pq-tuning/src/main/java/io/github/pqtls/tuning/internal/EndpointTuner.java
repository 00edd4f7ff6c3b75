package io.github.pqtls.tuning.internal;

import io.github.pqtls.internal.Scheduler;
import io.github.pqtls.internal.pool.Outcome;
import io.github.pqtls.internal.pool.PoolPlan;
import io.github.pqtls.internal.pool.PoolPolicy;
import io.github.pqtls.internal.pool.PoolSettings;
import io.github.pqtls.internal.pool.Tuning;
import io.github.pqtls.tuning.internal.Rhythm.Forecast;
import java.util.function.Consumer;

/** Learns one pool's traffic and limits, and turns them into its plan. Synchronized, since users read it too. */
final class EndpointTuner implements PoolPolicy {
    /** The pool does not grow this soon after a failure: more connections would add to an overload. */
    private static final long CALM = 10 * Rules.SECOND;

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
    final Rhythm rhythm = new Rhythm();
    final ServerIdleLimit serverIdle = new ServerIdleLimit();
    final SilentDrops drops = new SilentDrops();
    final RequestCap requestCap = new RequestCap();
    final Budget budget;
    private final Consumer<EndpointTuner> onClose;

    long lead;
    long waited;
    long opened;
    long resumed;
    long failedOpenings;
    long idleForGaps;
    private long gapsReviewAt;
    private long growFrom;
    private long warmedUpAt;
    private int limit;

    EndpointTuner(Tuning.Context context, TunerLimits limits, Consumer<EndpointTuner> onClose) {
        this.context = context;
        this.limits = limits;
        this.onClose = onClose;
        this.limit = context.settings().limit();
        this.demand = new Demand(Math.max(Rules.LARGEST_POOL, Math.min(limit, 16 * Rules.LARGEST_POOL)));
        this.budget = new Budget(limits.handshakesPerMinute());
    }

    @Override
    public synchronized PoolPlan plan(long now, long currentLead) {
        lead = currentLead;
        int cap = requestCap.closeAt(now);
        Warming warming = warming(now);
        if (warming == Warming.STOPPED) {
            // A configured floor outlives the tuner's own, and would be renewed without pause under a short time.
            long idle = context.settings().floor() > 0 ? allowedIdle(now) : Rules.SECOND;
            return new PoolPlan(limit, 0, Math.min(idle, allowedIdle(now)), PoolPlan.UNLIMITED, cap, Scheduler.NEVER);
        }
        int peak = peak(now);
        long silence = rhythm.silence(now);
        long reviewAt = now - quiet(now) + limits.stopAfter();
        int floor = warming == Warming.CONTINUOUS || silence < shortestGap(now) ? peak : 0;
        Forecast forecast = rhythm.forecast();
        if (warming == Warming.AHEAD_OF_BURSTS && forecast != null) {
            long from = forecast.earliest() - lead;
            floor = now >= from ? Math.max(peak, rhythm.burstSize()) : floor;
            reviewAt = now < from ? Math.min(reviewAt, from) : reviewAt;
        }
        int wanted = Math.min(Rules.LARGEST_POOL, Rules.poolSize(Math.max(peak, floor)));
        limit = Math.max(context.settings().limit(), now >= growFrom ? wanted : Math.min(wanted, limit));
        return new PoolPlan(
                limit, floor, allowedIdle(now), requestCap.renewAt(now, lead, demand.typicalDuration()), cap, reviewAt);
    }

    @Override
    public synchronized void requested(long now, int inFlight) {
        budget.onCall();
        boolean newBurst = rhythm.onCall(now, demand.onCall(now, inFlight), shortestGap(now));
        if (newBurst || now >= gapsReviewAt) {
            idleForGaps = rhythm.gapsSince(now - limits.stopAfter())
                    .map(Rules::idleToOutlast)
                    .max()
                    .orElse(0);
            gapsReviewAt = now + Rules.MINUTE;
        }
    }

    @Override
    public synchronized void warmedUp(long now) {
        warmedUpAt = now;
    }

    @Override
    public synchronized void finished(long now, int inFlight) {
        rhythm.onCallEnd(now, inFlight);
    }

    @Override
    public synchronized void used(long now, Use use) {
        waited += use.waited() ? 1 : 0;
        if (use.outcome().answered()) {
            demand.onAnswer(use.duration());
            requestCap.onAnswered(use.requests());
            drops.onAnswered(use.idle());
            serverIdle.onSurvived(use.idle());
        }
        switch (use.outcome()) {
            case REUSABLE -> requestCap.onKeptOpen(use.requests());
            case SERVER_CLOSING -> requestCap.onAnnounced(use.requests());
            case SERVER_ERROR -> growFrom = now + CALM;
            case RESET, SILENT -> onUnanswered(now, use);
            case UNUSED, ABANDONED -> {}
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
        growFrom = now + CALM;
        drops.onOutage();
    }

    @Override
    public synchronized void closedByPeer(long now, long idle, int requests) {
        serverIdle.onClosedByPeer(now, idle);
        if (idle < ServerIdleLimit.SHORTEST) {
            requestCap.onHangUp(now, requests);
        }
    }

    @Override
    public synchronized void expired(long now, long idle) {
        // The timer of a frozen process fires late, before the server's close has been read.
        serverIdle.onSurvived(Math.min(idle, allowedIdle(now)));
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
        return new Explanation(this, plan(now, lead), now).text();
    }

    Warming warming(long now) {
        if (quiet(now) >= limits.stopAfter()) {
            return Warming.STOPPED;
        }
        Forecast forecast = rhythm.forecast();
        if (forecast != null && now <= forecast.latest()) {
            return Warming.AHEAD_OF_BURSTS;
        }
        return bridgingPays(now) ? Warming.CONTINUOUS : Warming.TOO_COSTLY;
    }

    /** One long gap proves nothing, and neither do old ones once the traffic has been steady for a whole horizon. */
    private boolean bridgingPays(long now) {
        long horizon = horizon(now);
        return rhythm.gapCount() < 2
                || rhythm.burstLength() > horizon
                || Rules.worthBridging(rhythm.gapsWithin(horizon), rhythm.gapCount());
    }

    private long quiet(long now) {
        return Math.min(rhythm.silence(now), now - warmedUpAt);
    }

    int peak(long now) {
        return demand.peakSince(now - horizon(now));
    }

    long horizon(long now) {
        return Rules.horizon(idleTime(now), limits.stopAfter());
    }

    /** How long a connection can be relied on to last unused. */
    long idleTime(long now) {
        return idleUnder(serverIdle.safeIdle(lead), now);
    }

    private long allowedIdle(long now) {
        return idleUnder(serverIdle.allowedIdle(now, lead), now);
    }

    private long idleUnder(long serverBound, long now) {
        PoolSettings settings = context.settings();
        if (settings.explicit().maxIdle()) {
            return settings.maxIdle();
        }
        return Math.min(Math.max(settings.maxIdle(), idleForGaps), Math.min(serverBound, drops.safeIdle(now)));
    }

    /** A shorter silence costs no connection, so it does not end a burst. */
    private long shortestGap(long now) {
        return Math.min(idleTime(now), serverIdle.limit()) / 2;
    }

    private void onUnanswered(long now, Use use) {
        growFrom = now + CALM;
        if (use.outcome() == Outcome.SILENT) {
            drops.onUnanswered(now, now - use.duration(), use.idle());
        } else {
            // A reset is a close that was seen late. It costs one quick retry, so it needs no more caution than a
            // close.
            closedByPeer(now, use.idle(), use.requests() - 1);
        }
    }
}
