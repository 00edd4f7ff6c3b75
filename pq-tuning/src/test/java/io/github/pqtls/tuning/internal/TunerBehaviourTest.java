package io.github.pqtls.tuning.internal;

import static io.github.pqtls.tuning.internal.Traces.CALL;
import static io.github.pqtls.tuning.internal.Traces.NONE;
import static io.github.pqtls.tuning.internal.Traces.down;
import static io.github.pqtls.tuning.internal.Traces.irregular;
import static io.github.pqtls.tuning.internal.Traces.path;
import static io.github.pqtls.tuning.internal.Traces.periodic;
import static io.github.pqtls.tuning.internal.Traces.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.internal.concurrent.Scheduler;
import io.github.pqtls.internal.pool.Pool;
import io.github.pqtls.internal.pool.PoolSettings;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the tuner promises besides speed: it learns limits, adapts, stays in its budget, stops and explains. */
class TunerBehaviourTest {
    private AutoTuner tuner = new AutoTuner(TunerLimits.DEFAULT);

    private Simulation over(LongFunction<SimulatedPath> path) {
        return new Simulation(Simulation.DEFAULTS, tuner, path);
    }

    private static int open(Simulation simulation) {
        Pool.State state = simulation.pool.state();
        return state.idle() + state.leased() + state.opening();
    }

    @Test
    void tenCallsEveryFiveSecondsTakeTenConnections() {
        assertThat(over(now -> path(NONE, NONE, 0)).play(periodic(10, 5, 120)).handshakes())
                .isEqualTo(10);
    }

    @ParameterizedTest
    @CsvSource({"45, 45, 35, 4", "55, 55, 10, 4", "40, 230, 35, 1"})
    void exactlyTwoBurstsMeetAPathThatDropsSilentlyOneToGuessAndOneToConfirm(
            double shortest, double longest, double nat, long first) {
        // Each trace is the one before it and one more burst.
        var results = IntStream.rangeClosed(1, 60)
                .mapToObj(bursts ->
                        over(now -> path(NONE, nat, 0)).play(irregular(4, shortest, longest + 0.001, bursts, 5)))
                .toList();
        var result = results.get(59);

        assertThat(results.stream().map(it -> it.deadConnections()).distinct()).containsExactly(0L, first, first + 4);
        if (shortest == longest) {
            assertThat(result.waitedCalls()).isLessThan(result.calls() / 10);
        }
        assertThat(tuner.explain()).contains("Confirmed: The path silently dropped");
    }

    @Test
    void itNeverGamblesOnAnIdleTimeAboveTheDefault() {
        assertThat(over(now -> path(NONE, 90, 0))
                        .play(irregular(4, 100, 250, 60, 5))
                        .deadConnections())
                .isZero();
    }

    @Test
    void fixedSettingsMeetThatPathAgainAndAgain() {
        var result = new Simulation(Simulation.DEFAULTS, null, now -> path(NONE, 10, 0)).play(periodic(4, 55, 60));

        assertThat(result.deadConnections()).isGreaterThan(200);
    }

    @ParameterizedTest
    @CsvSource({"50, 10, 9 s", "10, 30, 27 s", "10, 0, 60 s", "50, 0, 60 s"})
    void itFollowsAServerWhoseIdleLimitChanges(double before, double after, String idleTime) {
        Simulation simulation = over(now -> path(now < seconds(900) ? before : after, NONE, 0));

        var result = Traces.afterLearning(simulation, irregular(10, 30, 90.001, 240, 6));

        assertThat(tuner.explain()).contains("Idle time: " + idleTime + ",");
        assertThat(result.waitedCalls()).isLessThan(after == 10 ? result.calls() / 2 : result.calls() / 50);
    }

    @Test
    void itForgetsARequestCapThatWasLifted() {
        Simulation simulation = over(now -> path(NONE, NONE, now < seconds(30) ? 25 : 0));
        Trace trace = periodic(1, 0.005, 24_000);
        simulation.start(trace, 0, 5000);
        assertThat(tuner.explain()).contains("closes a connection after 25 requests");

        simulation.start(trace, 5000, 12_000);
        simulation.takeResult(0);
        simulation.start(trace, 12_000, trace.size());

        assertThat(tuner.explain()).doesNotContain("25 requests");
        assertThat(simulation.takeResult(0).handshakes()).isLessThan(10);
    }

    @Test
    void itFollowsANewTimetableAndANewWidth() {
        LongStream before = Traces.burstsAfter(40, 10, () -> seconds(600));
        LongStream after = Traces.burstsAfter(5, 30, () -> seconds(900)).map(at -> at + seconds(6000));

        var result =
                Traces.afterLearning(over(now -> path(60, NONE, 0)), Trace.of(LongStream.concat(before, after), CALL));

        assertThat(result.waitedCalls()).isZero();
        assertThat(result.handshakes()).isEqualTo(result.calls());
        assertThat(tuner.explain()).contains("Bursts of 5 come every 900 s");
    }

    @Test
    void longIrregularGapsAreLeftColdAndTheBudgetIsGivenAsTheReason() {
        var result = Traces.afterLearning(over(now -> path(2, NONE, 0)), irregular(10, 60, 600, 90, 8));

        assertThat(result.handshakes()).isLessThan(result.calls() * 12 / 10);
        assertThat(tuner.explain()).contains("cannot be predicted", "that the handshake budget can bridge");
    }

