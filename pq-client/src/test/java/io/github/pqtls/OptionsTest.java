package io.github.pqtls;

import static io.github.pqtls.NamedGroup.MLKEM1024;
import static io.github.pqtls.NamedGroup.SECP256R1_MLKEM768;
import static io.github.pqtls.NamedGroup.X25519;
import static io.github.pqtls.NamedGroup.X25519_KYBER768_DRAFT00;
import static io.github.pqtls.NamedGroup.X25519_MLKEM768;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.support.ThisJdk;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestEndpoint;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.net.ssl.TrustManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.utils.AttributeMap;

class OptionsTest {
    private static CipherPreference only(NamedGroup... groups) {
        return CipherPreference.builder().groups(groups).build();
    }

    private static Arguments options(Object expected, UnaryOperator<PqHttpClient.Builder> options) {
        return Arguments.of(expected, options);
    }

    @Test
    void thePresetsArePinned() {
        assertThat(CipherPreference.requirePostQuantum())
                .hasToString("[X25519MLKEM768, SecP256r1MLKEM768, SecP384r1MLKEM1024] on TLS 1.3");
        assertThat(CipherPreference.preferPostQuantum())
                .hasToString(
                        "[X25519MLKEM768, SecP256r1MLKEM768, SecP384r1MLKEM1024, x25519, secp256r1, secp384r1] on TLS 1.3 or 1.2");
        assertThat(CipherPreference.classical()).hasToString("[x25519, secp256r1, secp384r1] on TLS 1.3 or 1.2");
    }

    @Test
    void aPreferenceIsAValueWhoseOrderMatters() {
        assertThat(only(X25519_MLKEM768, X25519))
                .isEqualTo(only(X25519_MLKEM768, X25519))
                .hasSameHashCodeAs(only(X25519_MLKEM768, X25519))
                .isNotEqualTo(only(X25519, X25519_MLKEM768));
    }

