package io.github.pqtls.testkit;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.bouncycastle.tls.NamedGroup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CertificateTest {
    @ParameterizedTest
    @CsvSource({
        "RSA_2048, RSA_2048",
        "EC_P256, EC_P256",
        "ML_DSA_65, ML_DSA_65",
        "ML_DSA_65, RSA_2048",
        "EC_P256, ML_DSA_65"
    })
    void servesEachKeyTypeOnEachEngine(KeyType caKey, KeyType leafKey) throws Exception {
        TestCa ca = TestCa.create(caKey);
        try (TestEndpoint endpoint = TestEndpoint.builder()
                .certificate(ca.issue(leafKey, "localhost"))
                .start()) {
            assertThat(endpoint.caFile()).hasContent(ca.pem());
            for (int group : new int[] {NamedGroup.X25519MLKEM768, NamedGroup.SecP256r1MLKEM768}) {
                try (Wire wire = Wire.bouncyCastle(endpoint, new BcClient(ca, group))) {
                    wire.call();
                }
                assertThatThrownBy(() -> Wire.bouncyCastle(endpoint, new BcClient(TestCa.create(caKey), group)))
                        .hasMessageContaining("bad_certificate");
            }
            assertThat(endpoint.counts().requestsByGroup()).containsOnlyKeys("X25519MLKEM768", "SecP256r1MLKEM768");
        }
    }

    @Test
    void clientsRejectAnExpiredCertificateAndAWrongHost() throws Exception {
        TestCa ca = TestCa.create();
        try (TestEndpoint expired = TestEndpoint.builder()
                        .certificate(ca.issueExpired("localhost"))
                        .start();
                TestEndpoint misnamed = TestEndpoint.builder()
                        .certificate(ca.issue(KeyType.EC_P256, "other.test"))
                        .start()) {
            assertThatThrownBy(() -> Wire.jdk(expired)).hasRootCauseInstanceOf(CertificateExpiredException.class);
            assertThatThrownBy(() -> Wire.jdk(misnamed))
                    .hasMessageContaining("No subject alternative DNS name matching localhost");
        }
    }

    @ParameterizedTest
    @CsvSource({"RSA_2048, TLSv1.3", "EC_P256, TLSv1.3", "RSA_2048, TLSv1.2"})
    void requiresAClientCertificateFromTheCa(KeyType keyType, String version) throws Exception {
        TestCa clients = TestCa.create();
        TestCertificate identity = clients.issue(keyType, "client");
        try (TestEndpoint endpoint =
                TestEndpoint.builder().requireClientCertificate(clients).start()) {
            SSLContext context = Wire.context(endpoint.ca(), identity.keyManagers());
            for (int i = 0; i < 2; i++) {
                try (Wire wire = Wire.jdk(endpoint, context, version)) {
                    wire.call();
                }
            }
            SSLContext stranger = Wire.context(
                    endpoint.ca(), TestCa.create().issue(keyType, "client").keyManagers());
            assertThatThrownBy(() -> Wire.jdk(endpoint, stranger, version).call())
                    .isInstanceOf(IOException.class);
            assertThatThrownBy(() -> Wire.jdk(endpoint, version).call()).isInstanceOf(IOException.class);
            assertThat(endpoint.connections())
                    .extracting(ServerConnection::resumed)
                    .containsExactly(false, true);
            assertThat(endpoint.connections())
                    .allSatisfy(seen -> assertThat(seen.clientCertificate()).contains(identity.certificate()));
        }
    }

    @Test
    void requiresAnMlDsaClientCertificate() throws Exception {
        TestCa clients = TestCa.create(KeyType.ML_DSA_65);
        TestCertificate identity = clients.issue(KeyType.ML_DSA_65, "client");
        TestCertificate stranger = TestCa.create(KeyType.ML_DSA_65).issue(KeyType.ML_DSA_65, "client");
        try (TestEndpoint endpoint =
                TestEndpoint.builder().requireClientCertificate(clients).start()) {
            Supplier<BcClient> client = () -> new BcClient(endpoint.ca(), NamedGroup.X25519MLKEM768);
            try (Wire wire = Wire.bouncyCastle(endpoint, client.get().presenting(identity))) {
                wire.call();
            }
            assertThatThrownBy(() -> Wire.bouncyCastle(endpoint, client.get().presenting(stranger))
                            .call())
                    .isInstanceOf(IOException.class);
            assertThatThrownBy(() -> Wire.bouncyCastle(endpoint, client.get()).call())
                    .isInstanceOf(IOException.class);
            assertThat(endpoint.connections())
                    .singleElement()
                    .satisfies(seen -> assertThat(seen.clientCertificate()).contains(identity.certificate()));
        }
    }

    @Test
    void pemHoldsTheCertificateAndItsKey(@TempDir Path folder) throws Exception {
        TestCa ca = TestCa.create();
        TestCertificate leaf = ca.issue(KeyType.EC_P256, "a.test", "*.b.test", "127.0.0.1", "::1");
        String pem = leaf.certificatePem() + Files.readString(ca.writePem(folder.resolve("ca.pem")));
        assertThat(List.<Object>copyOf(CertificateFactory.getInstance("X.509")
                        .generateCertificates(new ByteArrayInputStream(pem.getBytes(US_ASCII)))))
                .isEqualTo(leaf.chain());
        assertThat(leaf.certificate().getSubjectAlternativeNames())
                .containsExactly(
                        List.of(2, "a.test"),
                        List.of(2, "*.b.test"),
                        List.of(7, "127.0.0.1"),
                        List.of(7, "0:0:0:0:0:0:0:1"));
        byte[] key = Base64.getMimeDecoder()
                .decode(leaf.privateKeyPem().replaceAll("-----(BEGIN|END) PRIVATE KEY-----", ""));
        assertThat(KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(key)))
                .isEqualTo(leaf.privateKey());
    }

    @Test
    void rejectsMissingAndMalformedNames() {
        TestCa ca = TestCa.create();
        assertThatThrownBy(() -> ca.issue(KeyType.EC_P256)).hasMessageContaining("at least one host");
        assertThatThrownBy(() -> ca.issue(KeyType.EC_P256, "https://a.test"))
                .hasMessageContaining("neither an ASCII host name");
    }
}
