package io.github.pqtls.jsse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.PqEvidence;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.restore.Restores;
import io.github.pqtls.micrometer.PqMeterBinder;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.ServerConnection;
import io.github.pqtls.testkit.TestEndpoint;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.security.KeyManagementException;
import java.security.Provider;
import java.security.Security;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

class ContextTest {
    private static TestEndpoint.Builder endpoint() {
        return TestEndpoint.builder().certificate(Server.CERTIFICATE);
    }

    @Test
    void theseTestsRunWithNoAwsJarAndNothingIsRegistered() throws Exception {
        SSLContext before = SSLContext.getDefault();
        try (TestEndpoint server = endpoint().start()) {
            PqSslContext tls =
                    PqSslContext.builder().trustedCertificates(server.caFile()).build();
            Sockets.get(tls, "localhost", server.port());
            assertThat(tls.engine()).isEqualTo(TlsEngine.BORINGSSL);
        }

        assertThat(System.getProperty("java.class.path"))
                .contains("netty-handler")
                .doesNotContain("amazon", "aws-crt", "pq-aws");
        assertThat(Security.getProviders()).extracting(Provider::getName).doesNotContain("PqTls", "BC", "BCJSSE");
        assertThat(SSLContext.getDefault()).isSameAs(before);
    }

    @Test
    void anEndpointIsCalledHttpsOnlyIfItsClientSaidThatItSpeaksHttp() throws Exception {
        try (TestEndpoint server = endpoint()
                        .certificate(Server.CA.issue(KeyType.EC_P256, "alpn.test"))
                        .start();
                SSLSocket socket =
                        Sockets.open(Server.client(TlsEngine.BORINGSSL).build(), "alpn.test", server.port())) {
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setApplicationProtocols(new String[] {"http/1.1"});
            socket.setSSLParameters(parameters);
            socket.startHandshake();

            assertThat(PqEvidence.snapshot().endpoints())
                    .map(PqEvidence.Endpoint::endpoint)
                    .filteredOn(name -> name.contains("alpn.test"))
                    .containsExactly("https://alpn.test:" + server.port());
        }
    }

    @Test
    void theEvidenceAndTheMetersCountConnectionsThatSentDataAndRefusals() throws Exception {
        PqSslContext tls = Server.client(TlsEngine.BORINGSSL).build();
        // A name of its own, because the evidence is the whole JVM's and ports are used again.
        try (TestEndpoint server = endpoint()
                .certificate(Server.CA.issue(KeyType.EC_P256, "evidence.test"))
                .classicalEvery(3)
                .start()) {
            Sockets.get(tls, "evidence.test", server.port());
            try (SSLSocket silent = Sockets.open(tls, "evidence.test", server.port())) {
                silent.startHandshake();
            }
            assertThatThrownBy(() -> Sockets.get(tls, "evidence.test", server.port()))
                    .hasMessageStartingWith("Refused");

            PqEvidence evidence = PqEvidence.snapshot();
            assertThat(evidence.endpoints())
                    .filteredOn(it -> it.endpoint().equals("evidence.test:" + server.port()))
                    .singleElement()
                    .satisfies(it -> {
                        assertThat(it.traffic())
                                .extracting(
                                        PqEvidence.Traffic::group,
                                        PqEvidence.Traffic::handshakes,
                                        PqEvidence.Traffic::requests)
                                .containsExactly(tuple(
                                        NamedGroup.X25519_MLKEM768,
                                        2L,
                                        server.counts().used()));
                        assertThat(it.refusals()).isOne();
                        assertThat(it.preferences())
                                .containsExactly(
                                        CipherPreference.requirePostQuantum().toString());
                    });
            assertThat(evidence.toJson().replaceAll("\\s", "")).contains("\"otherClientsWatched\":true");
            SimpleMeterRegistry registry = new SimpleMeterRegistry();
            new PqMeterBinder().bindTo(registry);
            assertThat(registry.getMeters())
                    .flatMap(meter -> List.of(meter.measure().iterator().next().getValue()))
                    .doesNotContain(Double.NaN)
                    .anyMatch(value -> (double) value > 0);
        }
    }

    static Stream<TlsEngine> resuming() {
        return Stream.concat(
                Stream.of((TlsEngine) null), Server.engines().stream().filter(TlsEngine.JDK::equals));
    }

