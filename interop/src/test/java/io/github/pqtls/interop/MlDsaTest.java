package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.Authentication;
import io.github.pqtls.Handshake;
import io.github.pqtls.PqClientBuilder;
import io.github.pqtls.PqPolicyException;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.config.Values;
import io.github.pqtls.interop.Nginx.Request;
import io.github.pqtls.interop.Sdk.Style;
import io.github.pqtls.jsse.PqSslContext;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The certificate policies against OpenSSL, in nginx. A chain is written from the leaf up to the root. */
class MlDsaTest {
    private static final String SERVER =
            "ssl_protocols TLSv1.3; ssl_ecdh_curve X25519MLKEM768:MLKEM1024;" + Nginx.ANSWER;

    private final List<Handshake> reported = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    private void call(Nginx nginx, String preference, Consumer<PqClientBuilder<?>> more) {
        Sdk.call(
                Style.SYNC,
                nginx.uri(),
                nginx.ca(),
                1,
                http -> more.accept(
                        http.cipherPreference(Values.preference(preference)).handshakeListener(reported::add)));
    }

    private void get(Nginx nginx, PqSslContext.Builder tls) throws Exception {
        HttpClient.newBuilder()
                .sslContext(tls.trustedCertificates(nginx.ca())
                        .handshakeListener(reported::add)
                        .build()
                        .sslContext())
                .build()
                .send(HttpRequest.newBuilder(nginx.uri()).build(), HttpResponse.BodyHandlers.discarding());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # preference   | chain                             | key       | authentication
            require        | ML-DSA-87 < ML-DSA-87             | ML-DSA-87 | POST_QUANTUM
            require        | ML-DSA-44 < ML-DSA-65 < ML-DSA-87 | ML-DSA-44 | POST_QUANTUM
            require        | ML-DSA-65 < RSA                   | ML-DSA-65 | CLASSICAL
            require        | ML-DSA-65 < ML-DSA-65 < RSA       | ML-DSA-65 | CLASSICAL
            require+ML-DSA | ML-DSA-44 < ML-DSA-65 < ML-DSA-87 | ML-DSA-44 | POST_QUANTUM
            cnsa2          | ML-DSA-87 < ML-DSA-87 < ML-DSA-87 | ML-DSA-87 | POST_QUANTUM
            """)
    void anAcceptedChainIsServedAndReported(String preference, String chain, String key, Authentication authentication)
            throws Exception {
        try (Nginx nginx = new Nginx(folder, SERVER, chain)) {
            call(nginx, preference, http -> {});
            Sdk.call(
                    Style.ASYNC,
                    nginx.uri(),
                    nginx.ca(),
                    1,
                    http -> http.cipherPreference(Values.preference(preference)).handshakeListener(reported::add));
            // Only an ML-DSA CA tells a PqSslContext which engine to start with.
            get(
                    nginx,
                    PqSslContext.builder()
                            .cipherPreference(Values.preference(preference))
                            .engine(chain.endsWith("RSA") ? TlsEngine.BOUNCY_CASTLE : null));

            List<Request> seen = nginx.stopAfter(3);
            assertThat(seen)
                    .extracting(Request::group)
                    .containsOnly(preference.equals("cnsa2") ? "MLKEM1024" : "X25519MLKEM768");
            assertThat(seen)
                    .allMatch(request ->
                            !preference.equals("cnsa2") || request.suite().equals("TLS_AES_256_GCM_SHA384"));
            assertThat(reported)
                    .hasSize(3)
                    .allSatisfy(handshake -> assertThat(handshake)
                            .returns(key, Handshake::serverKey)
                            .returns(authentication, Handshake::authentication)
                            .returns(true, Handshake::postQuantum));
        }
    }

    @ParameterizedTest
    @CsvSource({"false", "true"})
    void aClassicalKeyUnderAnMlDsaCaIsReachedFromEitherFirstEngine(boolean resuming) throws IOException {
        try (Nginx nginx = new Nginx(folder, SERVER, "RSA < ML-DSA-65")) {
            call(nginx, "require", http -> http.sessionResumption(resuming));

            assertThat(nginx.stopAfter(1)).hasSize(1);
            assertThat(reported).extracting(Handshake::authentication).doesNotContain(Authentication.POST_QUANTUM);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # preference   | chain                             | reason
            require+ML-DSA | ML-DSA-65 < RSA                   | CN=localhost that CN=ca1 signed with SHA256
            require+ML-DSA | ML-DSA-65 < ML-DSA-65 < RSA       | CN=ca1 that CN=ca2 signed with SHA256
            require+ML-DSA | ML-DSA-65 < RSA < ML-DSA-65       | CN=localhost that CN=ca1 signed with SHA256
            require+ML-DSA | RSA < ML-DSA-65                   | none of the offered signature algorithms
            require+ML-DSA | RSA < RSA                         | none of the offered signature algorithms
            cnsa2          | ML-DSA-65 < ML-DSA-87             | none of the offered signature algorithms
            cnsa2          | ML-DSA-87 < ML-DSA-87 < ML-DSA-65 | CN=ca1 that CN=ca2 signed with ML-DSA-65
            """)
    void aChainWithAnotherSignatureGetsNoRequestWhateverTheTrustManager(String preference, String chain, String reason)
            throws Exception {
        try (Nginx nginx = new Nginx(folder, SERVER, chain)) {
            for (Consumer<PqClientBuilder<?>> trust : List.<Consumer<PqClientBuilder<?>>>of(
                    http -> {},
                    http -> http.trustedCertificates(null)
                            .tlsTrustManagersProvider(() -> new TrustManager[] {new TrustsAll()}))) {
                assertThatThrownBy(() -> call(nginx, preference, trust))
                        .isInstanceOf(PqPolicyException.class)
                        .hasMessageContaining(reason);
            }
            assertThatThrownBy(() -> get(nginx, PqSslContext.builder().cipherPreference(Values.preference(preference))))
                    .hasStackTraceContaining("Refused")
                    .hasStackTraceContaining(reason);

            assertThat(nginx.stopAfter(0)).isEmpty();
        }
    }

