package io.github.pqtls.bench.quic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.bench.server.Endpoint;
import io.github.pqtls.bench.server.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class QuicSuiteTest {
    private static final Duration DEADLINE = Duration.ofSeconds(30);
    private static final NamedGroup HYBRID = NamedGroup.X25519_MLKEM768;

    @AutoClose
    private final Endpoint endpoint = new Http3Endpoint(Lane.spec(HYBRID));

    @Test
    void aLaneFailsIfTheServerCountedOtherCallsOrAnotherGroup() {
        try (Http3Caller caller = new Http3Caller(endpoint.address(), HYBRID, false)) {
            Lane lane = new Lane(Stack.QUIC_HYBRID, endpoint, () -> caller.call(DEADLINE));
            lane.call();
            lane.call();
            lane.confirm();

            caller.call(DEADLINE);
            assertThatThrownBy(lane::confirm).hasMessageContaining("claims 2 new connections");
            assertThatThrownBy(new Lane(Stack.QUIC_CLASSICAL, endpoint, () -> 0)::confirm)
                    .hasMessageContaining("claims only x25519");
        }
    }

    @Test
    void aLaneFailsIfItResumed() {
        try (Http3Caller caller = new Http3Caller(endpoint.address(), HYBRID, true)) {
            Lane lane = new Lane(Stack.QUIC_HYBRID, endpoint, () -> caller.call(DEADLINE));
            // A ticket may arrive after the response.
            for (int i = 0; i < 20 && endpoint.counts().resumed() == 0; i++) {
                lane.call();
            }

            assertThatThrownBy(lane::confirm).hasMessageContaining("claims full handshakes");
        }
    }

    @Test
    void theEndpointSpeaksNoOtherGroup() {
        try (Http3Caller caller = new Http3Caller(endpoint.address(), NamedGroup.X25519, false)) {
            assertThatThrownBy(() -> caller.call(DEADLINE)).hasMessageContaining("failed before its deadline");
        }
        assertThat(endpoint.counts().accepted()).isPositive();
        assertThat(endpoint.counts().requests()).isZero();
    }

    @Test
    void withoutTheToolsASmokeRunReportsLoopbackAndWhatWasLeftOut(@TempDir Path folder) throws IOException {
        String classPath = System.getProperty("java.class.path");
        ProcessBuilder bench = Jvm.command(
                List.of(),
                List.of("-Dpqtls.bench.quicClassPath=" + classPath),
                classPath,
                "io.github.pqtls.bench.Main",
                "--smoke",
                "--only",
                "quic",
                "--out",
                folder.toString());
        bench.environment().put("PATH", folder.toString());
        bench.environment().put("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1");

        Jvm.output(bench, "the smoke run");

        assertThat(Files.readString(folder.resolve("report.md")))
                .contains(
                        "| QUIC | X25519MLKEM768 |", "| TCP | x25519 |", "on Netty 4.2.", "delay and loss was left out")
                .doesNotContain("RTT ms");
    }
}
