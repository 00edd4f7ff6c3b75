package io.github.pqtls;

import static io.github.pqtls.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.testkit.TestHandler;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.http.SdkHttpMethod;

class NetworkFaultTest {
    private static final TestHandler OK = e -> e.respond(200, Map.of(), new byte[0]);
    private static final TestCa CA = TestCa.create();

    private static TestEndpoint.Builder node(String address, int port) throws IOException {
        return TestEndpoint.builder()
                .ca(CA)
                .certificate(CA.issue(KeyType.EC_P256, "two.test", "moving.test"))
                .bindAddress(InetAddress.getByName(address))
                .port(port)
                .handler(OK);
    }

    private static Driver by(String name, TlsEngine engine, TestEndpoint node, Consumer<PqClientBuilder<?>> options) {
        return new Driver(
                Flavor.sync(engine),
                URI.create("https://" + name + ":" + node.port()),
                o -> options.accept(o.trustedCertificates(node.caFile())));
    }

    @ParameterizedTest
    @EnumSource
    void aSwallowedClientHelloTimesOutAndPointsAtItsSize(TlsEngine engine) throws Exception {
        // The engines' hellos differ in size, but one with an ML-KEM share is never under 1,216 bytes.
        try (TestEndpoint server =
                        TestEndpoint.builder().maxClientHelloSize(1216).start();
                Driver driver =
                        new Driver(Flavor.sync(engine), server, o -> o.tlsNegotiationTimeout(Duration.ofSeconds(1)));
                Driver small = new Driver(
                        Flavor.sync(engine), server, o -> o.cipherPreference(CipherPreference.classical()))) {
            small.kms(1);

            assertThatThrownBy(() -> driver.get("/"))
                    .isInstanceOf(SocketTimeoutException.class)
                    .hasMessageContainingAll("tlsNegotiationTimeout of 1 s", "pqtls probe")
                    .hasMessageFindingMatch("ClientHello was 1\\d{3} bytes");
            assertThat(server.counts().accepted()).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aHandshakeInSmallPiecesWorks(TlsEngine engine) throws Exception {
        try (TestEndpoint server = TestEndpoint.builder().splitWrites(37).start();
                Driver driver = new Driver(Flavor.sync(engine), server)) {
            driver.kms(1);

            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 1L));
        }
    }