    @ParameterizedTest
    @MethodSource("resuming")
    void sessionsAreResumedUntilInvalidatedAndNeverAcrossContextsOrHosts(TlsEngine engine) throws Exception {
        try (TestEndpoint server = endpoint().start()) {
            PqSslContext tls = Server.client(engine).build();
            Sockets.get(tls, "localhost", server.port());
            SSLSession resumed = Sockets.get(tls, "localhost", server.port());
            assertThat(resumed.getPeerCertificates()[0]).isEqualTo(Server.CERTIFICATE.certificate());
            Sockets.get(tls, "vault.test", server.port());
            Sockets.get(Server.client(engine).build(), "localhost", server.port());
            resumed.invalidate();
            Sockets.get(tls, "localhost", server.port());
            PqSslContext off = Server.client(engine).sessionResumption(false).build();
            Sockets.get(off, "localhost", server.port());
            Sockets.get(off, "localhost", server.port());

            assertThat(server.connections())
                    .allMatch(ServerConnection::postQuantum)
                    .extracting(ServerConnection::resumed)
                    .containsExactly(false, true, false, false, false, false, false);
        }
    }

    @Test
    void afterARestoreNoTicketIsUsed() throws Exception {
        try (TestEndpoint server = endpoint().start()) {
            PqSslContext tls = Server.client(null).build();
            Sockets.get(tls, "localhost", server.port());
            Method restore = Restores.class.getDeclaredMethod("afterRestore");
            restore.setAccessible(true);
            restore.invoke(null);
            Sockets.get(tls, "localhost", server.port());

            assertThat(server.connections())
                    .extracting(ServerConnection::resumed)
                    .containsExactly(false, false);
        }
    }

    @Test
    void theNextConnectionTriesTheOtherEngineUnlessOneIsNamed() throws Exception {
        try (TestEndpoint server = endpoint().groups("SecP256r1MLKEM768").start()) {
            PqSslContext named = Server.client(TlsEngine.BORINGSSL).build();
            for (int i = 0; i < 2; i++) {
                assertThatThrownBy(() -> Sockets.get(named, "localhost", server.port()))
                        .hasMessageContaining("another engine may have");
            }
            PqSslContext automatic = Server.client(null).build();
            assertThatThrownBy(() -> Sockets.get(automatic, "localhost", server.port()))
                    .hasMessageContaining("will try BOUNCY_CASTLE");
            Sockets.get(automatic, "localhost", server.port());

            assertThat(server.counts().requestsByGroup()).isEqualTo(Map.of("SecP256r1MLKEM768", 1L));
        }
    }

    @Test
    void aHandshakeThatTheClientCancelsDoesNotChangeTheEngine() throws Exception {
        try (TestEndpoint server = endpoint().start()) {
            Socket below = new Socket(InetAddress.getLoopbackAddress(), server.port());
            List<TlsEngine> engines = new ArrayList<>();
            PqSslContext tls = Server.client(null)
                    .trustManagers(new WatchingTrustManager(
                            unused -> assertThatCode(below::close).doesNotThrowAnyException()))
                    .handshakeListener(handshake -> engines.add(handshake.engine()))
                    .build();
            SSLSocket cancelled = (SSLSocket)
                    tls.sslContext().getSocketFactory().createSocket(below, "localhost", server.port(), true);
            assertThatThrownBy(cancelled::startHandshake).isInstanceOf(SocketException.class);
            engines.clear();

            Sockets.get(tls, "localhost", server.port());

            assertThat(engines).containsExactly(TlsEngine.BORINGSSL);
        }
    }