    @Test
    void itBacksOffInAnOutageAndRecoversWithoutAFalseLesson() {
        SimulatedPath normal = path(60, NONE, 0);
        Simulation simulation = over(now -> now > seconds(1000) && now < seconds(1400) ? down(normal) : normal);
        Trace trace = irregular(10, 20, 100, 15, 9);
        assertThat(trace.span()).isBetween(seconds(800), seconds(990));
        simulation.play(trace);
        simulation.time.advanceTo(seconds(1000));
        simulation.takeResult(0);

        simulation.time.advanceTo(seconds(1200));

        assertThat(simulation.takeResult(0).handshakes())
                .as("one round of ten, then single tries")
                .isBetween(12L, 25L);
        assertThat(tuner.explain()).contains("backing off");

        Trace later = Trace.of(Traces.burstsAfter(10, 60, () -> seconds(45)).map(at -> at + seconds(1200)), CALL);
        simulation.start(later, 0, 100);
        simulation.takeResult(0);
        simulation.start(later, 100, later.size());
        assertThat(simulation.takeResult(0).waitedCalls()).isZero();
        assertThat(tuner.explain()).doesNotContain("silently", "backing off");
    }

    @Test
    void aServerThatStallsIsNotTakenForAPathThatDropsAndDoesNotGrowThePool() {
        SimulatedPath normal = path(NONE, NONE, 0);
        Simulation simulation = over(now -> now > seconds(100) && now < seconds(160) ? down(normal) : normal);

        simulation.play(Traces.poisson(220, 20, at -> 20));

        assertThat(tuner.explain()).doesNotContain("silently").contains("Pool size: 50");
    }

    @Test
    void oneStalledBurstOnAPathThatHasWorkedTeachesNothing() {
        SimulatedPath normal = path(NONE, NONE, 0);
        Simulation simulation = over(now -> now > seconds(499) && now < seconds(501) ? down(normal) : normal);

        var result = simulation.play(periodic(4, 50, 30));

        assertThat(result.handshakes()).isBetween(8L, 12L);
        assertThat(tuner.explain()).doesNotContain("silently");
    }

    @Test
    void aPathThatStartsToDropIsLearnedAtItsSecondBurst() {
        var result = over(now -> path(NONE, now < seconds(1000) ? NONE : 10, 0)).play(periodic(4, 55, 60));

        assertThat(result.deadConnections()).isBetween(5L, 8L);
    }

    @Property(tries = 150, seed = "20261225")
    void anyTrafficStaysWithinTheBudgetAndEndsInSilence(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 80) int width,
            @ForAll @IntRange(min = 1, max = 400) int longestGap,
            @ForAll @IntRange(min = 0, max = 70) int serverIdle,
            @ForAll @IntRange(min = 0, max = 5) int cap,
            @ForAll @IntRange(min = 0, max = 300) int perMinute) {
        tuner = new AutoTuner(new TunerLimits(perMinute, seconds(600)));
        Simulation simulation = over(now -> path(serverIdle, NONE, cap));
        var result = simulation.play(irregular(width, 0.1, longestGap, 12, seed));
        long end = simulation.time.now();

        long afterwards = 0;
        for (int minute = 1; minute <= 10; minute++) {
            simulation.time.advanceTo(end + seconds(60 * minute));
            long handshakes = simulation.takeResult(0).handshakes();
            assertThat(handshakes).isLessThanOrEqualTo(perMinute);
            afterwards += handshakes;
        }
        assertThat(result.handshakes() + afterwards).isLessThanOrEqualTo(result.calls() * 11);

        simulation.time.advanceTo(end + seconds(602));
        assertThat(open(simulation)).isZero();
        simulation.time.advanceTo(end + seconds(86_400));
        assertThat(simulation.time.step(Scheduler.NEVER)).as("timers left").isFalse();
        assertThat(simulation.takeResult(0).handshakes()).isZero();
    }

    @Test
    void explicitValuesWin() {
        Simulation simulation = new Simulation(Simulation.fixed(4, 1, seconds(5)), tuner, now -> path(60, NONE, 0));

        simulation.play(periodic(100, 20, 10));
        assertThat(simulation.pool.state().limit()).isEqualTo(4);
        simulation.time.advanceTo(simulation.time.now() + seconds(19.4));

        assertThat(open(simulation)).isEqualTo(1);
        assertThat(tuner.explain())
                .contains(
                        "4, as maxConcurrency says",
                        "1, as minIdleConnections says",
                        "5 s, as connectionMaxIdleTime says");
    }

    @Test
    void theExplanationKeepsNoMoreOpenThanMaxConcurrencyAllows() {
        PoolSettings usual = Simulation.DEFAULTS;
        PoolSettings four = new PoolSettings(
                new PoolSettings.Explicit(true, false, false), 4, 0, usual.maxIdle(), 0, seconds(10), 10_000);

        new Simulation(four, tuner, now -> path(NONE, NONE, 0)).play(periodic(100, 20, 10));

        assertThat(tuner.explain()).contains("4, as maxConcurrency says", "Connections kept open: 4.");
    }

    @Test
    void aWarmUpBeforeAnyCallIsKept() {
        Simulation simulation = over(now -> path(NONE, NONE, 0));
        simulation.time.advanceTo(seconds(5000));

        var warmed = simulation.pool.warmUp(8);
        simulation.time.advanceTo(seconds(5030));

        assertThat(warmed).isCompleted();
        assertThat(open(simulation)).isEqualTo(8);
    }

    @Test
    void theExplanationHasTheObservedNumbers() {
        over(now -> path(50, NONE, 0)).play(periodic(10, 90, 10));

        assertThat(tuner.explain())
                .contains(
                        "100 calls so far",
                        "about 22 ms",
                        "Bursts of 10 come every 90 s",
                        "Idle time: 45 s",
                        "after about 50 s",
                        "1200 a minute");
    }
}
