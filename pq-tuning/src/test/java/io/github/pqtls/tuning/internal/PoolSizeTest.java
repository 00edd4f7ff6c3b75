package io.github.pqtls.tuning.internal;

import static io.github.pqtls.tuning.internal.Rules.MILLISECOND;
import static io.github.pqtls.tuning.internal.Traces.NONE;
import static io.github.pqtls.tuning.internal.Traces.path;
import static io.github.pqtls.tuning.internal.Traces.seconds;
import static io.github.pqtls.tuning.internal.Traces.steady;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.internal.pool.Outcome;
import io.github.pqtls.internal.pool.PoolPolicy;
import io.github.pqtls.internal.pool.Strain;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The pool grows only while that buys throughput. */
class PoolSizeTest {
    private final RoughSimulation tuned = RoughSimulation.tuned(TunerLimits.DEFAULT, path(NONE, NONE, 0));

    private int size() {
        return tuned.pool.state().limit();
    }

    @Test
    void itSettlesAtWhatAThrottlingServerTakes() {
        tuned.throttlesAbove = 60;

        tuned.play(steady(200, 1200, 0.4));

        assertThat(tuned.failures()).isZero();
        assertThat(tuned.throttled).isBetween(1, 2);
        assertThat(size()).isBetween(58, 60);
        assertThat(tuned.tuner.explain()).contains("Only a guess: More than");
    }

    @Test
    void itProbesAThrottlingServerEverMoreRarely() {
        tuned.throttlesAbove = 60;

        tuned.play(steady(140, 140 * 600, 0.4));

        assertThat(tuned.failures()).isZero();
        assertThat(tuned.throttled).isLessThan(10);
    }

    @Test
    void aServerThatOnlyQueuesGetsOneStepAndThenTheConfiguredSize() {
        tuned.after(seconds(2), () -> {
            tuned.slowdown = 20;
            tuned.servesAtOnce = 20;
        });

        tuned.play(steady(200, 3000, 0.01));

        assertThat(tuned.mostInFlight).isLessThanOrEqualTo(63);
        assertThat(size()).isEqualTo(50);
        assertThat(tuned.tuner.explain())
                .contains("Confirmed: With more than 50 calls at once", "Connections kept open: 50.");
    }

    @Test
    void aStallWhileItTimesTheConfiguredSizeDoesNotMakeLargerOnesLookQuick() {
        for (int tenths = 1; tenths <= 20; tenths++) {
            RoughSimulation simulation = RoughSimulation.tuned(TunerLimits.DEFAULT, path(NONE, NONE, 0));
            simulation.servesAtOnce = 20;
            simulation.slowdown = 30;
            simulation.after(seconds(tenths / 10.0), () -> simulation.slowdown = 1);

            simulation.play(steady(300, 6000, 0.1));

            assertThat(simulation.mostInFlight).isLessThan(130);
        }
    }

    @Test
    void occasionalErrorsDoNotWearARaisedPoolDown() {
        PoolSize size = new PoolSize(50);
        for (int call = 1; call <= 50_000; call++) {
            boolean fails = call % 100 == 0 || (call > 10_000 && call < 10_020);
            size.onUse(
                    call * MILLISECOND,
                    200,
                    new PoolPolicy.Use(
                            Outcome.REUSABLE,
                            fails ? Strain.ERROR : Strain.NONE,
                            0,
                            0,
                            1,
                            20 * MILLISECOND,
                            true,
                            size.size()));
        }
        assertThat(size.size()).isEqualTo(200);
    }

    @Test
    void aRaisedPoolComesDownWhenTheServerStartsToQueueOrThrottle() {
        for (boolean throttles : List.of(false, true)) {
            RoughSimulation simulation = RoughSimulation.tuned(TunerLimits.DEFAULT, path(NONE, NONE, 0));
            Trace trace = steady(1000, 60_000, 0.12);
            simulation.start(trace, 0, 20_000);
            assertThat(simulation.pool.state().limit()).isGreaterThan(120);

            simulation.throttlesAbove = throttles ? 40 : Integer.MAX_VALUE;
            simulation.servesAtOnce = 40;
            simulation.start(trace, 20_000, trace.size());

            assertThat(simulation.pool.state().limit()).isEqualTo(50);
        }
    }

    @Test
    void aRampAgainstAServerWithRoomRaisesThePoolEvenAsCallsGetSlower() {
        RoughSimulation untuned = RoughSimulation.untuned(path(NONE, NONE, 0));
        for (RoughSimulation simulation : List.of(tuned, untuned)) {
            simulation.slowdown = 5;
            simulation.after(seconds(40), () -> simulation.slowdown = 8);
            simulation.play(Traces.poisson(60, 1000, at -> at * 1000 / 60));
        }

        assertThat(size()).isGreaterThan(176);
        assertThat(tuned.failures()).isZero();
        assertThat(untuned.failures()).isPositive();
        assertThat(tuned.tuner.explain()).contains("raised from 50").doesNotContain("Confirmed");
    }
}
