package io.github.pqtls.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.address.Endpoint;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.utils.AttributeMap;

class ExternalOptionsTest {
    private static ClientOptions read(Map<String, String> properties, Map<String, String> variables) {
        return ExternalOptions.read(new ExternalSettings(properties, variables));
    }

    @Test
    void everyOptionIsReadWhateverItsCaseAndSpaces() {
        ClientOptions options = read(
                Map.of(
                        " PQTLS.CipherPreference ",
                        " Prefer ",
                        "pqtls.engine",
                        "bouncy-castle",
                        "pqtls.read-timeout",
                        "1.5 S",
                        "pqtls.writeTimeout",
                        "0",
                        "pqtls.connection.timeout",
                        "pt3s",
                        "pqtls.tuner",
                        "OFF",
                        "pqtls.trustedCertificates",
                        " My CA.pem "),
                Map.of(
                        "PQTLS_MAX_CONCURRENCY",
                        " 7",
                        "pqtls_min_idle_connections",
                        "'2'",
                        "PQTLS_SESSION_RESUMPTION",
                        "False",
                        "PQTLS_CONNECTION_MAX_IDLE_TIME",
                        "5m",
                        "PQTLS_CONNECTION_TIME_TO_LIVE",
                        "1h",
                        "PQTLS_TLS_NEGOTIATION_TIMEOUT",
                        "250ms",
                        "PQTLS_CONNECTION_ACQUISITION_TIMEOUT",
                        "2 seconds",
                        "PATH",
                        "/bin"));

        assertThat(options.cipherPreference).isEqualTo(CipherPreference.preferPostQuantum());
        assertThat(options.engine).isEqualTo(TlsEngine.BOUNCY_CASTLE);
        assertThat(options.trustedCertificates).isEqualTo(Path.of("My CA.pem"));
        assertThat(options.sessionResumption).isFalse();
        assertThat(List.of(options.maxConcurrency, options.minIdleConnections)).containsExactly(7, 2);
        assertThat(List.of(
                        options.readTimeout,
                        options.writeTimeout,
                        options.connectionTimeout,
                        options.connectionMaxIdleTime,
                        options.connectionTimeToLive,
                        options.tlsNegotiationTimeout,
                        options.connectionAcquisitionTimeout))
                .map(Duration::toMillis)
                .containsExactly(1500L, 0L, 3000L, 300_000L, 3_600_000L, 250L, 2000L);
    }

    @Test
    void aPropertyBeatsAVariableAndAnEmptyValueIsUnset() {
        ClientOptions options = read(
                Map.of("pqtls.maxConcurrency", "3", "pqtls.engine", " "),
                Map.of("PQTLS_MAX_CONCURRENCY", "9", "PQTLS_ENGINE", "crt"));

        assertThat(options.maxConcurrency).isEqualTo(3);
        assertThat(options.engine).isEqualTo(TlsEngine.CRT);
    }

    @Test
    void hostRulesKeepTheirOrder() {
        HostPreferences preferences = read(
                        Map.of(
                                "pqtls.hostPreferences",
                                " KMS.*.test = require ; [fd00::1]=prefer, *.test=X25519MLKEM768+x25519,"),
                        Map.of("PQTLS_CIPHER_PREFERENCE", "classical"))
                .resolve(AttributeMap.empty())
                .preferences();

        assertThat(Stream.of("kms.eu.test.", "[FD00::1]", "kms.test", "kms.eu.test.example"))
                .map(host -> preferences.forEndpoint(Endpoint.of("https", host, 443)))
                .containsExactly(
                        CipherPreference.requirePostQuantum(),
                        CipherPreference.preferPostQuantum(),
                        CipherPreference.builder()
                                .groups(NamedGroup.X25519_MLKEM768, NamedGroup.X25519)
                                .build(),
                        CipherPreference.classical());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pqtls.cypherPreference  | require | Valid names: pqtls.cipherPreference, pqtls.hostPreferences
            pqtls.cipherPreference  | requier | Valid values: require, prefer, classical, cnsa2, or a list of groups from [X25519MLKEM768
            pqtls.hostPreferences   | kms.*   | Write pattern=preference
            pqtls.hostPreferences   | a=strong| Valid values: require
            pqtls.engine            | openssl | Valid values: auto, CRT, BORINGSSL, BOUNCY_CASTLE
            pqtls.sessionResumption | ture    | Valid values: true, false
            pqtls.tuner             | on      | Valid values: auto, off
            pqtls.tuner             | auto    | Add the dependency io.github.pqtls:pq-tuning
            pqtls.maxConcurrency    | many    | a whole number
            pqtls.readTimeout       | 30      | Give a number with a unit
            """)
    void aMisspeltKeyOrValueNamesTheValidOnes(String key, String value, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(Map.of(key, value), Map.of()))
                .withMessageContainingAll(key, message);
    }

    @Test
    void aMisspeltVariableListsVariables() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(Map.of(), Map.of("PQTLS_ENGIN", "crt")))
                .withMessageContainingAll("PQTLS_ENGIN.", "PQTLS_CIPHER_PREFERENCE, PQTLS_HOST_PREFERENCES");
    }

    @Test
    void twoSpellingsMustAgree() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(
                        Map.of("pqtls.cipherPreference", "require", "pqtls.cipher-preference", "prefer"), Map.of()))
                .withMessageContaining("two values");
    }

    @Property(tries = 500, seed = "20261225")
    void aHostPatternAgreesWithItsRegularExpression(@ForAll("patterns") String glob, @ForAll("hosts") String host) {
        assertThat(new HostPattern(glob).matches(host))
                .isEqualTo(host.matches(glob.replace(".", "\\.").replace("*", ".*")));
    }

    @Provide
    Arbitrary<String> patterns() {
        return Arbitraries.strings().withChars("ab.**").ofMaxLength(5);
    }

    @Provide
    Arbitrary<String> hosts() {
        return Arbitraries.strings().withChars("ab.").ofMaxLength(6);
    }
}
