package io.github.pqtls.jsse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.CertificateAlgorithm;
import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCertificate;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import okhttp3.CertificatePinner;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** OkHttp sends a request over another host's HTTP/2 connection if the certificate lists both. */
@ParameterizedClass
@MethodSource("io.github.pqtls.jsse.Server#engines")
class SharedConnectionTest {
    @Parameter
    TlsEngine engine;

    private OkHttpClient client(PqSslContext.Builder builder) {
        PqSslContext tls = builder.build();
        return new OkHttpClient.Builder()
                .dns(host -> List.of(InetAddress.getLoopbackAddress()))
                .sslSocketFactory(tls.sslContext().getSocketFactory(), tls.trustManager())
                .certificatePinner(new CertificatePinner.Builder()
                        .add("**.keys.test", CertificatePinner.pin(Server.CA.certificate()))
                        .build())
                .build();
    }

    private PqSslContext.Builder lenientFor(String pattern) {
        return Server.client(engine).cipherPreference(pattern, CipherPreference.preferPostQuantum());
    }

    private static String get(OkHttpClient http, Server server, String host) throws IOException {
        try (Response response = http.newCall(
                        new Request.Builder().url(server.uri(host).toURL()).build())
                .execute()) {
            return response.body().string();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "TLSv1.3, old.keys.test vault.keys.test, vault.keys.test",
        "TLSv1.2, old.keys.test vault.keys.test, vault.keys.test",
        "TLSv1.3, *.keys.test, vault.keys.test",
        "TLSv1.3, old.keys.test 127.0.0.1, 127.0.0.1"
    })
    void aStrictHostNeverGetsALenientHostsClassicalConnection(String version, String names, String strict)
            throws Exception {
        try (Server server =
                new Server(Server.CA.issue(KeyType.EC_P256, names.split(" ")), version, "X25519", "P-256")) {
            OkHttpClient http = client(lenientFor("old.*"));

            // The second connection resumes the first, where the engine can.
            for (int i = 1; i <= 2; i++) {
                assertThat(get(http, server, "old.keys.test")).isEqualTo(Server.BODY);
                assertThatThrownBy(() -> get(http, server, strict)).hasMessageStartingWith("Refused");
                assertThat(server.requests).hasSize(i).containsOnly("X25519 h2");
                http.connectionPool().evictAll();
            }
        }
    }

    @Test
    void aHostThatWantsAnotherHybridOrAnotherCertificateGetsAConnectionOfItsOwn() throws Exception {
        CipherPreference otherGroup = CipherPreference.builder()
                .groups(engine == TlsEngine.JDK ? NamedGroup.SECP384R1_MLKEM1024 : NamedGroup.MLKEM1024)
                .build();
        CipherPreference mlDsa = CipherPreference.builder()
                .groups(NamedGroup.X25519_MLKEM768)
                .certificates(CertificateAlgorithm.ML_DSA_65)
                .build();
        for (CipherPreference strict :
                engine == TlsEngine.BOUNCY_CASTLE ? List.of(otherGroup, mlDsa) : List.of(otherGroup)) {
            try (Server server = Server.hybrid()) {
                OkHttpClient http = client(Server.client(engine).cipherPreference("vault.test", strict));

                get(http, server, "localhost");

                assertThatThrownBy(() -> get(http, server, "vault.test")).hasMessageStartingWith("Refused");
                assertThat(server.requests).hasSize(1);
            }
        }
    }

    @Test
    void hostsThatBothAcceptAConnectionStillShareIt() throws Exception {
        TestCertificate three = Server.CA.issue(KeyType.EC_P256, "old.a.test", "old.b.test", "vault.test");
        try (Server classical = new Server(three, "TLSv1.3", "X25519");
                Server hybrid = new Server(three, "TLSv1.3", "X25519MLKEM768")) {
            OkHttpClient http = client(lenientFor("old.*"));

            get(http, classical, "old.a.test");
            get(http, classical, "old.b.test");
            get(http, hybrid, "old.a.test");
            get(http, hybrid, "vault.test");

            assertThat(classical.connections.size()).isOne();
            assertThat(hybrid.connections.size()).isOne();
            assertThat(hybrid.requests).containsExactly("X25519MLKEM768 h2", "X25519MLKEM768 h2");
        }
    }
}
