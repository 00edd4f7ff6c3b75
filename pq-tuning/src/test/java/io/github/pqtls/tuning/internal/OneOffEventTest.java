package io.github.pqtls.tuning.internal;

import static io.github.pqtls.tuning.internal.Traces.NONE;
import static io.github.pqtls.tuning.internal.Traces.path;
import static io.github.pqtls.tuning.internal.Traces.periodic;
import static io.github.pqtls.tuning.internal.Traces.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.internal.pool.PoolPlan;
import org.junit.jupiter.api.Test;

/** An event that happens once teaches the tuner nothing, and costs no more handshakes than it costs without a tuner. */
class OneOffEventTest {
    private static RoughSimulation tuned() {
        return RoughSimulation.tuned(TunerLimits.DEFAULT, path(NONE, NONE, 0));
    }

    private static long handshakesFrom(int call, Trace trace, RoughSimulation simulation) {
        simulation.start(trace, 0, call);
        simulation.time.advanceTo(trace.start(call) - 1);
        simulation.takeResult(0);
        simulation.start(trace, call, trace.size());
        return simulation.takeResult(0).handshakes();
    }

    @Test
    void oneResponseThatOutlastsItsTimeoutAfterAPause() {
        RoughSimulation simulation = tuned();
        simulation.after(seconds(1), simulation::stall);

        assertThat(handshakesFrom(2, periodic(1, 1.5, 82), simulation)).isZero();
        assertThat(simulation.tuner.explain()).contains("Idle time: 60 s").doesNotContain("Confirmed");
    }

    @Test
    void aStallThatOutlastsSeveralCallsWhichAreNotRetried() {
        RoughSimulation simulation = tuned();
        simulation.mostAttempts = 1;
        for (int call = 1; call <= 3; call++) {
            simulation.after(seconds(1.5 * call - 0.1), simulation::stall);
        }

        assertThat(handshakesFrom(5, periodic(1, 1.5, 85), simulation)).isZero();
        assertThat(simulation.tuner.explain()).contains("Idle time: 60 s").doesNotContain("Confirmed");
    }

    @Test
    void aDrainOfSeveralSecondsUnderSteadyTraffic() {
        RoughSimulation simulation = tuned();
        simulation.after(seconds(4), () -> simulation.drain(seconds(5)));

        simulation.play(periodic(1, 0.01, 850));

        assertThat(simulation.tuner.explain()).contains("Only a guess").doesNotContain("Confirmed");
    }

    @Test
    void oneRestart() {
        RoughSimulation simulation = tuned();
        simulation.after(seconds(2.2), () -> simulation.restart(0));

        assertThat(handshakesFrom(30, periodic(10, 1, 11), simulation)).isZero();
        assertThat(simulation.tuner.explain()).contains("Idle time: 60 s").doesNotContain("Confirmed", "guess");
    }

    @Test
    void aDrainIsNamedAsAGuessUntilAConnectionOutlastsIt() {
        RoughSimulation simulation = tuned();
        simulation.after(seconds(4), () -> simulation.drain(seconds(0.5)));
        Trace trace = periodic(10, 1, 20);

        simulation.start(trace, 0, 60);
        assertThat(simulation.tuner.explain())
                .contains("Only a guess: A connection ended at its request number 5")
                .doesNotContain("Confirmed");

        simulation.start(trace, 60, trace.size());
        assertThat(simulation.tuner.explain()).doesNotContain("guess", "Confirmed");
    }

    @Test
    void aProcessThatIsStoppedAndContinuedAgainAndAgain() {
        RoughSimulation simulation = RoughSimulation.tuned(TunerLimits.DEFAULT, path(70, NONE, 0));
        for (int call = 0; call < 10; call++) {
            simulation.after(seconds(100 * call + 1), () -> simulation.time.freeze(seconds(95)));
        }

        simulation.play(periodic(4, 100, 10));

        assertThat(simulation.tuner.explain()).doesNotContain("guess", "Confirmed");
    }

    @Test
    void aCapWithoutAWordIsLearnedFromLaterConnectionsAndThePoolClosesThemFirst() {
        ConnectionLimits limits = new ConnectionLimits();
        limits.onClosedByPeer(100, 0, 1, 25);
        limits.onClosedByPeer(101, 0, 1, 25);
        assertThat(limits.closeAfterRequests(101)).isEqualTo(PoolPlan.UNLIMITED);

        limits.onClosedByPeer(200, 100, 1, 25);

        assertThat(limits.closeAfterRequests(200)).isEqualTo(25);
        assertThat(limits.renewAfterRequests(100, 20)).isEqualTo(20);
        assertThat(limits.closeAfterRequests(Rules.MINUTE)).as("on trial").isEqualTo(PoolPlan.UNLIMITED);
    }
}
