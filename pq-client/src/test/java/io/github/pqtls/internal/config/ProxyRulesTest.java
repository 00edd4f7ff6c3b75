package io.github.pqtls.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.pqtls.ProxyConfiguration;
import io.github.pqtls.internal.address.Endpoint;
import java.util.Base64;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            127.0.0.0/8        ; 127.0.0.1   ; true
            10.1.128.0/17      ; 10.1.200.3  ; true
            10.1.128.0/17      ; 10.1.127.3  ; false
            0.0.0.0/0          ; 10.1.127.3  ; true
            0.0.0.0/0          ; kms.eu.test ; false
            10.0.0.0/33        ; 10.0.0.0    ; false
            fd00::/8           ; fd12::1     ; true
            fd00::/8           ; 10.0.0.1    ; false
            0:0:0:0:0:0:0:1    ; ::1         ; true
            [::1]:8443         ; ::1         ; true
            127.0.0.1:8443     ; 127.0.0.1   ; true
            127.0.0.1:443      ; 127.0.0.1   ; false
            .eu.test:8443      ; kms.eu.test ; true
            eu.test.           ; kms.eu.test ; true
            10.*               ; 10.2.3.4    ; true
            """)
    void noProxyTakesRangesPortsAndAnySpellingOfAnAddress(String list, String host, boolean direct) {
        assertThat(proxyFor(Endpoint.of("https", host, 8443), Map.of(), Map.of("HTTPS_PROXY", "p:1", "NO_PROXY", list))
                        == null)
                .isEqualTo(direct);
    }

    @Test
    void aProxyThatIsNeverUsedIsNoError() {
        assertThat(proxyFor(KMS, Map.of("http.proxyHost", "p", "http.proxyPort", "none"), Map.of()))
                .isNull();
        assertThat(proxyFor(KMS, Map.of(), Map.of("HTTP_PROXY", "socks5://127.0.0.1:1080", "NO_PROXY", "*")))
                .isNull();

        ProxyRules rules =
                new ProxyRules(null, name -> null, Map.of("HTTPS_PROXY", "socks5://p:1", "NO_PROXY", "eu.test")::get);
        assertThat(rules.forEndpoint(KMS)).isNull();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rules.forEndpoint(Endpoint.of("https", "kms.us.test", 443)))
                .withMessageContaining("HTTPS_PROXY is not an HTTP proxy's URL");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
                ; http.proxyUser=ann http.proxyPassword=pw     ; ann:pw
                ; https.proxyUser=ann https.proxyPassword=pw   ; ann:pw
                ; HTTP_PROXY=http://ann:pw@elsewhere:1         ; ann:pw
                ; HTTPS_PROXY=http://ann:pw@own:1              ; ann:pw
                ; HTTPS_PROXY=http://ann:pw@elsewhere:1        ;
            bob ; http.proxyPassword=pw                        ; bob:pw
            bob ; http.proxyUser=ann http.proxyPassword=pw     ; bob:
            """)
    void aProxyThatTheBuilderNamesTakesItsCredentialsFromOutside(String user, String settings, String sent) {
        Map<String, String> outside = Stream.of(settings.split(" "))
                .collect(Collectors.toMap(pair -> pair.split("=", -1)[0], pair -> pair.split("=", -1)[1]));
        ProxyConfiguration own =
                ProxyConfiguration.builder().host("own").port(1).username(user).build();

        Proxy proxy = new ProxyRules(own, outside::get, outside::get).forEndpoint(KMS);

        assertThat(proxy).hasToString("http://own:1");
        assertThat(proxy.authorization())
                .isEqualTo(sent == null ? null : "Basic " + Base64.getEncoder().encodeToString(sent.getBytes(UTF_8)));
    }
}
