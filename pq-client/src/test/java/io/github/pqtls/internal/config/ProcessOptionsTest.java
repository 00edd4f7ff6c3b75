package io.github.pqtls.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.PqSdkHttpService;
import io.github.pqtls.internal.address.Endpoint;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProcessOptionsTest {
    private static ProcessOptions read(Map<String, String> properties) {
        return ProcessOptions.read(new ExternalSettings(properties, Map.of("PATH", "/bin")));
    }

    @Test
    void anySettingMakesTheGuardWarnAndNoneLeavesItInert() {
        assertThat(read(Map.of("pqtlsx", "1", "pqtls.guard", " "))).isSameAs(ProcessOptions.INERT);
        assertThat(read(Map.of("software.amazon.awssdk.http.service.impl", PqSdkHttpService.class.getName()))
                        .guard())
                .isEqualTo(ProcessOptions.Guard.WARN);
        assertThat(read(Map.of("pqtls.readTimeout", "1s")).guard()).isEqualTo(ProcessOptions.Guard.WARN);
        assertThat(ProcessOptions.read(new ExternalSettings(Map.of(), Map.of("PQTLS_GUARD", "'Off'")))
                        .guard())
                .isEqualTo(ProcessOptions.Guard.OFF);
    }

    @ParameterizedTest
    @CsvSource({"PQTLS_HOST_PREFERENCES_%d_", "PQTLS_HOSTPREFERENCES_%d", "pqtls.host-preferences[%d]"})
    void theAgentReadsAListThatIsGivenAsSpringTakesIt(String key) {
        ProcessOptions options = read(ExternalSettings.asWithoutSpring(Map.of(
                key.formatted(10), "*=prefer", key.formatted(2), "kms.*=require", "pqtls.warm-up.services[0]", "kms")));

        assertThat(options.mistake()).isNull();
        assertThat(options.preferences().ruleFor(Endpoint.of("https", "kms.test", 443)))
                .isEqualTo(CipherPreference.requirePostQuantum());
        assertThat(options.preferences().ruleFor(Endpoint.of("https", "other.test", 443)))
                .isEqualTo(CipherPreference.preferPostQuantum());
    }

    @ParameterizedTest
    @CsvSource({"pqtls.gaurd, refuse", "pqtls.cipherPreference, prefr", "pqtls.hostPreferences, https://a=prefer"})
    void aMistakeStopsOnlyAnApplicationThatAskedForRefusal(String key, String value) {
        ProcessOptions lenient = read(Map.of(key, value));

        assertThat(lenient.preferences().all()).containsExactly(CipherPreference.requirePostQuantum());
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(Map.of(key, value, "pqtls.guard", "refuse")))
                .withMessage(lenient.mistake());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pqtls.guard            | deny          | Valid values: off, warn, refuse
            pqtls.evidenceFile     | e-{id}.json   | Valid placeholders: {run}, {pid}, {host}
            pqtls.evidenceFile     | e-${pid}.json | Valid placeholders
            pqtls.evidenceFile     | .             | is a folder
            pqtls.evidenceFile     | new/          | is a folder
            pqtls.evidenceInterval | 10ms          | Give 1s or more
            pqtls.jmx              | yes           | Valid values: true, false
            """)
    void aBadValueNamesTheRemedy(String key, String value, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(Map.of(key, value)))
                .withMessageContainingAll(key, message);
    }
}
