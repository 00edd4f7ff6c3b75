package io.github.pqtls.tuning.internal;

import static io.github.pqtls.internal.text.Text.duration;

import io.github.pqtls.internal.pool.PoolSettings;
import io.github.pqtls.internal.pool.Tuning;
import io.github.pqtls.tuning.TuningPlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Chooses fixed settings by the tuner's rules, with the whole trace in view, and simulates them. */
public final class Planner {
    /** A pool this large is a sign of a trace from many hosts, or of timestamps that are too coarse. */
    private static final int LARGEST_PLANNED = 1024;

    /** Under the 350 s after which an AWS NAT gateway forgets a flow. */
    private static final long LONGEST_IDLE = 300 * Rules.SECOND;

    private record Plan(
            int maxConcurrency,
            int minIdleConnections,
            Duration connectionMaxIdleTime,
            List<String> reasons,
            Prediction predicted,
            Prediction predictedOnStockClient,
            Prediction predictedWithDefaults,
            Prediction predictedWithTuner)
            implements TuningPlan {}

    private final Trace trace;
    private final SimulatedPath path;
    private final long[] gaps;
    private final int peak;
    private final List<String> reasons = new ArrayList<>();

    private Planner(Trace trace, SimulatedPath path) {
        this.trace = trace;
        this.path = path;
        this.gaps = trace.gaps();
        this.peak = trace.peak();
    }

    public static TuningPlan plan(Trace trace, SimulatedPath path) {
        return new Planner(trace, path).plan();
    }

    private TuningPlan plan() {
        int limit = limit();
        long idle = idle();
        Simulation.Result bare = simulate(Simulation.fixed(limit, 0, idle), null);
        int minIdle = Math.min(peak, limit);
        Simulation.Result warm = simulate(Simulation.fixed(limit, minIdle, idle), null);
        boolean keepWarm = minIdlePays(bare, warm, minIdle);
        return new Plan(
                limit,
                keepWarm ? minIdle : 0,
                Duration.ofNanos(idle),
                List.copyOf(reasons),
                keepWarm ? warm : bare,
                bare,
                simulate(Simulation.DEFAULTS, null),
                simulate(Simulation.DEFAULTS, new AutoTuner(TunerLimits.DEFAULT)));
    }

    private int limit() {
        int limit = Math.min(LARGEST_PLANNED, Rules.poolSize(peak));
        reasons.add("maxConcurrency " + limit + ": up to " + peak + " calls run at once, "
                + (limit < Rules.poolSize(peak)
                        ? "which is about or over the largest pool that is planned; check that the trace is one process's."
                        : "and a quarter more is left to spare."));
        return limit;
    }

    private long idle() {
        long forGaps = LongStream.of(gaps).map(Planner::idleToOutlast).max().orElse(0);
        long wanted = Math.max(Simulation.DEFAULTS.maxIdle(), forGaps);
        long bound = Math.min(path.serverIdle(), path.natIdle());
        long safe = Rules.safelyUnder(bound, 2 * path.handshake()) / Rules.MILLISECOND * Rules.MILLISECOND;
        String why;
        if (safe < wanted) {
            why = "just under the " + duration(bound) + " after which "
                    + (path.serverIdle() <= path.natIdle()
                            ? "the server closes an idle connection."
                            : "the path silently drops an idle flow.");
        } else if (wanted > Simulation.DEFAULTS.maxIdle()) {
            why = "it outlasts the gaps between calls, as far as that is possible within " + duration(LONGEST_IDLE)
                    + ".";
        } else {
            why = "the default; the longest gap between calls is "
                    + duration(LongStream.of(gaps).max().orElse(0)) + ".";
        }
        reasons.add("connectionMaxIdleTime " + duration(Math.min(safe, wanted)) + ": " + why);
        return Math.min(safe, wanted);
    }

    /** An idle time that outlasts the gap, or zero if no safe one does. */
    private static long idleToOutlast(long gap) {
        long idle = (gap + gap / 4 + Rules.SECOND - 1) / Rules.SECOND * Rules.SECOND;
        return idle <= LONGEST_IDLE ? idle : 0;
    }

    /** The tuner's budget decides here too: each call that is spared a wait pays for some handshakes. */
    private boolean minIdlePays(Simulation.Result bare, Simulation.Result warm, int minIdle) {
        long spared = bare.waitedCalls() - warm.waitedCalls();
        long extra = warm.handshakes() - bare.handshakes();
        if (spared * 1000 < trace.size()) {
            reasons.add("minIdleConnections 0: keeping connections open would spare almost no call a wait.");
            return false;
        }
        boolean pays = extra <= spared * Rules.HANDSHAKES_PER_CALL;
        String trade = " " + spared + " calls a wait, for " + Math.max(0, extra) + " more handshakes";
        reasons.add(
                pays
                        ? "minIdleConnections " + minIdle + ": renewing that many before they expire spares" + trade
                                + "."
                        : "minIdleConnections 0: keeping " + minIdle + " open would spare" + trade
                                + ", over the budget of "
                                + Rules.HANDSHAKES_PER_CALL
                                + " each. The tuner can warm up just ahead of regular bursts instead.");
        return pays;
    }

    private Simulation.Result simulate(PoolSettings settings, @Nullable Tuning tuning) {
        return new Simulation(settings, tuning, now -> path).play(trace);
    }
}