    @Test
    void anEngineReadsOnAfterItHasClosedItsOwnHalf() throws Exception {
        try (Server server = Server.hybrid();
                SocketChannel channel =
                        SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port()))) {
            SSLEngine engine = Server.client(null).build().sslContext().createSSLEngine("localhost", server.port());
            ByteBuffer request = UTF_8.encode("GET / HTTP/1.1\r\n\r\n");
            ByteBuffer arrived = ByteBuffer.allocate(20_000).flip();
            ByteBuffer plain = ByteBuffer.allocate(40_000);
            while (plain.position() == 0) {
                ByteBuffer record = ByteBuffer.allocate(20_000);
                boolean sent = !request.hasRemaining();
                if (sent) {
                    engine.closeOutbound();
                }
                engine.wrap(request, record);
                // The goodbye is kept back, since this server would close both halves.
                if (!sent) {
                    channel.write(record.flip());
                }
                SSLEngineResult result = engine.unwrap(arrived, plain);
                Optional.ofNullable(engine.getDelegatedTask()).ifPresent(Runnable::run);
                assertThat(result.getStatus()).isNotEqualTo(SSLEngineResult.Status.CLOSED);
                boolean waiting = sent || result.getHandshakeStatus() == SSLEngineResult.HandshakeStatus.NEED_UNWRAP;
                if (waiting && result.getStatus() == SSLEngineResult.Status.BUFFER_UNDERFLOW) {
                    channel.read(arrived.compact());
                    arrived.flip();
                }
            }

            assertThat(engine.isOutboundDone()).isTrue();
            assertThat(UTF_8.decode(plain.flip()).toString()).startsWith("HTTP/1.1 200");
        }
    }

    @Test
    void aListenerThatThrowsBreaksNothing() throws Exception {
        try (TestEndpoint server = endpoint().start()) {
            Sockets.get(
                    Server.client(null)
                            .handshakeListener(handshake -> {
                                throw new AssertionError();
                            })
                            .build(),
                    "localhost",
                    server.port());

            assertThat(server.counts().requests()).isOne();
        }
    }

    /** No interface leads to the library's engine, which is as it should be. */
    private static Object field(Object owner, String... path) {
        Object found = owner;
        for (String name : path) {
            Field field = ReflectionSupport.findFields(
                            found.getClass(), it -> it.getName().equals(name), HierarchyTraversalMode.BOTTOM_UP)
                    .get(0);
            found = ReflectionSupport.tryToReadFieldValue(field, found).getOrThrow(IllegalStateException::new);
        }
        return found;
    }

    @Test
    void nativeMemoryIsFreedOnCloseOnFailureAndWhenAConnectionIsJustDropped() throws Exception {
        AtomicBoolean reject = new AtomicBoolean();
        List<Object> natives = new CopyOnWriteArrayList<>();
        PqSslContext tls = Server.client(TlsEngine.BORINGSSL)
                .sessionResumption(false)
                .trustManagers(new WatchingTrustManager(socket -> {
                    natives.add(field(socket, "engine", "negotiation", "engine", "delegate"));
                    if (reject.get()) {
                        throw new IllegalStateException("Rejected");
                    }
                }))
                .build();
        try (TestEndpoint server = endpoint().start()) {
            Sockets.get(tls, "localhost", server.port());
            reject.set(true);
            assertThatThrownBy(() -> Sockets.get(tls, "localhost", server.port()))
                    .isInstanceOf(SSLHandshakeException.class);
            reject.set(false);
            assertThat(natives).extracting("retired").containsExactly(true, true);

            SSLSocket dropped = Sockets.open(tls, "localhost", server.port());
            dropped.startHandshake();
            assertThat(field(natives.get(2), "retired")).isEqualTo(false);
            assertThat(dropped.isClosed()).isFalse();
            dropped = null;
            Sockets.await(() -> {
                System.gc();
                return field(natives.get(2), "retired").equals(true);
            });
        }
    }

    @Test
    void badOptionsFailInBuildWithTheRemedy() {
        Map.<String, UnaryOperator<PqSslContext.Builder>>of(
                        "no SSLEngine to give to other clients. Name one that can, " + Server.engines(),
                        b -> b.engine(TlsEngine.CRT),
                        "Name one that can, "
                                + (Server.engines().contains(TlsEngine.JDK) ? "[BORINGSSL, JDK]" : "[BORINGSSL]"),
                        b -> b.engine(TlsEngine.BOUNCY_CASTLE).sessionResumption(true),
                        "Keep one of them",
                        b -> b.trustedCertificates(Path.of("ca.pem")),
                        "trustManagers gave no X509TrustManager",
                        b -> b.trustManagers(),
                        "keyManagers gave no X509KeyManager",
                        b -> b.keyManagers(new KeyManager() {}),
                        "no scheme, port or path",
                        b -> b.cipherPreference("https://a", CipherPreference.classical()))
                .forEach((remedy, change) -> assertThatThrownBy(change.apply(Server.client(null))::build)
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining(remedy));
    }

    @Test
    void itCannotBeInitialisedAgainOrServe() {
        SSLContext context = Server.client(null).build().sslContext();

        assertThatThrownBy(() -> context.init(null, null, null)).isInstanceOf(KeyManagementException.class);
        assertThatThrownBy(context::getServerSocketFactory).hasMessageContaining("client connections only");
        assertThatThrownBy(() -> context.createSSLEngine().setUseClientMode(false))
                .hasMessageContaining("client connections only");
    }
}