    @Test
    void aCertificateThatIsItselfTrustedEndsThePath() throws Exception {
        try (Nginx nginx = new Nginx(folder, SERVER, "ML-DSA-65 < ML-DSA-65 < RSA")) {
            call(
                    nginx,
                    "require+ML-DSA",
                    http -> http.trustedCertificates(nginx.ca().resolveSibling("1.pem")));

            assertThat(nginx.stopAfter(1)).hasSize(1);
        }
        try (Nginx nginx = new Nginx(folder, SERVER, "ML-DSA-65 < RSA")) {
            call(
                    nginx,
                    "require+ML-DSA",
                    http -> http.trustedCertificates(nginx.ca().resolveSibling("0.pem")));

            assertThat(nginx.stopAfter(1)).hasSize(1);
        }
    }

    @Test
    void theJdksOwnTrustManagerChecksAnMlDsaChainAndRejectsAnotherCaOfTheSameName() throws Exception {
        Pki other = Pki.withKey(Files.createDirectory(folder.resolve("other")), "ML-DSA-65 < ML-DSA-65");
        try (Nginx nginx = new Nginx(folder, SERVER, "ML-DSA-65 < ML-DSA-65")) {
            TrustManager[] wrong = trusting(other.ca());
            TrustManager[] right = trusting(nginx.ca());

            assertThatThrownBy(() -> call(nginx, "require+ML-DSA", http -> http.trustedCertificates(other.ca())))
                    .hasMessageContaining("is not trusted");
            assertThatThrownBy(() -> call(
                            nginx,
                            "require+ML-DSA",
                            http -> http.trustedCertificates(null).tlsTrustManagersProvider(() -> wrong)))
                    .hasMessageContaining("is not trusted");
            assertThatThrownBy(() -> Sdk.call(
                            Style.SYNC,
                            URI.create("https://127.0.0.1:" + nginx.uri().getPort()),
                            nginx.ca(),
                            1,
                            http -> {}))
                    .hasMessageContaining("not for the host name");
            call(nginx, "require+ML-DSA", http -> http.trustedCertificates(null).tlsTrustManagersProvider(() -> right));

            assertThat(nginx.stopAfter(1)).hasSize(1);
        }
    }