    @ParameterizedTest
    @EnumSource
    void afterAResetOfAnIdleFlowTheRetryMeetsNoOtherStaleConnection(Flavor flavor) throws Exception {
        try (TestEndpoint server = TestEndpoint.builder()
                        .resetAfterIdle(Duration.ofMillis(1500))
                        .start();
                Driver driver = new Driver(flavor, server)) {
            driver.kms(1);
            driver.client.warmUp(server.uri(), 5).join();
            long before = driver.stats().requestsByGroup().get(NamedGroup.X25519_MLKEM768);
            // A handshake ends later on the server, and its flow is idle only from then.
            eventually(() -> assertThat(server.counts().handshakes()).isGreaterThanOrEqualTo(5));
            Thread.sleep(1700);

            driver.kms(1);

            assertThat(driver.stats().requestsByGroup()).containsEntry(NamedGroup.X25519_MLKEM768, before + 2);
            assertThat(server.counts().requests()).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aConnectionThatTheServerClosedIsNotLent(TlsEngine engine) throws Exception {
        try (TestEndpoint server = TestEndpoint.builder().handler(OK).start();
                Driver driver = new Driver(Flavor.sync(engine), server)) {
            for (Runnable hangUp : List.<Runnable>of(server::closeConnections, server::resetConnections)) {
                driver.get("/");
                hangUp.run();
                eventually(() -> assertThat(driver.stats().idleConnections()).isZero());
            }
            driver.get("/");
            assertThat(server.counts().used()).isEqualTo(3);
        }
    }

    @ParameterizedTest
    @EnumSource
    void silenceBeforeOrDuringAResponseIsAReadTimeoutThatFreesTheSlot(Flavor flavor) throws Exception {
        TestHandler handler = e -> {
            if (e.target().equals("/half")) {
                e.writeRaw("HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\nhalf".getBytes(UTF_8));
            }
            e.awaitDisconnect();
        };
        try (TestEndpoint server = TestEndpoint.builder().handler(handler).start();
                Driver driver =
                        new Driver(flavor, server, o -> o.maxConcurrency(1).readTimeout(Duration.ofMillis(300)))) {
            for (String path : List.of("/nothing", "/half")) {
                assertThatThrownBy(() -> driver.get(path))
                        .isInstanceOf(SocketTimeoutException.class)
                        .hasMessageContaining("readTimeout of 300 ms");
                assertThat(driver.stats().leasedConnections()).isZero();
            }
            eventually(() -> assertThat(server.counts().open()).isZero());
        }
    }

    @ParameterizedTest
    @EnumSource
    void oneDeadOrClassicalAddressOfTwoFailsNoCall(TlsEngine engine) throws Exception {
        try (TestEndpoint alive =
                node("127.0.0.3", 0).maxRequestsPerConnection(1).start()) {
            try (Driver driver = by("two.test", engine, alive, o -> {})) {
                for (int i = 0; i < 4; i++) {
                    driver.get("/");
                }
            }
            try (TestEndpoint classical =
                            node("127.0.0.2", alive.port()).groups("secp256r1").start();
                    Driver driver = by("two.test", engine, alive, o -> {})) {
                for (int i = 0; i < 4; i++) {
                    driver.get("/");
                }
                assertThat(classical.counts().accepted())
                        .as("tried once, then avoided")
                        .isEqualTo(1);
                assertThat(classical.counts().requests()).isZero();
            }
            assertThat(alive.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 8L));
        }
    }

    @ParameterizedTest
    @EnumSource
    void trafficFollowsANameThatMoves(TlsEngine engine) throws Exception {
        point("moving.test", "127.0.0.2");
        try (TestEndpoint old = node("127.0.0.2", 0).start();
                TestEndpoint next = node("127.0.0.3", old.port()).start();
                Driver driver = by("moving.test", engine, old, o -> o.connectionTimeToLive(Duration.ofMillis(500)))) {
            AtomicBoolean stop = new AtomicBoolean();
            var load = IntStream.range(0, 3)
                    .mapToObj(i -> Driver.onThread(() -> {
                        while (!stop.get()) {
                            driver.get("/");
                            Thread.sleep(5);
                        }
                        return true;
                    }))
                    .toList();
            eventually(() -> assertThat(old.counts().requests()).isGreaterThan(10));

            point("moving.test", "127.0.0.3");

            eventually(() -> assertThat(next.counts().requests()).isGreaterThan(10));
            eventually(() -> assertThat(old.counts().open()).isZero());
            stop.set(true);
            assertThat(load).allMatch(CompletableFuture::join);
        }
    }

    @ParameterizedTest
    @EnumSource
    void anUnknownNameAClosedPortAndAPlainPortEachHaveTheirReason(TlsEngine engine) throws Exception {
        try (ServerSocket plain = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
                Driver driver = new Driver(
                        Flavor.sync(engine), URI.create("https://localhost:" + plain.getLocalPort()), o -> {})) {
            var answered = Driver.onThread(() -> {
                try (Socket socket = plain.accept()) {
                    socket.getInputStream().read();
                    socket.getOutputStream().write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(UTF_8));
                    return socket.getInputStream().readAllBytes();
                }
            });

            assertThatThrownBy(() -> driver.get("/"))
                    .isInstanceOf(SSLHandshakeException.class)
                    .hasMessageContaining("not TLS");
            assertThat(new String(answered.join(), UTF_8)).doesNotContain("GET /");
            assertThatThrownBy(() ->
                            driver.send(driver.request(SdkHttpMethod.GET, "/").host("two.test"), null))
                    .isInstanceOf(ConnectException.class)
                    .hasMessageContainingAll("two.test", "refused");
            assertThatThrownBy(() ->
                            driver.send(driver.request(SdkHttpMethod.GET, "/").host("nowhere.test"), null))
                    .isInstanceOf(UnknownHostException.class)
                    .hasMessageContaining("nowhere.test");
        }
    }

    /** Replaces the hosts file in one step, since other tests are reading it. */
    private static void point(String name, String address) throws IOException {
        Path hosts = Path.of(System.getProperty("jdk.net.hosts.file"));
        List<String> lines = new ArrayList<>(Files.readAllLines(hosts));
        lines.removeIf(line -> line.endsWith(" " + name));
        lines.add(address + " " + name);
        Files.move(Files.write(hosts.resolveSibling("hosts.next"), lines), hosts, StandardCopyOption.ATOMIC_MOVE);
    }
}
