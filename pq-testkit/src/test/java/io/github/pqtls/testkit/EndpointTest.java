package io.github.pqtls.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.net.Socket;
import java.time.Duration;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EndpointTest {
    @RegisterExtension
    final TestEndpointExtension configured = TestEndpointExtension.with(builder -> builder.groups("secp384r1"));

    private static TestEndpoint injected;

    @AfterAll
    static void theExtensionClosedItsEndpoint() {
        if (injected != null) {
            assertThat(injected.caFile()).doesNotExist();
        }
    }

    @Test
    void countsAreExactSnapshotsAndResetKeepsTheOpenCount(TestEndpoint endpoint) throws Exception {
        injected = endpoint;
        try (Wire busy = Wire.jdk(endpoint);
                Wire idle = Wire.jdk(endpoint);
                Socket mute = Wire.tcp(endpoint)) {
            busy.call();
            busy.call();
            Wire.await(
                    () -> endpoint.counts().accepted() == 3 && endpoint.counts().handshakes() == 2);
            EndpointCounts before = endpoint.counts();
            assertThat(endpoint.connections())
                    .extracting(ServerConnection::requests)
                    .containsExactlyInAnyOrder(2L, 0L);
            assertThat(endpoint.connections()).allMatch(ServerConnection::open);
            endpoint.reset();
            assertThat(before.requestsByGroup()).containsExactly(entry("secp384r1", 2L));
            assertThat(before.toString())
                    .contains("requests=2,", "accepted=3, open=3, handshakes=2, used=1, resumed=0");
            assertThat(before.bytesOut())
                    .isGreaterThan(2L * endpoint.ca().certificate().getEncoded().length);
            assertThat(endpoint.counts().toString())
                    .contains("requests=0, requestsByGroup={}, accepted=0, open=3, handshakes=0, used=0");
            assertThat(endpoint.connections()).isEmpty();
        }
        Wire.await(() -> endpoint.counts().open() == 0);
    }

    @ParameterizedTest
    @CsvSource({"4588, 0", "4587, 0", "4588, 20"})
    void closesOrResetsEveryConnection(int group, int roundTripMillis) throws Exception {
        try (TestEndpoint endpoint = TestEndpoint.builder()
                .roundTripTime(Duration.ofMillis(roundTripMillis))
                .start()) {
            // BouncyCastle throws on an end of stream that has no close_notify.
            try (Wire wire = Wire.bouncyCastle(endpoint, new BcClient(endpoint.ca(), group))) {
                wire.call();
                endpoint.closeConnections();
                assertThat(endpoint.counts().open()).isZero();
                assertThat(wire.in.read()).isEqualTo(-1);
            }
            try (Wire wire = Wire.bouncyCastle(endpoint, new BcClient(endpoint.ca(), group))) {
                wire.call();
                endpoint.resetConnections();
                assertThat(endpoint.counts().open()).isZero();
                assertThatThrownBy(wire.in::read).hasMessageContaining("reset");
            }
            assertThat(endpoint.connections()).hasSize(2).noneMatch(ServerConnection::open);
        }
    }

    @Test
    void restartsOnItsPortAndLeavesNoThreads() throws Exception {
        TestEndpoint first = TestEndpoint.builder()
                .handler(TestExchange::serveAws)
                .serviceTime(Duration.ofMillis(1))
                .start();
        TestEndpoint.Builder again = TestEndpoint.builder().port(first.port()).ca(first.ca());
        try (first;
                Wire wire = Wire.jdk(first)) {
            wire.call();
            assertThat(threads()).isNotEmpty().allMatch(Thread::isDaemon);
            assertThatThrownBy(again::start).hasMessageContaining("Cannot listen on 127.0.0.1:" + first.port());
            first.close();
            assertThat(first.counts().open()).isZero();
            assertThat(first.caFile()).doesNotExist();
        }
        try (TestEndpoint second = again.start();
                Wire wire = Wire.jdk(second, Wire.context(first.ca()))) {
            wire.call();
            assertThat(second.uri()).isEqualTo(first.uri());
        }
        Wire.await(() -> threads().isEmpty());
    }

    @Test
    void theServicesRefuseWhatTheyCannotServe(TestEndpoint endpoint) throws Exception {
        try (Wire wire = Wire.jdk(endpoint)) {
            assertThat(wire.get("/").body()).contains("UnknownOperationException", "KMS, ACM, Secrets Manager and STS");
            assertThat(wire.send(Wire.awsRequest("TrentService.Encrypt", "{"))
                            .response()
                            .body())
                    .contains("SerializationException");
            assertThat(wire.send(Wire.awsRequest("TrentService.Encrypt", " ".repeat(5 << 20)))
                            .response()
                            .status())
                    .isEqualTo(413);
            wire.call();
        }
    }

    @Test
    void invalidOptionsNameTheCause() {
        TestCertificate mlDsa = TestCa.create().issue(KeyType.ML_DSA_65, "localhost");
        Duration second = Duration.ofSeconds(1);
        assertRejected(
                "X25519MLKEM768, SecP256r1MLKEM768",
                () -> TestEndpoint.builder().groups("kyber"));
        assertRejected("at least one", () -> TestEndpoint.builder().groups());
        assertRejected(
                "classicalEvery must be at least 1",
                () -> TestEndpoint.builder().classicalEvery(0));
        assertRejected(
                "idleTimeout must be positive", () -> TestEndpoint.builder().idleTimeout(Duration.ZERO));
        assertRejected(
                "roundTripTime must be from zero", () -> TestEndpoint.builder().roundTripTime(second.negated()));
        assertRejected("port must be", () -> TestEndpoint.builder().port(65_536));
        assertRejected(
                "TLS 1.2 needs",
                () -> TestEndpoint.builder().tls12Only().groups("MLKEM1024").start());
        assertRejected(
                "ML-DSA",
                () -> TestEndpoint.builder().tls12Only().certificate(mlDsa).start());
        assertRejected(
                "set only one",
                () -> TestEndpoint.builder()
                        .silentDropAfterIdle(second)
                        .resetAfterIdle(second)
                        .start());
    }

    private static void assertRejected(String reason, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(IllegalArgumentException.class).hasMessageContaining(reason);
    }

    private static List<Thread> threads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("pq-testkit"))
                .toList();
    }
}
