package io.github.pqtls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestCertificate;
import io.github.pqtls.testkit.TestEndpoint;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CertificateTest {
    private static final TestCa CA = TestCa.create();

    private static void assertRejected(
            Flavor flavor, TestCertificate certificate, Consumer<PqClientBuilder<?>> options, String... words) {
        try (TestEndpoint server =
                        TestEndpoint.builder().ca(CA).certificate(certificate).start();
                Driver driver = new Driver(flavor, server, options)) {
            assertThatThrownBy(() -> driver.get("/"))
                    .isInstanceOf(SSLHandshakeException.class)
                    .hasMessageContainingAll(words);
            assertThat(server.counts().requests()).isZero();
            assertThat(driver.handshakes).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aWrongCaIsNamed(Flavor flavor) {
        assertRejected(
                flavor,
                CA.issue(KeyType.EC_P256, "localhost"),
                o -> o.trustedCertificates(null),
                "is not trusted",
                "trustedCertificates");
    }

    @ParameterizedTest
    @EnumSource
    void aWrongHostIsNamed(Flavor flavor) {
        assertRejected(
                flavor, CA.issue(KeyType.EC_P256, "other.test"), o -> {}, "is for [other.test]", "host name localhost");
    }

    @ParameterizedTest
    @EnumSource
    void anExpiredCertificateIsNamed(TlsEngine engine) {
        assertRejected(Flavor.sync(engine), CA.issueExpired("localhost"), o -> {}, "expired at");
    }

    @Test
    void theCrtChecksTheEndpointsNameAndNotTheRelays() {
        assertRejected(
                Flavor.CRT_SYNC,
                CA.issue(KeyType.EC_P256, "relay.invalid", "127.0.0.1"),
                o -> {},
                "host name localhost");
    }

    @ParameterizedTest
    @EnumSource(names = {"BORINGSSL", "BOUNCY_CASTLE", "JDK"})
    void aTrustManagerThatChecksNothingCannotSwitchOffTheHostName(TlsEngine engine) {
        assertRejected(
                Flavor.sync(engine),
                CA.issue(KeyType.EC_P256, "other.test"),
                o -> o.trustedCertificates(null).tlsTrustManagersProvider(() -> new TrustManager[] {new Credulous()}),
                "host name localhost");
    }

    @ParameterizedTest
    @EnumSource(names = {"BORINGSSL", "BOUNCY_CASTLE", "JDK"})
    void usersOwnTrustManagersDecideOnTheChain(TlsEngine engine) throws Exception {
        assertRejected(
                Flavor.sync(engine),
                CA.issue(KeyType.EC_P256, "localhost"),
                o -> o.trustedCertificates(null).tlsTrustManagersProvider(TestCa.create()::trustManagers),
                "is not trusted");
        try (TestEndpoint server = TestEndpoint.start();
                Driver driver = new Driver(
                        Flavor.sync(engine),
                        server.uri(),
                        o -> o.tlsTrustManagersProvider(server.ca()::trustManagers))) {
            driver.kms(1);
            assertThat(server.counts().requestsByGroup()).containsOnlyKeys("X25519MLKEM768");
        }
    }

    @Test
    void stalledCrtHandshakesDoNotStarveThePool() throws Exception {
        TestEndpoint.Builder wrong = TestEndpoint.builder().ca(CA).certificate(CA.issue(KeyType.EC_P256, "other.test"));
        TestEndpoint server = wrong.start();
        try (Driver driver = new Driver(Flavor.CRT_SYNC, server, o -> o.maxConcurrency(1))) {
            try (server) {
                for (int i = 0; i < 2; i++) {
                    assertThatThrownBy(() -> driver.get("/")).hasMessageContaining("host name localhost");
                }
            }
            assertThat(driver.stats().openingConnections()).isZero();
            try (TestEndpoint mended =
                    TestEndpoint.builder().ca(CA).port(server.port()).start()) {
                driver.kms(1);
                assertThat(mended.counts().requests()).isEqualTo(1);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aPrivateCaIsReadInEveryUsualForm(TlsEngine engine, @TempDir Path folder) throws Exception {
        String bundle = "# Our CAs\nsubject=CN=other\n" + TestCa.create().pem() + "\nBag Attributes\n  name: ours\n"
                + CA.pem() + "end";
        List<byte[]> forms = List.of(
                CA.certificate().getEncoded(),
                bundle.getBytes(UTF_8),
                ("\uFEFF" + bundle.replace("\n", "\r\n")).getBytes(UTF_8),
                CA.pem().getBytes(StandardCharsets.UTF_16),
                CA.pem().replace("\n", "\\n").getBytes(UTF_8));
        try (TestEndpoint server = TestEndpoint.builder().ca(CA).start()) {
            for (byte[] form : forms) {
                Path file = Files.write(folder.resolve("ca"), form);
                try (Driver driver = new Driver(Flavor.sync(engine), server.uri(), o -> o.trustedCertificates(file))) {
                    driver.kms(1);
                }
            }
            assertThat(server.counts().requests()).isEqualTo(forms.size());
        }
    }

    @Test
    void aBadCaFileIsNamedWithItsFault(@TempDir Path folder) throws Exception {
        Map<String, byte[]> faults = Map.of(
                "holds no certificate",
                        CA.issue(KeyType.EC_P256, "a").privateKeyPem().getBytes(UTF_8),
                "has a damaged certificate at line 2", ("note\n" + CA.pem().substring(0, 200)).getBytes(UTF_8),
                "is larger than the limit of 16 MiB", new byte[(16 << 20) + 1]);
        for (var fault : faults.entrySet()) {
            Path file = Files.write(folder.resolve("ca.pem"), fault.getValue());
            assertThatIllegalArgumentException()
                    .isThrownBy(() ->
                            PqHttpClient.builder().trustedCertificates(file).build())
                    .withMessageContaining(file + " " + fault.getKey());
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PqHttpClient.builder()
                        .trustedCertificates(folder.resolve("none"))
                        .build())
                .withMessageContaining("does not exist");
    }

    private static final class Credulous extends X509ExtendedTrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
