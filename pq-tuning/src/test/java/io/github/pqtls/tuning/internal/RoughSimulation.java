package io.github.pqtls.tuning.internal;

import io.github.pqtls.internal.net.Link;
import io.github.pqtls.internal.pool.Outcome;
import io.github.pqtls.internal.pool.Strain;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;

/** A simulation whose server has limited room, and to which things happen. It keeps each call's latency. */
final class RoughSimulation extends Simulation {
    static final long FAILED = Long.MAX_VALUE;
    private static final long ATTEMPT_TIMEOUT = Rules.SECOND;
    private static final long REFUSAL_TIME = 5 * Rules.MILLISECOND;

    final AutoTuner tuner;
    int servesAtOnce = Integer.MAX_VALUE;
    int throttlesAbove = Integer.MAX_VALUE;
    double quotaPerSecond = Double.POSITIVE_INFINITY;
    double slowdown = 1;
    int throttled;
    int mostInFlight;

    private final AtomicBoolean up;
    private final List<Link> links = new ArrayList<>();
    private final Queue<Runnable> queue = new ArrayDeque<>();
    private final List<Long> latencies = new ArrayList<>();
    private int serving;
    private long retries;
    private long quotaSecond;
    private int quotaUsed;
    private boolean stallsNext;
    private long drainsUntil;

    private RoughSimulation(AutoTuner tuner, SimulatedPath path, AtomicBoolean up) {
        super(DEFAULTS, tuner, now -> up.get() ? path : Traces.down(path));
        this.tuner = tuner;
        this.up = up;
    }

    static RoughSimulation tuned(TunerLimits limits, SimulatedPath path) {
        return new RoughSimulation(new AutoTuner(limits), path, new AtomicBoolean(true));
    }

    static RoughSimulation untuned(SimulatedPath path) {
        return new RoughSimulation(null, path, new AtomicBoolean(true));
    }

    /** The next response outlasts the caller's attempt timeout. */
    void stall() {
        stallsNext = true;
    }

    /** Responses say {@code Connection: close} for this long. */
    void drain(long duration) {
        drainsUntil = time.now() + duration;
    }

    void restart(long downFor) {
        up.set(false);
        after(downFor, () -> up.set(true));
        List.copyOf(links).forEach(Link::hangUp);
    }

    long attempts() {
        return latencies.size() + retries;
    }

    long failures() {
        return latencies.stream().filter(latency -> latency == FAILED).count();
    }

    /** The p99 once the slowest few are left out. A failed call is slower than any other. */
    long p99Without(int slowest) {
        List<Long> sorted = latencies.stream().sorted().toList();
        return sorted.get(Math.max(0, (int) Math.ceil(0.99 * sorted.size()) - 1 - slowest));
    }

    @Override
    void connected(Link link) {
        links.removeIf(old -> !old.isOpen());
        links.add(link);
    }

    @Override
    void serve(Link link, long duration, BiConsumer<Outcome, Strain> answer) {
        mostInFlight = Math.max(mostInFlight, pool.state().leased());
        if (stallsNext) {
            stallsNext = false;
            after(ATTEMPT_TIMEOUT, () -> answer.accept(Outcome.SILENT, Strain.NONE));
        } else if (serving + queue.size() >= throttlesAbove || overQuota()) {
            throttled++;
            super.serve(link, REFUSAL_TIME, (outcome, strain) -> answer.accept(outcome, Strain.THROTTLED));
        } else {
            queue.add(() -> super.serve(link, (long) ((double) duration * slowdown), (outcome, strain) -> {
                serving--;
                serveQueue();
                answer.accept(
                        !link.isOpen() ? Outcome.RESET : time.now() < drainsUntil ? Outcome.SERVER_CLOSING : outcome,
                        strain);
            }));
            serveQueue();
        }
    }

    @Override
    void ended(long startedAt, int attempts, boolean answered) {
        retries += attempts - 1;
        latencies.add(answered ? time.now() - startedAt : FAILED);
    }

    private boolean overQuota() {
        long second = time.now() / Rules.SECOND;
        quotaUsed = second == quotaSecond ? quotaUsed + 1 : 1;
        quotaSecond = second;
        return quotaUsed > quotaPerSecond;
    }

    private void serveQueue() {
        for (; serving < servesAtOnce && !queue.isEmpty(); serving++) {
            queue.remove().run();
        }
    }
}
