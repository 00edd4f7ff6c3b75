package io.github.pqtls.jsse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.github.pqtls.Authentication;
import io.github.pqtls.CertificateAlgorithm;
import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.PqEvidence;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestCertificate;
import io.github.pqtls.testkit.TestEndpoint;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;

/** CI also runs these on a JDK that has ML-DSA of its own. The chains against OpenSSL are in interop. */
class MlDsaTest {
    private static final TestCa CA = TestCa.create(KeyType.ML_DSA_65);
    private static final CipherPreference STRICT = CipherPreference.builder()
            .groups(NamedGroup.X25519_MLKEM768)
            .certificates(CertificateAlgorithm.ML_DSA_65)
            .build();

    @Test
    void anMlDsaCaIsReachedAtOnceWithMutualTlsAndShowsInTheEvidence() throws Exception {
        TestCertificate mine = CA.issue(KeyType.ML_DSA_65, "client");
        try (TestEndpoint server = TestEndpoint.builder()
                .certificate(CA.issue(KeyType.ML_DSA_65, "vault.test"))
                .requireClientCertificate(CA)
                .start()) {
            Sockets.get(
                    PqSslContext.builder()
                            .trustedCertificates(server.caFile())
                            .keyManagers(mine.keyManagers())
                            .build(),
                    "vault.test",
                    server.port());
            Sockets.get(
                    PqSslContext.builder()
                            .cipherPreference(STRICT)
                            .trustManagers(CA.trustManagers())
                            .keyManagers(mine.keyManagers())
                            .build(),
                    "vault.test",
                    server.port());

            assertThat(server.connections())
                    .hasSize(2)
                    .allSatisfy(it -> assertThat(it.clientCertificate()).contains(mine.certificate()));
            assertThat(PqEvidence.snapshot().endpoints())
                    .filteredOn(it -> it.endpoint().equals("vault.test:" + server.port()))
                    .flatExtracting(PqEvidence.Endpoint::traffic)
                    .extracting(
                            PqEvidence.Traffic::serverKey,
                            PqEvidence.Traffic::authentication,
                            PqEvidence.Traffic::requests)
                    .contains(tuple("ML-DSA-65", Authentication.POST_QUANTUM, 2L));
        }
    }

    @Test
    void underAClassicalCaTheNextConnectionReachesItUnlessMlDsaIsRequired() throws Exception {
        List<Handshake> reported = new ArrayList<>();
        try (TestEndpoint server = TestEndpoint.builder()
                .certificate(Server.CA.issue(KeyType.ML_DSA_65, "localhost"))
                .start()) {
            PqSslContext usual =
                    Server.client(null).handshakeListener(reported::add).build();
            assertThatThrownBy(() -> Sockets.get(usual, "localhost", server.port()))
                    .hasMessageContaining("will try BOUNCY_CASTLE");
            Sockets.get(usual, "localhost", server.port());

            assertThatThrownBy(() -> Sockets.get(
                            Server.client(null).cipherPreference(STRICT).build(), "localhost", server.port()))
                    .isInstanceOf(SSLHandshakeException.class)
                    .hasMessageContainingAll("Refused", "signed with SHA256", "[ML-DSA-65] certificates");
            assertThat(server.counts().requests()).isOne();
            assertThat(reported)
                    .extracting(Handshake::serverKey, Handshake::authentication)
                    .containsExactly(tuple("ML-DSA-65", Authentication.CLASSICAL));
        }
    }

    @Test
    void sniCannotShedTheRequirement() throws Exception {
        try (TestEndpoint server =
                        TestEndpoint.builder().certificate(Server.CERTIFICATE).start();
                SSLSocket socket = Sockets.open(
                        Server.client(null)
                                .cipherPreference("localhost", STRICT)
                                .build(),
                        "localhost",
                        server.port())) {
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setServerNames(List.of(new SNIHostName("vault.test")));
            socket.setSSLParameters(parameters);

            assertThatThrownBy(() -> Sockets.get(socket))
                    .hasMessageContainingAll("Refused", "[ML-DSA-65] certificates");
            assertThat(server.counts().requests()).isZero();
        }
    }
}