    @Test
    void aClassicalPathThatAnMlDsaCaHasAlsoSignedIsLeftToTheTrustManager() throws Exception {
        try (Nginx nginx = new Nginx(folder, SERVER, "RSA < RSA < ML-DSA-65")) {
            call(
                    nginx,
                    "require",
                    http -> http.engine(TlsEngine.BORINGSSL)
                            .trustedCertificates(null)
                            .tlsTrustManagersProvider(() -> new TrustManager[] {new TrustsAll()}));

            assertThat(nginx.stopAfter(1)).hasSize(1);
        }
    }

    @Test
    void aRuleOfTheJvmsCannotBeShedBySendingAnMlDsaCertificate() throws Exception {
        Files.writeString(folder.resolve("rules"), "jdk.tls.disabledAlgorithms=RSA keySize < 3072");
        try (Nginx nginx = new Nginx(folder, SERVER, "ML-DSA-65 < RSA < ML-DSA-65");
                TestEndpoint unused = TestEndpoint.start()) {
            assertThat(probe(unused, 2, "-Djava.security.properties=rules", "require", nginx.ca(), nginx))
                    .contains("certificate problem");
            call(nginx, "require", http -> {});

            assertThat(nginx.stopAfter(1)).hasSize(1);
        }
    }

    @Test
    void cnsa2RefusesAHybridAndAes128() throws IOException {
        for (String directives : List.of(
                "ssl_ecdh_curve SecP384r1MLKEM1024:X25519MLKEM768;",
                "ssl_ecdh_curve MLKEM1024; ssl_conf_command Ciphersuites TLS_AES_128_GCM_SHA256;")) {
            try (Nginx nginx = new Nginx(folder, directives + Nginx.ANSWER, "ML-DSA-87 < ML-DSA-87")) {
                assertThatThrownBy(() -> call(nginx, "cnsa2", http -> {})).isInstanceOf(PqPolicyException.class);
                call(nginx, "X25519MLKEM768+MLKEM1024", http -> {});

                assertThat(nginx.stopAfter(1)).hasSize(1);
            }
        }
    }

    @Test
    void aServerWithBothKindsShowsItsClassicalOneUnlessMlDsaIsRequiredAndNoTicketCarriesOver() throws Exception {
        Pki second = Pki.withKey(Files.createDirectory(folder.resolve("second")), "ML-DSA-65 < ML-DSA-65 < ML-DSA-65");
        try (Nginx nginx = new Nginx(
                folder,
                "keepalive_timeout 0; ssl_certificate " + second.certificate() + "; ssl_certificate_key " + second.key()
                        + ";" + SERVER)) {
            Sdk.call(
                    Style.SYNC,
                    nginx.uri(),
                    nginx.ca(),
                    2,
                    http -> http.sessionResumption(true).handshakeListener(reported::add));
            call(nginx, "require", http -> http.engine(TlsEngine.BOUNCY_CASTLE));
            Sdk.call(
                    Style.SYNC,
                    nginx.uri(),
                    second.ca(),
                    2,
                    http -> http.cipherPreference(Values.preference("require+ML-DSA"))
                            .handshakeListener(reported::add));

            try (TestEndpoint unused = TestEndpoint.start()) {
                assertThat(probe(unused, 0, "-ea", "require+ML-DSA", second.ca(), nginx))
                        .contains("ML-DSA-65, post-quantum");
            }

            assertThat(nginx.stopAfter(5)).extracting(Request::reused).containsExactly(".", "r", ".", ".", ".");
            assertThat(reported)
                    .extracting(Handshake::serverKey)
                    .containsExactly("RSA-2048", "RSA-2048", "RSA-2048", "ML-DSA-65", "ML-DSA-65");
        }
    }

