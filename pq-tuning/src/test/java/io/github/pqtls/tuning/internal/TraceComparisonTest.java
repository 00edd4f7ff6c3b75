package io.github.pqtls.tuning.internal;

import static io.github.pqtls.tuning.internal.Traces.NONE;
import static io.github.pqtls.tuning.internal.Traces.irregular;
import static io.github.pqtls.tuning.internal.Traces.path;
import static io.github.pqtls.tuning.internal.Traces.periodic;
import static io.github.pqtls.tuning.internal.Traces.poisson;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The tuner on seeded traces, beside the SDK's defaults, a hand-tuned pool and a clairvoyant one. */
class TraceComparisonTest {
    private static final double DAY = 86_400;

    /** The tuner may make {@code factor} times the clairvoyant pool's handshakes, plus {@code spare}. */
    private static Arguments row(
            String name, Trace trace, SimulatedPath path, double mostWaiting, double factor, int spare) {
        return Arguments.of(name, trace, path, mostWaiting, factor, spare);
    }

    static Stream<Arguments> traffic() {
        SimulatedPath aws = path(60, 350, 0);
        return Stream.of(
                row("steady, request cap", periodic(1, 0.005, 60_000), path(60, NONE, 25), 0, 1.05, 20),
                row("steady, one request each", periodic(1, 0.1, 3000), path(60, NONE, 1), 0, 1.05, 20),
                row("Poisson, busy", poisson(1800, 50, at -> 50), aws, 0.001, 1, 120),
                row("Poisson, busy, request cap", poisson(900, 100, at -> 100), path(60, NONE, 100), 0.001, 1.1, 120),
                row("Poisson, one a minute", poisson(DAY, 1 / 60.0, at -> 1 / 60.0), aws, 0.01, 2.2, 0),
                row("bursts every 3 s, limit 2 s", periodic(10, 3, 60), path(2, NONE, 0), 0, 1.05, 0),
                row("bursts every 90 s", periodic(10, 90, 60), aws, 0, 1.05, 0),
                row("bursts every 10 min", periodic(40, 600, 60), aws, 0, 1.05, 0),
                row("bursts wider than the default pool", periodic(120, 90, 30), aws, 0, 1.05, 0),
                // The tuner does not gamble on a longer idle time, so it opens each burst's connections anew.
                row("bursts every 4 min, no server limit", periodic(10, 230, 60), path(NONE, 350, 0), 0, 1, 400),
                row("bursts every 7 min, NAT", periodic(10, 420, 60), path(NONE, 350, 0), 0, 1.05, 0),
                row("bursts every 5 min, with jitter", irregular(10, 285, 315, 120, 1), aws, 0.05, 1.3, 0),
                row(
                        "irregular bursts, 1 to 6 s, limit 2 s",
                        irregular(10, 1, 6, 300, 2),
                        path(2, NONE, 0),
                        0.02,
                        2.2,
                        0),
                row("irregular bursts, 20 s to 4 min", irregular(10, 20, 240, 300, 3), aws, 0.02, 2.5, 0),
                row("ramp", poisson(1800, 300, at -> at / 6), aws, 0.001, 1, 150),
                row(
                        "daily cycle",
                        poisson(2 * DAY, 2, at -> 1.001 - Math.cos(2 * Math.PI * at / DAY)),
                        aws,
                        0.002,
                        1,
                        6000));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("traffic")
    void fewCallsWaitAndHandshakesStayNearTheFewestPossible(
            String name, Trace trace, SimulatedPath path, double mostWaiting, double factor, int spare) {
        var tuned = Traces.afterLearning(
                new Simulation(Simulation.DEFAULTS, new AutoTuner(TunerLimits.DEFAULT), now -> path), trace);
        var defaults = Traces.afterLearning(new Simulation(Simulation.DEFAULTS, null, now -> path), trace);
        var byHand = Traces.afterLearning(
                new Simulation(Simulation.fixed(trace.peak(), 0, Traces.seconds(300)), null, now -> path), trace);
        long fewest = Traces.clairvoyant(trace, path);
        System.out.printf(
                "%-40s %7d calls | waits/handshakes: defaults %d/%d, by hand %d/%d, tuner %d/%d, clairvoyant 0/%d%n",
                name,
                tuned.calls(),
                defaults.waitedCalls(),
                defaults.handshakes(),
                byHand.waitedCalls(),
                byHand.handshakes(),
                tuned.waitedCalls(),
                tuned.handshakes(),
                fewest);

        assertThat(tuned.waitedCalls())
                .isLessThanOrEqualTo((long) (mostWaiting * (double) tuned.calls()))
                .isLessThanOrEqualTo(Math.min(defaults.waitedCalls(), byHand.waitedCalls()));
        assertThat(tuned.handshakes()).isLessThanOrEqualTo((long) (factor * (double) fewest) + spare);
        assertThat(tuned.deadConnections()).isZero();
    }
}
