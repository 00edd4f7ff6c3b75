package io.github.pqtls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.support.Logs;
import io.github.pqtls.support.TestProxy;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.ServerConnection;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestEndpoint;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.http.SdkHttpMethod;

/** What the preference lets through, always as the server saw it. */
class EnforcementTest {
    private static final String HYBRID = "X25519MLKEM768";

    @ParameterizedTest
    @EnumSource
    void everyRequestIsHybridByDefaultAndTheReportAgreesWithTheServer(Flavor flavor) throws Exception {
        try (TestEndpoint server = TestEndpoint.start();
                Driver driver = new Driver(flavor, server)) {
            driver.kms(5);

            assertThat(server.counts().requestsByGroup()).containsExactly(entry(HYBRID, 5L));
            assertThat(server.connections()).hasSize(1);
            assertThat(driver.handshakes).hasSize(1);
            ServerConnection seen = server.connections().get(0);
            Handshake reported = driver.handshakes.get(0);
            assertThat(reported.group().ianaName()).isEqualTo(seen.group());
            assertThat(reported.cipherSuite()).isEqualTo(seen.cipherSuite());
            assertThat(reported.resumed()).isEqualTo(seen.resumed()).isFalse();
            assertThat(reported.helloRetryRequest())
                    .isEqualTo(seen.helloRetryRequest())
                    .isFalse();
            assertThat(seen.tlsVersion()).isEqualTo("TLSv1.3");
            assertThat(seen.serverName()).contains("localhost");
            assertThat(reported.tlsVersion()).isEqualTo(TlsVersion.TLS_1_3);
            assertThat(reported.postQuantum()).isTrue();
            assertThat(reported.engine()).isEqualTo(flavor.engine);
            assertThat(reported.endpoint()).isEqualTo(server.uri());
            assertThat(reported.address())
                    .isEqualTo(new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port()));
            assertThat(reported.bytesSent()).isBetween(1216L, server.counts().bytesIn());
            assertThat(reported.bytesReceived())
                    .isBetween(1120L, server.counts().bytesOut());
            assertThat(driver.stats().requestsByGroup()).containsExactly(entry(NamedGroup.X25519_MLKEM768, 5L));
            assertThat(driver.stats().postQuantumHandshakes()).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void strictIsRefusedWhileLenientIsServedInTheSameJvm(Flavor flavor) throws Exception {
        try (TestEndpoint server = TestEndpoint.builder()
                        .groups("x25519", "secp256r1")
                        .maxRequestsPerConnection(1)
                        .start();
                Logs logs = new Logs();
                Driver strict = new Driver(flavor, server);
                Driver lenient =
                        new Driver(flavor, server, o -> o.cipherPreference(CipherPreference.preferPostQuantum()))) {
            assertThatThrownBy(() -> strict.kms(1))
                    .isInstanceOf(PqPolicyException.class)
                    .hasMessageContainingAll(server.uri().toString(), HYBRID, "pqtls probe", "preferPostQuantum()")
                    .hasMessageContaining(
                            flavor.engine == TlsEngine.CRT ? "chose the classical group" : "handshake_failure");
            assertThat(server.counts().requests()).isZero();
            assertThat(server.counts().handshakes()).isZero();
            assertThat(server.counts().accepted())
                    .as("ten dials, and no retry by the SDK")
                    .isEqualTo(10);
            assertThat(strict.stats().refusedHandshakes()).isEqualTo(10);
            assertThat(strict.handshakes).isEmpty();

            lenient.kms(3);

            assertThat(lenient.handshakes).hasSize(3).noneMatch(Handshake::postQuantum);
            assertThat(server.counts().requestsByGroup())
                    .containsExactly(entry(lenient.handshakes.get(0).group().ianaName(), 3L));
            assertThat(lenient.stats().classicalHandshakes()).isEqualTo(3);
            assertThat(logs.warningsAbout(server.uri()))
                    .singleElement()
                    .asString()
                    .contains("not post-quantum");
        }
    }

    @ParameterizedTest
    @EnumSource
    void tls12IsRefusedByNameAndServedWhenAllowed(Flavor flavor) throws Exception {
        try (TestEndpoint server = TestEndpoint.builder()
                        .tls12Only()
                        .maxRequestsPerConnection(1)
                        .start();
                Driver strict = new Driver(flavor, server);
                Driver lenient = new Driver(
                        flavor,
                        server,
                        o -> o.cipherPreference(CipherPreference.preferPostQuantum())
                                .sessionResumption(
                                        flavor.engine == TlsEngine.BORINGSSL || flavor.engine == TlsEngine.JDK))) {
            assertThatThrownBy(() -> strict.kms(1))
                    .isInstanceOf(PqPolicyException.class)
                    .hasMessageContaining("TLS 1.2");
            assertThat(server.counts().requests()).isZero();

            lenient.kms(4);

            ServerConnection seen = server.connections().get(0);
            assertThat(seen.tlsVersion()).isEqualTo("TLSv1.2");
            assertThat(lenient.handshakes).hasSize(4).allSatisfy(reported -> {
                assertThat(reported.tlsVersion()).isEqualTo(TlsVersion.TLS_1_2);
                assertThat(reported.postQuantum()).isFalse();
                assertThat(reported.group().ianaName()).isEqualTo(seen.group());
                assertThat(reported.cipherSuite()).isEqualTo(seen.cipherSuite());
            });
            assertThat(lenient.stats().refusedHandshakes()).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aPartlyUpgradedFleetServesEveryCallAndNoneClassically(Flavor flavor) throws Exception {
        try (TestEndpoint server = TestEndpoint.builder()
                        .classicalEvery(3)
                        .maxRequestsPerConnection(1)
                        .start();
                Driver driver = new Driver(flavor, server)) {
            driver.kms(30);

            assertThat(server.counts().requestsByGroup()).containsExactly(entry(HYBRID, 30L));
            assertThat(driver.stats().refusedHandshakes()).isGreaterThanOrEqualTo(10);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aPartlyUpgradedFleetServesParallelCalls(TlsEngine engine) throws Exception {
        try (TestEndpoint server = TestEndpoint.builder()
                        .classicalEvery(3)
                        .maxRequestsPerConnection(1)
                        .handler(e -> e.respond(200, Map.of(), new byte[0]))
                        .start();
                Driver driver = new Driver(Flavor.sync(engine), server)) {
            var calls = IntStream.range(0, 40).mapToObj(i -> driver.start("/")).toList();

            calls.forEach(CompletableFuture::join);
            assertThat(server.counts().requestsByGroup()).containsExactly(entry(HYBRID, 40L));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "CRT, X25519MLKEM768",
        "CRT, SecP256r1MLKEM768",
        "CRT, SecP384r1MLKEM1024",
        "BORINGSSL, X25519MLKEM768",
        "BOUNCY_CASTLE, X25519MLKEM768",
        "BOUNCY_CASTLE, SecP256r1MLKEM768",
        "BOUNCY_CASTLE, SecP384r1MLKEM1024",
        "JDK, X25519MLKEM768",
        "JDK, SecP256r1MLKEM768",
        "JDK, SecP384r1MLKEM1024"
    })
    void theReportedGroupIsTheServersEvenAfterAHelloRetryRequest(TlsEngine engine, String group) throws Exception {
        try (TestEndpoint server = TestEndpoint.builder().groups(group).start();
                Driver driver = new Driver(Flavor.sync(engine), server)) {
            driver.kms(1);

            assertThat(server.counts().requestsByGroup()).containsExactly(entry(group, 1L));
            assertThat(driver.handshakes.get(0).group().ianaName()).isEqualTo(group);
            assertThat(driver.handshakes.get(0).helloRetryRequest())
                    .isEqualTo(server.connections().get(0).helloRetryRequest())
                    .isEqualTo(!group.equals(HYBRID));
        }
    }

    @Test
    void aHybridThatTheEngineLacksIsARefusalThatSaysSo() {
        try (TestEndpoint server =
                        TestEndpoint.builder().groups("SecP256r1MLKEM768").start();
                Driver driver = new Driver(Flavor.BORINGSSL_SYNC, server)) {
            assertThatThrownBy(() -> driver.kms(1))
                    .isInstanceOf(PqPolicyException.class)
                    .hasMessageContaining("BORINGSSL engine has only [X25519MLKEM768]");
            assertThat(server.counts().requests()).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "BORINGSSL, MLKEM1024",
        "BOUNCY_CASTLE, MLKEM1024",
        "BORINGSSL, X25519Kyber768Draft00",
        "BORINGSSL, secp384r1",
        "JDK, secp384r1"
    })
    void aGroupOutsideThePresetsIsUsedWhenNamed(TlsEngine engine, String group) throws Exception {
        CipherPreference only =
                CipherPreference.builder().groups(NamedGroup.fromName(group)).build();
        try (TestEndpoint server = TestEndpoint.builder().groups(HYBRID, group).start();
                Driver driver = new Driver(Flavor.sync(engine), server, o -> o.cipherPreference(only))) {
            driver.kms(1);

            assertThat(server.counts().requestsByGroup()).containsExactly(entry(group, 1L));
            assertThat(server.connections().get(0).offeredGroups()).containsExactly(group);
        }
    }

    @ParameterizedTest
    @EnumSource
    void classicalOffersNoMlKem(TlsEngine engine) throws Exception {
        try (TestEndpoint server = TestEndpoint.start();
                Driver driver = new Driver(
                        Flavor.sync(engine), server, o -> o.cipherPreference(CipherPreference.classical()))) {
            driver.kms(1);

            assertThat(server.connections().get(0).offeredGroups())
                    .isNotEmpty()
                    .noneMatch(name -> name.matches("(?i).*(kem|kyber).*"));
            assertThat(server.connections().get(0).postQuantum()).isFalse();
        }
    }

    @ParameterizedTest
    @EnumSource
    void plainHttpIsRefusedUnlessThePreferenceForItsHostAllowsClassical(Flavor flavor) throws Exception {
        try (TestProxy plain = new TestProxy(null);
                Driver strict = new Driver(flavor, URI.create("http://localhost:" + plain.port()), o -> {});
                Driver lenient = new Driver(
                        flavor,
                        URI.create("http://localhost:" + plain.port()),
                        o -> o.cipherPreference("LOCAL*", CipherPreference.preferPostQuantum()))) {
            assertThatThrownBy(() -> strict.kms(1))
                    .isInstanceOf(PqPolicyException.class)
                    .hasMessageContainingAll("no TLS", "https://");
            assertThat(plain.requests).isEmpty();

            assertThat(lenient.get("/").text()).isEqualTo("plain");
            assertThat(lenient.stats().plaintextRequests()).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void eachHostGetsThePreferenceOfItsPattern(TlsEngine engine) throws Exception {
        TestCa ca = TestCa.create();
        try (TestEndpoint server = TestEndpoint.builder()
                        .groups("x25519", "secp256r1")
                        .ca(ca)
                        .certificate(ca.issue(KeyType.EC_P256, "kms.test", "other.test"))
                        .handler(e -> e.respond(200, Map.of(), new byte[0]))
                        .start();
                Driver driver = new Driver(
                        Flavor.sync(engine),
                        server,
                        o -> o.cipherPreference(CipherPreference.preferPostQuantum())
                                .cipherPreference("kms.*", CipherPreference.requirePostQuantum()))) {
            driver.send(driver.request(SdkHttpMethod.GET, "/").host("other.test"), null);

            assertThatThrownBy(() ->
                            driver.send(driver.request(SdkHttpMethod.GET, "/").host("KMS.test"), null))
                    .isInstanceOf(PqPolicyException.class);
            assertThat(server.counts().requests()).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aWarmUpIsRefusedToo(TlsEngine engine) {
        try (TestEndpoint server = TestEndpoint.builder().groups("secp256r1").start();
                Driver driver = new Driver(Flavor.sync(engine), server)) {
            assertThatThrownBy(() -> driver.client.warmUp(server.uri(), 4).join())
                    .hasCauseInstanceOf(PqPolicyException.class);
            assertThat(server.counts().handshakes()).isZero();
        }
    }
}
