package io.github.pqtls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.support.Keys;
import io.github.pqtls.support.SealedKeys;
import io.github.pqtls.support.ThisJdk;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestCertificate;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.IOException;
import java.security.Provider;
import java.security.Security;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.KeyManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Isolated("registers a security provider")
class MutualTlsTest {
    private static final TestCa CLIENTS = TestCa.create();

    private static void assertAuthenticates(
            TlsEngine named, TlsEngine used, TestCertificate certificate, KeyManager[] keys) throws Exception {
        try (TestEndpoint server =
                        TestEndpoint.builder().requireClientCertificate(CLIENTS).start();
                Driver driver =
                        new Driver(Flavor.CRT_SYNC, server, o -> o.engine(named).tlsKeyManagersProvider(() -> keys))) {
            driver.kms(1);

            assertThat(driver.client.engine()).isEqualTo(used);
            assertThat(server.connections().get(0).clientCertificate()).contains(certificate.certificate());
            assertThat(server.counts().requestsByGroup()).containsOnlyKeys("X25519MLKEM768");
        }
    }

    @ParameterizedTest
    @EnumSource
    void rsaAndEcKeysWorkOnEveryEngine(TlsEngine engine) throws Exception {
        for (KeyType type : List.of(KeyType.RSA_2048, KeyType.EC_P256)) {
            TestCertificate certificate = CLIENTS.issue(type, "client");
            assertAuthenticates(engine, engine, certificate, Keys.ofTheJdk(certificate));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"RSA_2048", "EC_P256"})
    void aKeyThatCannotBeExportedSelectsBoringSsl(KeyType type) throws Exception {
        TestCertificate certificate = CLIENTS.issue(type, "client");
        Provider hsm = new SealedKeys();
        Security.addProvider(hsm);
        try {
            assertAuthenticates(null, TlsEngine.BORINGSSL, certificate, SealedKeys.keyManagers(certificate));
            // The JDK wants an RSA key to tell its size, which this provider's does not.
            if (ThisJdk.HAS_HYBRID && type == KeyType.EC_P256) {
                assertAuthenticates(TlsEngine.JDK, TlsEngine.JDK, certificate, SealedKeys.keyManagers(certificate));
            }
        } finally {
            Security.removeProvider(hsm.getName());
        }
    }

    @Test
    void aManagerMayChangeBetweenKeysThatCanAndCannotBeExported() throws Exception {
        TestCertificate sealed = CLIENTS.issue(KeyType.EC_P256, "sealed");
        TestCertificate open = CLIENTS.issue(KeyType.RSA_2048, "open");
        AtomicReference<KeyManager[]> current = new AtomicReference<>(open.keyManagers());
        Provider hsm = new SealedKeys();
        Security.addProvider(hsm);
        try (TestEndpoint server = TestEndpoint.builder()
                        .requireClientCertificate(CLIENTS)
                        .maxRequestsPerConnection(1)
                        .start();
                Driver driver = new Driver(
                        Flavor.BORINGSSL_SYNC,
                        server,
                        o -> o.tlsKeyManagersProvider(() -> Keys.following(current::get)))) {
            driver.kms(1);
            current.set(SealedKeys.keyManagers(sealed));
            driver.kms(1);

            assertThat(server.connections())
                    .map(it -> it.clientCertificate().orElseThrow())
                    .containsExactly(open.certificate(), sealed.certificate());
        } finally {
            Security.removeProvider(hsm.getName());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CRT", "BOUNCY_CASTLE"})
    void anEngineThatCannotUseSuchAKeyFailsInBuild(TlsEngine engine) {
        KeyManager[] keys = SealedKeys.keyManagers(CLIENTS.issue(KeyType.EC_P256, "client"));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> PqHttpClient.builder()
                        .engine(engine)
                        .tlsKeyManagersProvider(() -> keys)
                        .build())
                .withMessageContainingAll(
                        engine == TlsEngine.CRT ? "cannot ask a key manager" : "cannot be exported",
                        ThisJdk.HAS_HYBRID ? "[BORINGSSL, JDK]" : "[BORINGSSL]");
    }

    @Test
    void aTls12ServerThatWantsACertificateIsNotTakenForOneWithMlDsa() {
        try (TestEndpoint server = TestEndpoint.builder()
                        .tls12Only()
                        .requireClientCertificate(CLIENTS)
                        .start();
                Driver driver = new Driver(
                        Flavor.BORINGSSL_SYNC, server, o -> o.cipherPreference(CipherPreference.preferPostQuantum()))) {
            assertThatThrownBy(() -> driver.get("/"))
                    .hasMessageContaining("asked for a client certificate, and none was sent")
                    .hasMessageNotContaining("ML-DSA");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aMissingClientCertificateFailsTheCall(TlsEngine engine) {
        try (TestEndpoint server =
                        TestEndpoint.builder().requireClientCertificate(CLIENTS).start();
                Driver driver = new Driver(Flavor.sync(engine), server)) {
            assertThatThrownBy(() -> driver.get("/"))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining("client certificate");
            assertThat(server.counts().requests()).isZero();
        }
    }
}
