package io.github.pqtls.jsse;

import static io.github.pqtls.jsse.Sockets.open;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.ServerConnection;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestEndpoint;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import okhttp3.ConnectionSpec;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What a caller may try on a connection, and what it then gets. */
@ParameterizedClass
@MethodSource("io.github.pqtls.jsse.Server#engines")
class EnforcementTest {
    private static final String TLS12_SUITE = "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256";

    @Parameter
    TlsEngine engine;

    private static TestEndpoint.Builder endpoint() {
        return TestEndpoint.builder().certificate(Server.CERTIFICATE);
    }

    private static Throwable failureOf(
            PqSslContext tls, String host, TestEndpoint server, Consumer<SSLParameters> change) {
        return catchThrowable(() -> {
            try (SSLSocket socket = open(tls, host, server.port())) {
                SSLParameters parameters = socket.getSSLParameters();
                change.accept(parameters);
                socket.setSSLParameters(parameters);
                Sockets.get(socket);
            }
        });
    }

    @Test
    void aCallerCannotFallBackToTls12() {
        try (TestEndpoint server = endpoint().start()) {
            PqSslContext tls = Server.client(engine).build();
            for (Consumer<SSLParameters> weaken : List.<Consumer<SSLParameters>>of(
                    p -> p.setProtocols(new String[] {"TLSv1.2", "TLSv1"}),
                    p -> p.setCipherSuites(new String[] {TLS12_SUITE}))) {
                assertThat(failureOf(tls, "localhost", server, weaken))
                        .isInstanceOf(SSLHandshakeException.class)
                        .hasMessageContainingAll("Refused", "the client enabled only", "No request was sent");
            }
            assertThat(server.counts().bytesIn()).isZero();
        }
    }

    @Test
    void okHttpsOwnFallbackEndsInARefusalToo() throws Exception {
        try (Server server = Server.classical()) {
            PqSslContext tls = Server.client(engine).build();
            OkHttpClient http = new OkHttpClient.Builder()
                    .sslSocketFactory(tls.sslContext().getSocketFactory(), tls.trustManager())
                    .connectionSpecs(List.of(
                            ConnectionSpec.MODERN_TLS,
                            new ConnectionSpec.Builder(ConnectionSpec.COMPATIBLE_TLS)
                                    .tlsVersions("TLSv1.2")
                                    .build()))
                    .build();

            assertThatThrownBy(http.newCall(new Request.Builder()
                            .url(server.uri("localhost").toURL())
                            .build())::execute)
                    .isInstanceOf(SSLHandshakeException.class)
                    .hasStackTraceContaining("the client enabled only [TLSv1.2]");
            assertThat(server.plainBytes).hasValue(0);
        }
    }

    @Test
    void aCallerCanNarrowALenientPreference() {
        PqSslContext tls = Server.client(engine)
                .cipherPreference(CipherPreference.preferPostQuantum())
                .build();
        try (TestEndpoint old = endpoint().tls12Only().start()) {
            assertThat(failureOf(tls, "localhost", old, p -> p.setProtocols(new String[] {"TLSv1.3"})))
                    .isInstanceOf(SSLHandshakeException.class);
            assertThat(old.counts().requests()).isZero();

            String suite = "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384";
            assertThat(failureOf(
                            tls,
                            "localhost",
                            old,
                            p -> p.setCipherSuites(new String[] {"SSL_RSA_WITH_RC4_128_MD5", suite})))
                    .isNull();
            assertThat(old.connections())
                    .extracting(ServerConnection::cipherSuite)
                    .containsExactly(suite);
        }
    }

    @Test
    void noSuiteIsUsedThatTheCallerLeftOut() {
        String suite = "TLS_AES_256_GCM_SHA384";
        try (TestEndpoint server = endpoint().start()) {
            Throwable failure = failureOf(
                    Server.client(engine).build(), "localhost", server, p -> p.setCipherSuites(new String[] {suite}));

            if (engine == TlsEngine.BORINGSSL) {
                assertThat(failure).hasMessageContainingAll("has not enabled", "BOUNCY_CASTLE");
                assertThat(server.counts().requests()).isZero();
            } else {
                assertThat(server.connections())
                        .extracting(ServerConnection::cipherSuite)
                        .containsExactly(suite);
            }
        }
    }