    @ParameterizedTest
    @CsvSource({"require, SunX509", "cnsa2, PKIX"})
    void mutualTlsWithAnMlDsaClientCertificate(String preference, String manager) throws Exception {
        Pki client = Pki.withKey(Files.createDirectory(folder.resolve("client")), "ML-DSA-87 < ML-DSA-87");
        KeyManager[] keys = keysOf(client, manager);
        try (Nginx nginx = new Nginx(
                folder,
                "ssl_verify_client on; ssl_client_certificate " + client.ca() + ";" + SERVER,
                "ML-DSA-87 < ML-DSA-87")) {
            call(nginx, preference, http -> http.tlsKeyManagersProvider(() -> keys));
            get(
                    nginx,
                    PqSslContext.builder()
                            .cipherPreference(Values.preference(preference))
                            .keyManagers(keys));

            assertThat(nginx.stopAfter(2))
                    .extracting(Request::clientCertificate)
                    .containsExactly("SUCCESS", "SUCCESS");
        }
    }

    @Test
    void theProbeCallsTheMostPostQuantumServerPostQuantum() throws Exception {
        try (Nginx nginx = new Nginx(folder, SERVER, "ML-DSA-87 < ML-DSA-87");
                TestEndpoint unused = TestEndpoint.start()) {
            for (String preference : List.of("require", "cnsa2")) {
                assertThat(probe(unused, 0, "-ea", preference, nginx.ca(), nginx))
                        .contains("ML-DSA-87, post-quantum", "Groups: X25519MLKEM768, MLKEM1024");
            }
            assertThat(nginx.stopAfter(0)).isEmpty();
        }
    }

    private String probe(TestEndpoint unused, int exit, String jvmFlag, String preference, Path ca, Nginx nginx)
            throws Exception {
        List<String> command = new ArrayList<>(List.of(jvmFlag, "-cp", Jvm.CLASS_PATH, "io.github.pqtls.cli.Main"));
        command.addAll(List.of(
                "probe", "--samples=2", "--timeout=30s", "--preference=" + preference, "--ca=" + ca, "" + nginx.uri()));
        return new Jvm(folder, unused, command).finish(exit);
    }

    private static Certificate read(Path pem) throws Exception {
        try (InputStream in = Files.newInputStream(pem)) {
            return CertificateFactory.getInstance("X.509").generateCertificate(in);
        }
    }

    private static TrustManager[] trusting(Path ca) throws Exception {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setCertificateEntry("ca", read(ca));
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        factory.init(store);
        return factory.getTrustManagers();
    }

    /** As the manual says: a PKCS#12 file from OpenSSL, opened by BouncyCastle, in the JDK's key manager. */
    private static KeyManager[] keysOf(Pki pki, String manager) throws Exception {
        Path folder = pki.key().getParent();
        Peer.run(
                folder,
                Peer.OPENSSL,
                "pkcs12 -export -in certificate.pem -inkey key.pem -passout pass:secret -out client.p12".split(" "));
        KeyStore store = KeyStore.getInstance("PKCS12", new BouncyCastleProvider());
        try (InputStream in = Files.newInputStream(folder.resolve("client.p12"))) {
            store.load(in, "secret".toCharArray());
        }
        KeyManagerFactory factory = KeyManagerFactory.getInstance(manager);
        factory.init(store, "secret".toCharArray());
        return factory.getKeyManagers();
    }

    private static final class TrustsAll implements X509TrustManager {
        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
