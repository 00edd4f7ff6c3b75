package io.github.pqtls.tuning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.pqtls.PqHttpClient;
import io.github.pqtls.testkit.TestEndpoint;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.http.crt.AwsCrtAsyncHttpClient;
import software.amazon.awssdk.http.crt.AwsCrtHttpClient;

class PlannerTest {
    private static Workload.Builder bursts(int calls, int periodSeconds) {
        return Workload.builder().bursts(calls, Duration.ofSeconds(periodSeconds));
    }

    @Test
    void frequentBurstsNeedOnlyAPoolOfTheirWidth() {
        TuningPlan plan = PqTuning.plan(bursts(10, 5).build());

        assertThat(plan.maxConcurrency()).isEqualTo(13);
        assertThat(plan.minIdleConnections()).isZero();
        assertThat(plan.connectionMaxIdleTime()).hasSeconds(60);
        assertThat(plan.predicted().calls()).isEqualTo(7200);
        assertThat(plan.predicted().handshakes()).isEqualTo(10);
        assertThat(plan.reasons()).hasSize(3).first().asString().contains("up to 10 calls run at once");
    }

    @Test
    void aLongerIdleTimeBridgesGapsThatTheDefaultDoesNot() {
        TuningPlan plan = PqTuning.plan(
                bursts(10, 120).natIdleLimit(Duration.ofSeconds(350)).build());

        assertThat(plan.connectionMaxIdleTime()).hasSeconds(150);
        assertThat(plan.predictedOnStockClient().handshakes()).isEqualTo(10);
        assertThat(plan.predictedWithDefaults().handshakes()).isEqualTo(300);
    }

    @Test
    void minIdleBridgesWhatNoIdleTimeCan() {
        TuningPlan plan = PqTuning.plan(
                bursts(10, 90).serverIdleLimit(Duration.ofSeconds(60)).build());

        assertThat(plan.connectionMaxIdleTime()).hasSeconds(54);
        assertThat(plan.minIdleConnections()).isEqualTo(10);
        assertThat(plan.predicted().waitedCalls()).isEqualTo(10);
        assertThat(plan.predictedOnStockClient().waitedCalls()).isEqualTo(400);
    }

    @Test
    void minIdleThatCostsTooMuchIsLeftToTheTuner() {
        TuningPlan plan = PqTuning.plan(
                bursts(10, 600).serverIdleLimit(Duration.ofSeconds(5)).build());

        assertThat(plan.minIdleConnections()).isZero();
        assertThat(plan.reasons()).last().asString().contains("over the budget");
        assertThat(plan.predictedWithTuner().waitedCalls()).isEqualTo(30);
    }

    @Test
    void theIdleTimeStaysUnderANat() {
        TuningPlan plan =
                PqTuning.plan(bursts(4, 55).natIdleLimit(Duration.ofSeconds(10)).build());

        assertThat(plan.connectionMaxIdleTime()).hasSeconds(9);
        assertThat(plan.predicted().deadConnections()).isZero();
        assertThat(plan.predictedWithDefaults().deadConnections()).isGreaterThan(100);
    }

    @Test
    void aTraceMayBeInAnyOrderAndFromAnyOrigin() {
        Duration epoch = Duration.ofDays(20_000);
        List<Duration> starts =
                Stream.of(9000, 0, 500, 100).map(epoch::plusMillis).toList();
        List<Duration> durations =
                Stream.of(10, 600, 10, 450).map(Duration::ofMillis).toList();

        TuningPlan plan =
                PqTuning.plan(Workload.builder().trace(starts, durations).build());

        assertThat(plan.reasons().get(0)).contains("up to 3 calls");
        assertThat(plan.predicted().span()).hasSeconds(9);
        assertThat(plan.predicted().handshakes()).isEqualTo(3);
    }

    @Test
    void badWorkloadsAreRejected() {
        Map.of(
                        "exactly one of", Workload.builder(),
                        "exactly one", bursts(1, 1).steady(1),
                        "rate is NaN", Workload.builder().steady(Double.NaN),
                        "A burst has 0 calls", bursts(0, 1),
                        "period is zero", bursts(1, 0),
                        "has 0 calls. It must have from 1 to 1,000,000",
                                Workload.builder().trace(List.of()),
                        "1 starts but 0 durations", Workload.builder().trace(List.of(Duration.ZERO), List.of()),
                        "200 ms or more", bursts(1, 1).natIdleLimit(Duration.ZERO),
                        "serverMaxRequests is 0", bursts(1, 1).serverMaxRequests(0))
                .forEach((message, builder) -> assertThatIllegalArgumentException()
                        .isThrownBy(builder::build)
                        .withMessageContaining(message));
    }

    @Test
    void aPlanAppliesToOurClientAndToBothStockOnes() throws Exception {
        TuningPlan plan = PqTuning.plan(
                bursts(4, 90).serverIdleLimit(Duration.ofSeconds(60)).build());
        try (TestEndpoint server = TestEndpoint.start();
                PqHttpClient client = plan.applyTo(PqHttpClient.builder())
                        .trustedCertificates(server.caFile())
                        .build()) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> client.warmUp(server.uri(), 6).join())
                    .withMessageContaining("0 to 5");
        }
        for (Class<?> stock : List.of(AwsCrtHttpClient.Builder.class, AwsCrtAsyncHttpClient.Builder.class)) {
            // The stock builders have no getters.
            Map<String, Object> set = new HashMap<>();
            Object recorder = Proxy.newProxyInstance(
                    stock.getClassLoader(), new Class<?>[] {stock}, (self, method, arguments) -> {
                        set.put(method.getName(), arguments[0]);
                        return self;
                    });
            if (recorder instanceof AwsCrtHttpClient.Builder sync) {
                StockCrtSettings.apply(plan, sync);
            } else {
                StockCrtSettings.apply(plan, (AwsCrtAsyncHttpClient.Builder) recorder);
            }
            assertThat(set).isEqualTo(Map.of("maxConcurrency", 5, "connectionMaxIdleTime", Duration.ofSeconds(54)));
        }
    }
}
