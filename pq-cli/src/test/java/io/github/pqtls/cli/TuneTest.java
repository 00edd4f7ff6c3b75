package io.github.pqtls.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.tuning.PqTuning;
import io.github.pqtls.tuning.TuningPlan;
import io.github.pqtls.tuning.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TuneTest {
    @TempDir
    Path folder;

    @Test
    void burstsBeyondTheServersIdleLimitGetMinIdleConnections() {
        Run run = Run.of("tune", "--burst", "10", "--every", "3s", "--server-idle", "PT2S", "--rtt", "20ms");
        TuningPlan plan = PqTuning.plan(Workload.builder()
                .bursts(10, Duration.ofSeconds(3))
                .serverIdleLimit(Duration.ofSeconds(2))
                .roundTripTime(Duration.ofMillis(20))
                .build());

        assertThat(run.exit()).isZero();
        assertThat(run.out())
                .contains(
                        ".maxConcurrency(" + plan.maxConcurrency() + ")",
                        ".minIdleConnections(10)",
                        "AwsCrtAsyncHttpClient.builder()")
                .contains(".connectionMaxIdleTime(Duration.ofMillis("
                        + plan.connectionMaxIdleTime().toMillis() + "));")
                .containsPattern("pq-tls, these settings +" + plan.predicted().handshakes() + " +"
                        + plan.predicted().waitedCalls() + " ");
    }

    @Test
    void aRateMayNameItsUnit() {
        assertThat(Run.of("tune", "--rate", "6/min").out())
                .contains("Settings")
                .isEqualTo(Run.of("tune", "--rate", "0.1").out());
    }

    @Test
    void aTracesDurationsDecideItsConcurrencyUnlessACallTimeIsGiven() throws IOException {
        String file = Files.writeString(folder.resolve("t.csv"), "offset_ms,duration_ms\n0,500\n100,500\n200,500\n")
                .toString();

        assertThat(Run.of("tune", "--trace", file).out()).contains("Read 3 calls over 200 ms", "up to 3 calls");
        assertThat(Run.of("tune", "--trace", file, "--call-time", "150ms").out())
                .contains("up to 2 calls");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --rtt 2ms | exactly one way
            --rate 5 --burst 2 --every 1s | exactly one way
            --burst 2 | go together
            --rate 1,000 | is not a rate
            --rate 0 | must be from
            --rate 5 --nat-idle 350 | a number and a unit
            --rate 5 --time-unit s | --trace only
            --trace missing.csv | missing.csv does not exist
            """)
    void badInputIsNamed(String arguments, String message) {
        Run run = Run.of(("tune " + arguments).split(" ", -1));

        assertThat(run.exit()).isEqualTo(64);
        assertThat(run.err()).contains(message);
    }
}