    @Test
    void theHostNameIsVerifiedWhateverTheCallerAndTheTrustManagerSay() {
        PqSslContext tls = Server.client(engine)
                .trustManagers(new WatchingTrustManager(given -> {
                    SSLParameters unchecked = ((SSLSocket) given).getSSLParameters();
                    unchecked.setEndpointIdentificationAlgorithm("");
                    ((SSLSocket) given).setSSLParameters(unchecked);
                }))
                .build();
        try (TestEndpoint server = endpoint().start()) {
            for (String host : List.of("other.test", "127.0.0.1")) {
                assertThat(failureOf(tls, host, server, p -> p.setEndpointIdentificationAlgorithm(null)))
                        .isInstanceOf(SSLHandshakeException.class)
                        .hasMessageContaining("not for the host name " + host);
            }
            assertThat(server.counts().requests()).isZero();
        }
    }

    @Test
    void anUnknownCaIsRejected() {
        try (TestEndpoint server = endpoint().start()) {
            PqSslContext tls = Server.client(engine)
                    .trustManagers(TestCa.create().trustManagers())
                    .build();

            assertThat(failureOf(tls, "localhost", server, p -> {}))
                    .hasMessageContainingAll("is not trusted", "trustedCertificates");
            assertThat(server.counts().requests()).isZero();
        }
    }

    @Test
    void sniNamesTheServerButCannotBorrowAnotherHostsLeniency() {
        PqSslContext tls = Server.client(engine)
                .cipherPreference("vault.test", CipherPreference.preferPostQuantum())
                .build();
        Consumer<SSLParameters> sni = p -> p.setServerNames(List.of(new SNIHostName("vault.test")));
        try (TestEndpoint classical = endpoint().groups("x25519").start()) {
            assertThat(failureOf(tls, "localhost", classical, sni)).hasMessageStartingWith("Refused");
            assertThat(classical.counts().requests()).isZero();

            assertThat(failureOf(tls, "127.0.0.1", classical, sni)).isNull();
            assertThat(classical.connections())
                    .singleElement()
                    .satisfies(it -> assertThat(it.serverName()).contains("vault.test"));
        }
    }

    @Test
    void anAddressCannotBorrowTheLeniencyOfANameThatItsServerDoesNotHave() {
        PqSslContext tls = Server.client(engine)
                .cipherPreference("vault.test", CipherPreference.preferPostQuantum())
                .build();
        try (TestEndpoint classical = TestEndpoint.builder()
                .certificate(Server.CA.issue(KeyType.EC_P256, "127.0.0.1"))
                .groups("x25519")
                .start()) {
            assertThat(failureOf(
                            tls, "127.0.0.1", classical, p -> p.setServerNames(List.of(new SNIHostName("vault.test")))))
                    .hasMessageContaining("not for the host name vault.test");
            assertThat(classical.counts().requests()).isZero();
        }
    }

    @Test
    void sniGetsOnlyWhatBothNamesPreferencesAccept() {
        Consumer<SSLParameters> sni = p -> p.setServerNames(List.of(new SNIHostName("vault.test")));
        // The JDK has no post-quantum group outside the default preference, so there that is narrowed.
        NamedGroup rare = engine == TlsEngine.JDK ? NamedGroup.SECP384R1_MLKEM1024 : NamedGroup.MLKEM1024;
        CipherPreference usual = engine == TlsEngine.JDK
                ? CipherPreference.builder().groups(NamedGroup.X25519_MLKEM768).build()
                : null;
        CipherPreference other = CipherPreference.builder().groups(rare).build();
        CipherPreference both = CipherPreference.builder()
                .groups(rare, NamedGroup.X25519_MLKEM768)
                .build();
        try (TestEndpoint server =
                endpoint().groups("X25519MLKEM768", rare.ianaName()).start()) {
            PqSslContext.Builder tls =
                    Server.client(engine).cipherPreference(usual).cipherPreference("localhost", other);

            assertThat(failureOf(tls.build(), "localhost", server, sni)).hasMessageContaining("nothing in common");
            assertThat(failureOf(tls.cipherPreference(both).build(), "localhost", server, sni))
                    .isNull();
            assertThat(server.counts().requestsByGroup()).isEqualTo(Map.of(rare.ianaName(), 1L));
        }
    }

