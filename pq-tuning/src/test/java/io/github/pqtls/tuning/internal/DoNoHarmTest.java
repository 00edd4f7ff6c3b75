package io.github.pqtls.tuning.internal;

import static io.github.pqtls.tuning.internal.Traces.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.internal.concurrent.Scheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;

/**
 * The tuned pool beside the untuned one, on generated traffic, servers and one-off events. It is no worse if at most 1% more calls
 * fail, and its p99 is higher by at most a tenth and one handshake. It may be worse only where a failed call is the price of
 * learning: on a server that throttles or restarts, or a path that forgets connections. docs/tuning.md quotes the shares.
 */
class DoNoHarmTest {
    /** Everything is drawn once, so that both pools meet the same. */
    private static final class Mix {
        final SplittableRandom random;
        final int width;
        final Trace trace;
        final SimulatedPath path;
        final TunerLimits limits;
        final List<Consumer<RoughSimulation>> setUp = new ArrayList<>();
        final List<String> story = new ArrayList<>();

        boolean restarts;

        Mix(long seed) {
            random = new SplittableRandom(seed);
            boolean bursts = random.nextBoolean();
            width = bursts ? (int) between(1, 300) : 1;
            trace = traffic(bursts);
            path = new SimulatedPath(
                    seconds(between(0.005, 0.2)),
                    oneIn(2) ? seconds(between(0.5, 120)) : Scheduler.NEVER,
                    oneIn(5) ? seconds(between(2, 400)) : Scheduler.NEVER,
                    oneIn(3) ? (int) between(1, 200) : Integer.MAX_VALUE,
                    true);
            addLoadLimit();
            for (int events = random.nextInt(4); events > 0; events--) {
                addEvent();
            }
            limits = oneIn(5)
                    ? new TunerLimits(random.nextInt(100), TunerLimits.DEFAULT.stopAfter())
                    : TunerLimits.DEFAULT;
        }

        private Trace traffic(boolean bursts) {
            double gap = bursts ? between(0.5, 900) : oneIn(2) ? between(0.001, 0.02) : between(0.02, 100);
            int pattern = random.nextInt(3);
            int count = bursts ? Math.min(60, Math.max(8, 1500 / width)) : gap < 0.02 ? 2000 : 400;
            long[] starts = Traces.burstsAfter(width, count, new LongSupplier() {
                        private int made;

                        @Override
                        public long getAsLong() {
                            double ramp = 4.0 / (1 + 7.0 * made++ / count);
                            return seconds(
                                    gap * (pattern == 0 ? 1 : pattern == 1 ? random.nextExponential() + 0.01 : ramp));
                        }
                    })
                    .toArray();
            double duration = between(0.005, 0.5);
            double spread = oneIn(2) ? 0 : random.nextDouble(0.6);
            story.add(
                    count + " times " + width + " calls of " + duration + " s, gap " + gap + " s, pattern " + pattern);
            return new Trace(
                    starts,
                    LongStream.of(starts)
                            .map(start -> seconds(duration * Math.exp(spread * random.nextGaussian())))
                            .toArray());
        }

        private void addLoadLimit() {
            int room = (int) between(10, 200);
            double quota = between(50, 2000);
            long from = oneIn(2) ? 0 : moment();
            switch (random.nextInt(5)) {
                case 0 -> at(from, "serves " + room + " at once", s -> s.servesAtOnce = room);
                case 1 -> at(from, "throttles above " + room, s -> s.throttlesAbove = room);
                case 2 -> at(from, "throttles above " + quota + "/s", s -> s.quotaPerSecond = quota);
                default -> {}
            }
        }

