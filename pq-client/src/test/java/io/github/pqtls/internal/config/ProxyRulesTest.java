package io.github.pqtls.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.pqtls.ProxyConfiguration;
import io.github.pqtls.internal.Endpoint;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxyRulesTest {
    private static final Endpoint KMS = Endpoint.of("https", "kms.eu.test", 443);

    private static Proxy proxyFor(Endpoint endpoint, Map<String, String> properties, Map<String, String> variables) {
        return new ProxyRules(null, properties::get, variables::get).forEndpoint(endpoint);
    }

    @Test
    void theBuilderBeatsPropertiesWhichBeatVariables() {
        Map<String, String> properties = Map.of("https.proxyHost", "by-property", "https.proxyPort", "2");
        Map<String, String> variables = Map.of("HTTPS_PROXY", "by-variable:3", "http_proxy", "http://plain:4/");
        ProxyConfiguration.Builder builder = ProxyConfiguration.builder();

        assertThat(proxyFor(KMS, properties, variables)).hasToString("http://by-property:2");
        assertThat(proxyFor(Endpoint.of("http", "kms.test", 80), properties, variables))
                .hasToString("http://plain:4");
        assertThat(new ProxyRules(builder.useSystemPropertyValues(false).build(), properties::get, variables::get)
                        .forEndpoint(KMS))
                .hasToString("http://by-variable:3");
        assertThat(new ProxyRules(builder.useEnvironmentVariableValues(false).build(), properties::get, variables::get)
                        .forEndpoint(KMS))
                .isNull();
        assertThat(new ProxyRules(
                                ProxyConfiguration.builder().host("own").port(1).build(),
                                properties::get,
                                variables::get)
                        .forEndpoint(KMS))
                .hasToString("http://own:1");
    }

    @Test
    void credentialsInAUrlAreDecodedAndNeverShown() {
        Proxy proxy = proxyFor(KMS, Map.of(), Map.of("https_proxy", "http://ann:p%40ss+w@rd%@proxy:8080"));

        assertThat(proxy).hasToString("http://proxy:8080");
        assertThat(proxy.authorization())
                .isEqualTo("Basic " + Base64.getEncoder().encodeToString("ann:p@ss+w@rd%".getBytes(UTF_8)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> proxyFor(KMS, Map.of(), Map.of("https_proxy", "socks5://ann:secret@proxy:1080")))
                .withMessageContaining("HTTPS_PROXY is not an HTTP proxy's URL")
                .withMessageNotContaining("secret");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            kms.eu.test          ; true  ; true
            other, *.EU.test     ; true  ; true
            a|*                  ; true  ; true
            eu.test              ; true  ; false
            .eu.test             ; true  ; false
            u.test               ; false ; false
            kms.eu.test.other    ; false ; false
            """)
    void directHosts(String list, boolean byNoProxy, boolean byProperty) {
        assertThat(proxyFor(KMS, Map.of(), Map.of("HTTPS_PROXY", "p:1", "NO_PROXY", list)) == null)
                .isEqualTo(byNoProxy);
        assertThat(proxyFor(KMS, Map.of("http.nonProxyHosts", list), Map.of("HTTPS_PROXY", "p:1")) == null)
                .isEqualTo(byProperty);
    }
}
