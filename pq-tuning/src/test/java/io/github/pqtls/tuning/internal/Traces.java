package io.github.pqtls.tuning.internal;

import static io.github.pqtls.tuning.internal.Rules.MILLISECOND;
import static io.github.pqtls.tuning.internal.Rules.SECOND;

import io.github.pqtls.internal.concurrent.Scheduler;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Seeded traffic, the paths it runs over, and the best that any pool could do. Arguments are in seconds. */
final class Traces {
    static final long CALL = 22 * MILLISECOND;
    static final double NONE = 0;

    private Traces() {}

    static long seconds(double seconds) {
        return (long) (seconds * SECOND);
    }

    static SimulatedPath path(double serverIdle, double natIdle, int maxRequests) {
        return new SimulatedPath(
                43 * MILLISECOND,
                serverIdle == NONE ? Scheduler.NEVER : seconds(serverIdle),
                natIdle == NONE ? Scheduler.NEVER : seconds(natIdle),
                maxRequests == 0 ? Integer.MAX_VALUE : maxRequests,
                true);
    }

    static SimulatedPath down(SimulatedPath path) {
        return new SimulatedPath(path.handshake(), path.serverIdle(), path.natIdle(), path.maxRequests(), false);
    }

    static Trace steady(double perSecond, int calls, double duration) {
        return Trace.of(burstsAfter(1, calls, () -> seconds(1 / perSecond)), seconds(duration));
    }

    static LongStream burstsAfter(int size, int count, LongSupplier gap) {
        return LongStream.iterate(0, at -> at + gap.getAsLong())
                .limit(count)
                .flatMap(at -> LongStream.range(at, at + size));
    }

    static Trace periodic(int size, double period, int count) {
        return Trace.of(burstsAfter(size, count, () -> seconds(period)), CALL);
    }

    static Trace irregular(int size, double shortest, double longest, int count, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        return Trace.of(burstsAfter(size, count, () -> seconds(random.nextDouble(shortest, longest))), CALL);
    }

    /** Random arrivals at a rate that changes with time, by thinning a stream at the highest rate. */
    static Trace poisson(double span, double highestRate, DoubleUnaryOperator rateAt) {
        SplittableRandom random = new SplittableRandom(7);
        LongStream.Builder starts = LongStream.builder();
        for (double at = 0; at < span; at -= Math.log(1 - random.nextDouble()) / highestRate) {
            if (random.nextDouble() * highestRate < rateAt.applyAsDouble(at)) {
                starts.add(seconds(at));
            }
        }
        return Trace.of(starts.build(), CALL);
    }

    /** Plays the first third unmeasured, as learning time. */
    static Simulation.Result afterLearning(Simulation simulation, Trace trace) {
        int third = firstAfterLearning(trace);
        simulation.start(trace, 0, third);
        // Up to the end of those calls, so that what is opened for the next ones counts.
        simulation.time.advanceTo(Math.min(trace.start(third), trace.start(third - 1) + 5 * CALL));
        simulation.takeResult(0);
        simulation.start(trace, third, trace.size());
        simulation.time.advanceTo(simulation.time.now() + 5 * CALL);
        return simulation.takeResult(0);
    }

    /** The handshakes after learning time of a pool that knows the future and the limits, and never lets a call wait. */
    static long clairvoyant(Trace trace, SimulatedPath path) {
        long lasts = Math.min(path.serverIdle(), path.natIdle());
        int third = firstAfterLearning(trace);
        // Each is {free from, requests}. Using the one that has been idle longest keeps the most alive.
        PriorityQueue<long[]> open = new PriorityQueue<>(Comparator.comparingLong(link -> link[0]));
        long handshakes = 0;
        for (int call = 0; call < trace.size(); call++) {
            long at = trace.start(call);
            while (!open.isEmpty() && at - open.peek()[0] > lasts) {
                open.remove();
            }
            boolean reuse = !open.isEmpty() && open.peek()[0] <= at;
            long requests = reuse ? open.remove()[1] + 1 : 1;
            handshakes += !reuse && call >= third ? 1 : 0;
            if (requests < path.maxRequests()) {
                open.add(new long[] {at + trace.duration(call), requests});
            }
        }
        return handshakes;
    }

    private static int firstAfterLearning(Trace trace) {
        return IntStream.range(1, trace.size())
                .filter(call -> trace.start(call) >= trace.span() / 3
                        && trace.start(call) - trace.start(call - 1) > MILLISECOND)
                .findFirst()
                .orElseThrow();
    }
}
