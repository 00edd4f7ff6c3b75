package io.github.pqtls.jsse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.ServerConnection;
import io.github.pqtls.testkit.TestCertificate;
import io.github.pqtls.testkit.TestEndpoint;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.X509KeyManager;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Mutual TLS, from the server's side. */
@ParameterizedClass
@MethodSource("io.github.pqtls.jsse.Server#engines")
class IdentityTest {
    @Parameter
    TlsEngine engine;

    @AutoClose
    final TestEndpoint server = TestEndpoint.builder()
            .certificate(Server.CERTIFICATE)
            .requireClientCertificate(Server.CA)
            .handler(exchange -> exchange.respond(200, Map.of(), "ok".getBytes(UTF_8)))
            .start();

    @Test
    void aRenewedCertificateIsOnTheNextConnectionAlthoughSessionsResume() throws Exception {
        AtomicReference<TestCertificate> current = new AtomicReference<>();
        PqSslContext tls =
                Server.client(engine).keyManagers(new CurrentKey(current)).build();
        for (KeyType type : List.of(KeyType.EC_P256, KeyType.EC_P256, KeyType.RSA_2048)) {
            current.set(Server.CA.issue(type, "client"));
            server.reset();

            for (int i = 0; i < 3; i++) {
                assertThat(Sockets.get(tls, "localhost", server.port()).getLocalCertificates()[0])
                        .isEqualTo(current.get().certificate());
            }

            boolean resumes = engine != TlsEngine.BOUNCY_CASTLE;
            assertThat(server.connections())
                    .allMatch(it -> it.clientCertificate()
                            .orElseThrow()
                            .equals(current.get().certificate()))
                    .extracting(ServerConnection::resumed)
                    .containsExactly(false, resumes, resumes);
        }
    }

    @Test
    void theJdksHttpClientIsToldThatTheServerWantsACertificate() throws Exception {
        HttpClient http = HttpClient.newBuilder()
                .sslContext(Server.client(engine).build().sslContext())
                .build();
        for (int i = 0; i < 20; i++) {
            Throwable failure = catchThrowable(() -> http.send(
                    HttpRequest.newBuilder(server.uri())
                            .POST(HttpRequest.BodyPublishers.noBody())
                            .build(),
                    HttpResponse.BodyHandlers.discarding()));

            assertThat(Failures.find(failure, SSLException.class))
                    .as("%s", failure)
                    .hasMessageContaining("asked for a client certificate, and none was sent");
        }
        assertThat(server.counts().requests()).isZero();
    }

    @Test
    void aCertificateThatTheServerRejectsIsNamedAndNothingIsLogged() {
        List<String> logged = new CopyOnWriteArrayList<>();
        Handler handler = new Handler() {
            @Override
            public void publish(LogRecord record) {
                logged.add(record.getMessage());
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
        Logger library = Logger.getLogger("org.bouncycastle");
        library.addHandler(handler);
        try {
            PqSslContext expired = Server.client(engine)
                    .keyManagers(Server.CA.issueExpired("old").keyManagers())
                    .build();
            assertThatThrownBy(() -> Sockets.get(expired, "localhost", server.port()))
                    .isInstanceOf(SSLException.class)
                    .hasMessageContainingAll("CN=old", "valid until");
            assertThatThrownBy(() -> Sockets.get(expired, "other.test", server.port()))
                    .isInstanceOf(SSLHandshakeException.class);
            assertThat(logged).isEmpty();

            Logger.getLogger("org.bouncycastle.jsse.provider.ProvTlsClient").info("The application's own");
            assertThat(logged).hasSize(1);
        } finally {
            library.removeHandler(handler);
        }
    }

    /** A manager of the older kind, whose one alias has whatever key is current. */
    private record CurrentKey(AtomicReference<TestCertificate> current) implements X509KeyManager {
        @Override
        public String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
            return "current";
        }

        @Override
        public X509Certificate[] getCertificateChain(String alias) {
            return new X509Certificate[] {current.get().certificate()};
        }

        @Override
        public PrivateKey getPrivateKey(String alias) {
            return current.get().privateKey();
        }

        @Override
        public String[] getClientAliases(String type, Principal[] issuers) {
            return null;
        }

        @Override
        public String[] getServerAliases(String type, Principal[] issuers) {
            return null;
        }

        @Override
        public String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
            return null;
        }
    }
}