    @Test
    void aPreferenceThatMakesNoSenseIsRejected() {
        assertThatIllegalArgumentException().isThrownBy(() -> only()).withMessageContaining("at least one group");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> only(X25519, X25519))
                .withMessageContaining("repeated");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> CipherPreference.builder()
                        .groups(X25519_MLKEM768)
                        .minimumTlsVersion(TlsVersion.TLS_1_2)
                        .build())
                .withMessageContaining("TLS 1.2 can use none");
    }

    @Test
    void groupNamesAreForgivingButAMisspeltOneListsTheValidNames() {
        for (NamedGroup group : NamedGroup.values()) {
            assertThat(NamedGroup.fromName(" " + group.ianaName().toUpperCase(Locale.ROOT) + " "))
                    .isEqualTo(group);
            assertThat(NamedGroup.fromName(group.name())).isEqualTo(group);
        }
        assertThat(NamedGroup.fromName("P-256")).isEqualTo(NamedGroup.SECP256R1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> NamedGroup.fromName("X25519MLKEM786"))
                .withMessageContainingAll("X25519MLKEM786", "X25519MLKEM768", "secp384r1");
    }

    static Stream<Arguments> automaticChoices() {
        return Stream.of(
                options(TlsEngine.CRT, o -> o),
                options(
                        TlsEngine.CRT,
                        o -> o.cipherPreference(CipherPreference.classical()).sessionResumption(false)),
                options(TlsEngine.BORINGSSL, o -> o.sessionResumption(true)),
                options(TlsEngine.BORINGSSL, o -> o.tlsTrustManagersProvider(TestCa.create()::trustManagers)),
                options(TlsEngine.BORINGSSL, o -> o.cipherPreference(only(X25519))),
                options(TlsEngine.BORINGSSL, o -> o.cipherPreference("*.test", only(MLKEM1024))),
                options(
                        ThisJdk.HAS_HYBRID ? TlsEngine.JDK : TlsEngine.BOUNCY_CASTLE,
                        o -> o.cipherPreference(only(SECP256R1_MLKEM768))));
    }

    @ParameterizedTest
    @MethodSource("automaticChoices")
    void theAutomaticEngineIsTheFirstThatCanHonourTheOptions(
            TlsEngine expected, UnaryOperator<PqHttpClient.Builder> options) {
        try (PqHttpClient client = options.apply(PqHttpClient.builder()).build()) {
            assertThat(client.engine()).isEqualTo(expected);
        }
    }

    static Stream<Arguments> invalidOptions() {
        return Stream.of(
                options("maxConcurrency is 0", o -> o.maxConcurrency(0)),
                options("minIdleConnections is -1", o -> o.minIdleConnections(-1)),
                options(
                        "minIdleConnections (3) is above maxConcurrency (2)",
                        o -> o.maxConcurrency(2).minIdleConnections(3)),
                options(
                        "handshakes without pause",
                        o -> o.minIdleConnections(1).connectionTimeToLive(Duration.ofMillis(5))),
                options("connectionMaxIdleTime is PT0S", o -> o.connectionMaxIdleTime(Duration.ZERO)),
                options("connectionTimeToLive is PT-1S", o -> o.connectionTimeToLive(Duration.ofSeconds(-1))),
                options("connectionTimeout is PT0S", o -> o.connectionTimeout(Duration.ZERO)),
                options("connectionAcquisitionTimeout is PT0S", o -> o.connectionAcquisitionTimeout(Duration.ZERO)),
                options("tlsNegotiationTimeout is PT0S", o -> o.tlsNegotiationTimeout(Duration.ZERO)),
                options("readTimeout is PT-1S", o -> o.readTimeout(Duration.ofSeconds(-1))),
                options("writeTimeout is PT-1S", o -> o.writeTimeout(Duration.ofSeconds(-1))),
                options(
                        "Keep one of them",
                        o -> o.trustedCertificates(Path.of("ca.pem")).tlsTrustManagersProvider(() -> null)),
                options("no X509TrustManager", o -> o.tlsTrustManagersProvider(() -> new TrustManager[0])),
                options("PqTuning.auto()", o -> o.tuner(new PoolTuner() {})),
                options(
                        "no scheme, port or path",
                        o -> o.cipherPreference("https://kms.test", CipherPreference.classical())),
                options(
                        "no scheme, port or path",
                        o -> o.cipherPreference("kms.test:443", CipherPreference.classical())),
                options(
                        "can never apply",
                        o -> o.cipherPreference("*.test", CipherPreference.classical())
                                .cipherPreference("kms.test", CipherPreference.requirePostQuantum())),
                options(
                        "no host",
                        o -> o.proxyConfiguration(
                                ProxyConfiguration.builder().port(8080).build())),
                options(
                        "between 1 and 65535",
                        o -> o.proxyConfiguration(
                                ProxyConfiguration.builder().host("p").port(0).build())),
                options(
                        "cannot resume TLS 1.3 sessions. Name one that can, "
                                + (ThisJdk.HAS_HYBRID ? "[BORINGSSL, JDK]" : "[BORINGSSL]"),
                        o -> o.engine(TlsEngine.CRT).sessionResumption(true)),
                options("cannot resume", o -> o.engine(TlsEngine.BOUNCY_CASTLE).sessionResumption(true)),
                options(
                        "does not have the group X25519Kyber768Draft00",
                        o -> o.engine(TlsEngine.CRT).cipherPreference(only(X25519_KYBER768_DRAFT00))),
                options(
                        "No TLS engine can be used",
                        o -> o.sessionResumption(true)
                                .cipherPreference(
                                        ThisJdk.HAS_HYBRID ? CipherPreference.cnsa2() : only(SECP256R1_MLKEM768))));
    }

    @ParameterizedTest
    @MethodSource("invalidOptions")
    void invalidOptionsFailInBuild(String message, UnaryOperator<PqHttpClient.Builder> options) {
        PqHttpClient.Builder builder = options.apply(PqHttpClient.builder());

        assertThatIllegalArgumentException().isThrownBy(builder::build).withMessageContaining(message);
    }

    @Test
    void thereIsNoTrustAllSwitch() {
        AttributeMap trustAll = AttributeMap.builder()
                .put(SdkHttpConfigurationOption.TRUST_ALL_CERTIFICATES, true)
                .build();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> PqAsyncHttpClient.builder().buildWithDefaults(trustAll))
                .withMessageContaining("always verified");
    }

    @Test
    void hugeDurationsMeanNever() throws Exception {
        Duration forever = Duration.ofSeconds(Long.MAX_VALUE);
        try (TestEndpoint server = TestEndpoint.start();
                Driver driver = new Driver(
                        Flavor.CRT_SYNC,
                        server,
                        o -> o.connectionTimeout(forever)
                                .readTimeout(forever)
                                .writeTimeout(forever)
                                .connectionMaxIdleTime(forever)
                                .connectionTimeToLive(forever)
                                .tlsNegotiationTimeout(forever)
                                .connectionAcquisitionTimeout(forever))) {
            driver.kms(2);

            assertThat(server.counts().used()).isEqualTo(1);
        }
    }

    @Test
    void aWarmUpChecksItsArguments() {
        try (PqHttpClient client = PqHttpClient.builder().maxConcurrency(4).build()) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() ->
                            client.warmUp(URI.create("https://localhost:1"), 5).join())
                    .withMessageContaining("0 to 4");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> client.warmUp(URI.create("kms.test"), 1).join())
                    .withMessageContaining("no host");
        }
    }
}
