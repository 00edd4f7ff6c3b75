package io.github.pqtls.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.bouncycastle.tls.ContentType;
import org.bouncycastle.tls.NamedGroup;
import org.bouncycastle.tls.TlsClientProtocol;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PathTest {
    private static final Duration SHORT = Duration.ofMillis(50);
    /** Long enough for a handshake on a loaded machine. */
    private static final Duration IDLE = Duration.ofSeconds(1);

    @ParameterizedTest
    @ValueSource(ints = {NamedGroup.X25519MLKEM768, NamedGroup.SecP256r1MLKEM768})
    void aNewConnectionCostsTwoRoundTripsAndARequestOne(int group) throws Exception {
        try (TestEndpoint endpoint = TestEndpoint.builder()
                .roundTripTime(SHORT)
                .serviceTime(SHORT)
                .maxRequestsPerConnection(2)
                .start()) {
            long start = System.nanoTime();
            try (Wire wire = Wire.bouncyCastle(endpoint, new BcClient(endpoint.ca(), group))) {
                assertThat(since(start)).isGreaterThanOrEqualTo(SHORT.multipliedBy(2));
                assertThat(wire.call().headers()).doesNotContainKey("Connection");
                start = System.nanoTime();
                assertThat(wire.call().headers()).containsEntry("Connection", "close");
                assertThat(since(start)).isGreaterThanOrEqualTo(SHORT.multipliedBy(2));
                assertThat(wire.in.read()).isEqualTo(-1);
            }
        }
    }

    @Test
    void aRequestOnItsWayCountsEvenIfTheClientLeaves() throws Exception {
        try (TestEndpoint endpoint = TestEndpoint.builder().roundTripTime(SHORT).start()) {
            try (Wire wire = Wire.bouncyCastle(endpoint, new BcClient(endpoint.ca(), NamedGroup.x25519))) {
                wire.send(Wire.randomRequest());
            }
            Wire.await(() -> endpoint.counts().requests() == 1);
            assertThat(endpoint.connections()).singleElement().matches(connection -> connection.requests() == 1);
        }
    }

    @Test
    void closesIdleConnectionsUsedOrNotButNoBusyOne() throws Exception {
        TestHandler slow = exchange -> {
            Thread.sleep(IDLE.plus(SHORT).toMillis());
            exchange.serveAws();
        };
        try (TestEndpoint endpoint =
                        TestEndpoint.builder().idleTimeout(IDLE).handler(slow).start();
                Socket mute = Wire.tcp(endpoint);
                Wire unused = Wire.jdk(endpoint);
                Wire used = Wire.jdk(endpoint)) {
            used.call();
            assertThat(mute.getInputStream().read()).isEqualTo(-1);
            assertThat(unused.in.read()).isEqualTo(-1);
            assertThat(used.in.read()).isEqualTo(-1);
        }
    }

    @Test
    void anIdleFlowIsSwallowedOrReset() throws Exception {
        try (TestEndpoint dropping =
                        TestEndpoint.builder().silentDropAfterIdle(IDLE).start();
                TestEndpoint resetting =
                        TestEndpoint.builder().resetAfterIdle(IDLE).start();
                Wire dropped = called(dropping);
                Wire reset = called(resetting)) {
            Thread.sleep(IDLE.plus(SHORT).toMillis());
            assertThat(resetting.counts().open()).isEqualTo(1);
            assertThatThrownBy(reset::call).hasMessageContaining("reset");
            dropped.socket.setSoTimeout(200);
            assertThatThrownBy(dropped::call).isInstanceOf(SocketTimeoutException.class);
            assertThat(dropping.counts().open()).isEqualTo(1);
            assertThat(dropping.counts().requests()).isEqualTo(1);
            assertThat(resetting.counts().requests()).isEqualTo(1);
        }
    }

    @Test
    void swallowsOnlyAClientHelloOverTheLimit() throws Exception {
        TestCa ca = TestCa.create();
        byte[] hello = hello(ca);
        try (TestEndpoint fits =
                        TestEndpoint.builder().maxClientHelloSize(hello.length).start();
                TestEndpoint swallows = TestEndpoint.builder()
                        .maxClientHelloSize(hello.length - 1)
                        .start();
                Socket answered = Wire.tcp(fits);
                Socket ignored = Wire.tcp(swallows)) {
            ignored.getOutputStream().write(hello);
            answered.getOutputStream().write(hello);
            assertThat(answered.getInputStream().read()).isEqualTo(ContentType.handshake);
            ignored.setSoTimeout(200);
            assertThatThrownBy(ignored.getInputStream()::read).isInstanceOf(SocketTimeoutException.class);
            assertThat(fits.counts().bytesIn()).isEqualTo(hello.length);
            assertThat(swallows.counts().bytesIn()).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 4588", "7, 4587", "500, 4588"})
    void aSplitHandshakeCompletes(int size, int group) throws Exception {
        try (TestEndpoint endpoint = TestEndpoint.builder().splitWrites(size).start();
                Wire wire = Wire.bouncyCastle(endpoint, new BcClient(endpoint.ca(), group))) {
            assertThat(wire.call().body()).contains("Plaintext");
        }
    }

    static byte[] hello(TestCa ca) throws IOException {
        TlsClientProtocol protocol = new TlsClientProtocol();
        protocol.connect(new BcClient(ca, NamedGroup.X25519MLKEM768));
        byte[] hello = new byte[protocol.getAvailableOutputBytes()];
        protocol.readOutput(hello, 0, hello.length);
        return hello;
    }

    private static Wire called(TestEndpoint endpoint) throws Exception {
        Wire wire = Wire.jdk(endpoint);
        wire.call();
        return wire;
    }

    private static Duration since(long start) {
        return Duration.ofNanos(System.nanoTime() - start);
    }
}
