package io.github.pqtls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.support.ThisJdk;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.testkit.TestHandler;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.http.SdkHttpMethod;

/** An engine that was not named gives way to one that reaches the server. The interop tests have the key types. */
class AutomaticEngineTest {
    private static final TestHandler OK = e -> e.respond(200, Map.of(), new byte[0]);

    /** The first engine after the CRT that has the hybrids on NIST curves. */
    private static final TlsEngine NEXT_WITH_NIST_HYBRIDS =
            ThisJdk.HAS_HYBRID ? TlsEngine.JDK : TlsEngine.BOUNCY_CASTLE;

    private static TestEndpoint.Builder server(String... groups) {
        return TestEndpoint.builder().groups(groups).maxRequestsPerConnection(1).handler(OK);
    }

    @ParameterizedTest
    @CsvSource({
        "false, x25519 X25519MLKEM768, CRT, BORINGSSL, X25519MLKEM768, 10",
        "false, x25519 SecP256r1MLKEM768, CRT, BOUNCY_CASTLE, SecP256r1MLKEM768, 11",
        "true, SecP384r1MLKEM1024, BORINGSSL, CRT, SecP384r1MLKEM1024, 10"
    })
    void theNextEngineServesUnderTheSamePreferenceAndIsRemembered(
            boolean resuming, String groups, TlsEngine own, TlsEngine usual, String group, int refusals)
            throws Exception {
        TlsEngine serving = usual == TlsEngine.BOUNCY_CASTLE ? NEXT_WITH_NIST_HYBRIDS : usual;
        for (Flavor flavor : List.of(Flavor.CRT_SYNC, Flavor.CRT_ASYNC)) {
            try (TestEndpoint server = server(groups.split(" ")).start();
                    TestEndpoint ordinary =
                            server("X25519MLKEM768").ca(server.ca()).start();
                    Driver driver =
                            new Driver(flavor, server, o -> o.engine(null).sessionResumption(resuming))) {
                for (int i = 0; i < 4; i++) {
                    driver.get("/");
                }
                driver.send(driver.request(SdkHttpMethod.GET, "/").port(ordinary.port()), null);

                assertThat(server.counts().requestsByGroup()).containsExactly(entry(group, 4L));
                assertThat(server.counts().accepted()).isEqualTo(4 + refusals);
                assertThat(driver.handshakes)
                        .extracting(Handshake::engine)
                        .containsExactly(serving, serving, serving, serving, own);
                assertThat(driver.client.engine()).isEqualTo(own);
            }
        }
    }

    @Test
    void aClassicalServerIsRefusedAfterOneMoreDialForEachOtherEngine() {
        try (TestEndpoint server = server("x25519", "secp256r1").start();
                Driver driver = new Driver(Flavor.CRT_SYNC, server, o -> o.engine(null))) {
            assertThatThrownBy(() -> driver.kms(1))
                    .isInstanceOf(PqPolicyException.class)
                    .hasMessageContainingAll(
                            ThisJdk.HAS_HYBRID ? "13 dials" : "12 dials",
                            "chose the classical group",
                            ThisJdk.HAS_HYBRID
                                    ? "[CRT, BORINGSSL, JDK, BOUNCY_CASTLE]"
                                    : "[CRT, BORINGSSL, BOUNCY_CASTLE]",
                            "signature algorithms");
            assertThat(server.counts().accepted()).isEqualTo(ThisJdk.HAS_HYBRID ? 13 : 12);
            assertThat(server.counts().requests()).isZero();
        }
    }

    @Test
    void neitherAnOldVersionNorARejectedCertificateGetsASecondOpinion() {
        TestCa ca = TestCa.create();
        try (TestEndpoint old = TestEndpoint.builder().ca(ca).tls12Only().start();
                TestEndpoint wrong = TestEndpoint.builder()
                        .ca(ca)
                        .certificate(ca.issue(KeyType.EC_P256, "other.test"))
                        .start();
                Driver driver =
                        new Driver(Flavor.CRT_SYNC, old, o -> o.engine(null).sessionResumption(true))) {
            assertThatThrownBy(() -> driver.get("/")).hasMessageContaining("TLS 1.2");
            assertThatThrownBy(() ->
                            driver.send(driver.request(SdkHttpMethod.GET, "/").port(wrong.port()), null))
                    .hasMessageContaining("host name localhost");

            assertThat(old.counts().accepted()).isEqualTo(10);
            assertThat(wrong.counts().accepted()).isEqualTo(1);
        }
    }

    @Test
    void anEngineThatCannotHonourTheOptionsIsNotTried() throws Exception {
        try (TestEndpoint server = server("SecP384r1MLKEM1024").start();
                Driver driver = new Driver(
                        Flavor.CRT_SYNC,
                        server.uri(),
                        o -> o.engine(null).tlsTrustManagersProvider(server.ca()::trustManagers))) {
            driver.get("/");

            assertThat(driver.handshakes).extracting(Handshake::engine).containsExactly(NEXT_WITH_NIST_HYBRIDS);
            assertThat(server.counts().requestsByGroup()).containsOnlyKeys("SecP384r1MLKEM1024");
        }
    }

    @Test
    void aPathThatSwallowsTheCrtsHelloIsCrossedByTheSdksRetryOnBoringSsl() throws Exception {
        try (TestEndpoint server =
                        TestEndpoint.builder().maxClientHelloSize(1400).start();
                Driver driver = new Driver(
                        Flavor.CRT_SYNC, server, o -> o.engine(null).tlsNegotiationTimeout(Duration.ofSeconds(2)))) {
            driver.kms(1);

            assertThat(driver.handshakes).extracting(Handshake::engine).containsExactly(TlsEngine.BORINGSSL);
            assertThat(server.counts().requestsByGroup()).containsOnlyKeys("X25519MLKEM768");
        }
    }
}