    @Test
    void aCorruptRecordIsNotTheEndOfABody() throws Exception {
        SSLContext jdk = Server.jdkContext();
        PqSslContext lenient = Server.lenientClient(engine);
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Future<?> call = HttpClient.newBuilder()
                    .sslContext(lenient.sslContext())
                    .build()
                    .sendAsync(
                            HttpRequest.newBuilder(URI.create("https://localhost:" + listener.getLocalPort()))
                                    .POST(HttpRequest.BodyPublishers.noBody())
                                    .build(),
                            HttpResponse.BodyHandlers.ofString());
            try (Socket plain = listener.accept()) {
                Socket secure = jdk.getSocketFactory().createSocket(plain, null, false);
                secure.getInputStream().read();
                secure.getOutputStream().write("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\nhalf".getBytes(UTF_8));
                plain.getOutputStream().write(Arrays.copyOf(new byte[] {23, 3, 3, 0, 40}, 45));
                plain.shutdownOutput();

                assertThatThrownBy(call::get).hasStackTraceContaining("SSLException");
            }
        }
    }

    /** The gate reads only the first handshake. */
    @Test
    void aRenegotiationIsNeitherAgreedToNorTakenForTheEndOfTheStream() throws Exception {
        SSLContext jdk = Server.jdkContext();
        PqSslContext lenient = Server.lenientClient(engine);
        try (ServerSocket listener =
                        jdk.getServerSocketFactory().createServerSocket(0, 1, InetAddress.getLoopbackAddress());
                SSLSocket client = open(lenient, "localhost", listener.getLocalPort());
                SSLSocket server = (SSLSocket) listener.accept()) {
            Future<Throwable> read = Sockets.onThread(
                    () -> catchThrowable(() -> client.getInputStream().read()));
            server.setSoTimeout(20_000);
            client.setSoTimeout(20_000);
            server.setEnabledProtocols(new String[] {"TLSv1.2"});
            server.getSession().invalidate();
            server.startHandshake();

            assertThatThrownBy(server.getInputStream()::read).isInstanceOf(SSLHandshakeException.class);
            assertThat(read.get()).isInstanceOf(SSLHandshakeException.class).hasMessageContaining("renegotiate");
        }
    }

    @Test
    void anEngineWithNoNameToVerifySendsNothingAndSaysWhy() throws Exception {
        SSLEngine nameless = Server.client(engine).build().sslContext().createSSLEngine();
        ByteBuffer sent = ByteBuffer.allocate(20_000);

        for (int i = 0; i < 2; i++) {
            // A client's reader and its writer must each be told.
            assertThatThrownBy(Sockets.onThread(() -> nameless.wrap(ByteBuffer.allocate(1), sent))::get)
                    .cause()
                    .isInstanceOf(SSLHandshakeException.class)
                    .hasMessageContainingAll("no host name", "createSSLEngine(host, port)");
        }
        nameless.closeOutbound();
        assertThat(nameless.wrap(ByteBuffer.allocate(1), sent).getStatus()).isEqualTo(SSLEngineResult.Status.CLOSED);
        assertThat(sent.position()).isZero();
    }

    @Test
    void anEngineTakesNoApplicationByteBeforeTheHandshakeHasEnded() throws Exception {
        SSLEngine waiting = Server.client(engine).build().sslContext().createSSLEngine("localhost", 443);
        ByteBuffer secret = ByteBuffer.allocate(100);

        assertThat(waiting.wrap(secret, ByteBuffer.allocate(20_000)).bytesProduced())
                .isGreaterThan(1000);
        assertThat(waiting.wrap(secret, ByteBuffer.allocate(20_000)).bytesProduced())
                .isZero();
        assertThat(secret.position()).isZero();
        assertThatThrownBy(waiting::closeInbound).hasMessageContaining("with no answer");
    }
}
