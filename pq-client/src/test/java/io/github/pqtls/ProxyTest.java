package io.github.pqtls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.support.TestProxy;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestEndpoint;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.time.Duration;
import java.util.Set;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.http.SdkHttpMethod;

class ProxyTest {
    private static final String PASSWORD = "p@ss:w\u00f6rd";

    private static ProxyConfiguration.Builder through(TestProxy proxy) {
        return ProxyConfiguration.builder()
                .host("localhost")
                .port(proxy.port())
                .username("ann")
                .password(PASSWORD)
                .nonProxyHosts(Set.of());
    }

    @ParameterizedTest
    @EnumSource
    void aTunnelStaysPostQuantum(Flavor flavor) throws Exception {
        try (TestEndpoint server = TestEndpoint.start();
                TestProxy proxy = new TestProxy("ann:" + PASSWORD);
                Driver driver = new Driver(
                        flavor, server, o -> o.proxyConfiguration(through(proxy).build()))) {
            driver.kms(2);

            assertThat(proxy.requests).containsExactly("CONNECT localhost:" + server.port() + " HTTP/1.1");
            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 2L));
        }
    }

    @ParameterizedTest
    @EnumSource
    void theGateJudgesTheTunnelAndNotAProxysOwnTls(TlsEngine engine) throws Exception {
        TestCa ca = TestCa.create();
        SSLContext proxyTls = SSLContext.getInstance("TLS");
        proxyTls.init(ca.issue(KeyType.EC_P256, "localhost").keyManagers(), null, null);
        try (TestEndpoint hybrid = TestEndpoint.builder().ca(ca).start();
                TestEndpoint classical =
                        TestEndpoint.builder().ca(ca).groups("secp256r1").start();
                TestProxy proxy = new TestProxy("ann:" + PASSWORD, proxyTls.getServerSocketFactory());
                Driver driver = new Driver(
                        Flavor.sync(engine),
                        hybrid,
                        o -> o.proxyConfiguration(through(proxy).scheme("https").build()))) {
            driver.kms(1);

            assertThatThrownBy(() ->
                            driver.send(driver.request(SdkHttpMethod.GET, "/").port(classical.port()), null))
                    .isInstanceOf(PqPolicyException.class);
            assertThat(hybrid.counts().requestsByGroup()).containsOnlyKeys("X25519MLKEM768");
            assertThat(classical.counts().requests()).isZero();
            assertThat(proxy.requests).hasSize(1 + 10);
        }
    }

    @Test
    void aWrongPasswordIsNamedButNotShown() throws Exception {
        try (TestEndpoint server = TestEndpoint.start();
                TestProxy proxy = new TestProxy("ann:other");
                Driver driver = new Driver(
                        Flavor.CRT_SYNC,
                        server,
                        o -> o.proxyConfiguration(through(proxy).build()))) {
            assertThatThrownBy(() -> driver.get("/"))
                    .isInstanceOf(ConnectException.class)
                    .hasMessageContainingAll("407", "password")
                    .hasMessageNotContaining(PASSWORD);
            assertThat(server.counts().accepted()).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "CRT, kms.test, 0",
        "BORINGSSL, *.TEST, 0",
        "BOUNCY_CASTLE, *, 0",
        "CRT, *.other.test, 1",
        "CRT, ms.test, 1"
    })
    void nonProxyHostsGoDirect(TlsEngine engine, String pattern, int tunnels) throws Exception {
        TestCa ca = TestCa.create();
        try (TestEndpoint server = TestEndpoint.builder()
                        .ca(ca)
                        .certificate(ca.issue(KeyType.EC_P256, "kms.test"))
                        .start();
                TestProxy proxy = new TestProxy(null);
                Driver driver = new Driver(
                        Flavor.sync(engine),
                        URI.create("https://kms.test:" + server.port()),
                        o -> o.trustedCertificates(server.caFile())
                                .proxyConfiguration(through(proxy)
                                        .nonProxyHosts(Set.of(pattern))
                                        .build()))) {
            driver.kms(1);

            assertThat(proxy.requests).hasSize(tunnels);
            assertThat(server.counts().requestsByGroup()).containsOnlyKeys("X25519MLKEM768");
        }
    }

    @Test
    void aPlainRequestGoesToTheProxyWithItsWholeUrl() throws Exception {
        try (TestProxy proxy = new TestProxy("ann:" + PASSWORD);
                Driver driver = new Driver(
                        Flavor.CRT_SYNC,
                        URI.create("http://kms.test:81"),
                        o -> o.cipherPreference(CipherPreference.preferPostQuantum())
                                .proxyConfiguration(through(proxy).build()))) {
            assertThat(driver.get("/a").text()).isEqualTo("plain");
            assertThat(proxy.requests).containsExactly("GET http://kms.test:81/a HTTP/1.1");
        }
    }

    @Test
    void aProxyThatSaysNothingMeetsTheConnectionTimeout() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
                Driver driver = new Driver(
                        Flavor.CRT_SYNC,
                        URI.create("https://kms.test:1"),
                        o -> o.connectionTimeout(Duration.ofMillis(200))
                                .proxyConfiguration(ProxyConfiguration.builder()
                                        .host("localhost")
                                        .port(silent.getLocalPort())
                                        .nonProxyHosts(Set.of())
                                        .build()))) {
            assertThatThrownBy(() -> driver.get("/"))
                    .isInstanceOf(ConnectException.class)
                    .hasMessageContaining("connectionTimeout of 200 ms");
        }
    }
}