        private void addEvent() {
            long length = seconds(between(0.01, 10));
            double factor = between(1.5, 10);
            switch (random.nextInt(5)) {
                case 0 -> at(moment(), "stall", RoughSimulation::stall);
                case 1 -> at(moment(), "drain " + length, s -> s.drain(length));
                case 2 -> {
                    restarts = true;
                    at(moment(), "restart " + length, s -> s.restart(length / 4));
                }
                case 3 -> at(moment(), "freeze " + length, s -> s.time.freeze(length));
                default -> at(moment(), "slowdown " + factor, s -> s.slowdown = factor);
            }
        }

        private void at(long time, String what, Consumer<RoughSimulation> event) {
            story.add(what + " at " + time);
            setUp.add(simulation -> simulation.after(time, () -> event.accept(simulation)));
        }

        private long moment() {
            return random.nextLong(trace.span());
        }

        private boolean oneIn(int n) {
            return random.nextInt(n) == 0;
        }

        /** Each order of magnitude is as likely as another. */
        private double between(double least, double most) {
            return Math.exp(random.nextDouble(Math.log(least), Math.log(most)));
        }

        RoughSimulation prepare(boolean tuned) {
            RoughSimulation simulation = tuned ? RoughSimulation.tuned(limits, path) : RoughSimulation.untuned(path);
            setUp.forEach(step -> step.accept(simulation));
            return simulation;
        }

        /** Compares the two once the tuned pool's slowest few calls are left out. */
        boolean noWorse(RoughSimulation tuned, RoughSimulation untuned, int few) {
            long p99 = untuned.p99Without(0);
            return tuned.failures() - few <= untuned.failures() * 101 / 100
                    && (p99 == RoughSimulation.FAILED || tuned.p99Without(few) <= p99 * 11 / 10 + path.handshake());
        }

        @Override
        public String toString() {
            return story + " " + path;
        }
    }

    @Property(tries = 1000, seed = "20261225", shrinking = ShrinkingMode.OFF)
    void theTunedPoolIsNoWorseAndKeepsItsBudget(@ForAll("seeds") long seed) {
        Mix mix = new Mix(seed);
        RoughSimulation untuned = mix.prepare(false);
        RoughSimulation tuned = mix.prepare(true);
        untuned.play(mix.trace);
        Simulation.Result result = tuned.play(mix.trace);

        long handshakes = result.handshakes();
        for (int minute = 0; minute < 21; minute++) {
            // The calls have ended, so these are all the tuner's own.
            tuned.time.advanceTo(tuned.time.now() + Rules.MINUTE - 1);
            long background = tuned.takeResult(0).handshakes();
            assertThat(background).as(mix.toString()).isLessThanOrEqualTo(mix.limits.handshakesPerMinute());
            handshakes += background;
        }
        assertThat(tuned.pool.state().idle()).as(mix.toString()).isZero();
        // Each attempt may open one connection for itself, and pays for ten in the background.
        assertThat(handshakes)
                .as(mix.toString())
                .isLessThanOrEqualTo((1 + Rules.HANDSHAKES_PER_CALL) * tuned.attempts());
        boolean noWorse = mix.noWorse(tuned, untuned, 0);
        boolean forgotten = result.deadConnections() > 0 && mix.path.natIdle() < Simulation.DEFAULTS.maxIdle();
        assertThat(noWorse || forgotten || tuned.throttled > 0 || mix.restarts)
                .as(mix.toString())
                .isTrue();

        int few = Math.max(mix.trace.size() / 20, forgotten ? 2 * mix.width : 0);
        boolean better = tuned.p99Without(0) < untuned.p99Without(0) / 10 * 9;
        Statistics.collect(
                noWorse
                        ? better ? "better" : "the same"
                        : mix.noWorse(tuned, untuned, few) ? "a little worse" : "worse");
        Statistics.coverage(mixes -> {
            mixes.check("better").percentage(share -> share > 20);
            mixes.check("a little worse").percentage(share -> share < 2);
            mixes.check("worse").percentage(share -> share < 0.5);
        });
    }

    @Provide
    Arbitrary<Long> seeds() {
        return Arbitraries.randomValue(Random::nextLong);
    }
}
