package io.github.pqtls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.support.OddServer;
import io.github.pqtls.testkit.ServerConnection;
import io.github.pqtls.testkit.TestEndpoint;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.http.SdkHttpMethod;

/** Certificates at the edges of what the engines take. */
class OddCertificateTest {
    @TempDir
    Path folder;

    private static List<String> names(int count) {
        return Stream.concat(
                        IntStream.range(1, count).mapToObj(i -> "tenant-" + i + ".service.example.test"),
                        Stream.of("localhost"))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "*.0.0.1"})
    void aDnsNameNeverVouchesForAnAddress(String name) throws Exception {
        try (OddServer server = new OddServer(folder, 0, List.of(name));
                Driver driver = server.client(null, "127.0.0.1")) {
            assertThatThrownBy(() -> driver.get("/"))
                    .isInstanceOf(SSLHandshakeException.class)
                    .hasMessageContaining("not for the host name 127.0.0.1");
            assertThat(server.requests).isEmpty();
        }
    }

    @Test
    void anAddressIsNotSentAsSniAndOnlyItsEndpointLeavesTheCrt() throws Exception {
        try (TestEndpoint server = TestEndpoint.builder().start();
                Driver driver = new Driver(Flavor.CRT_SYNC, server, o -> o.engine(null))) {
            driver.send(driver.request(SdkHttpMethod.GET, "/").host("127.0.0.1"), null);
            driver.get("/");

            assertThat(driver.handshakes)
                    .extracting(Handshake::engine)
                    .containsExactly(TlsEngine.BORINGSSL, TlsEngine.CRT);
            assertThat(server.connections())
                    .extracting(ServerConnection::serverName)
                    .containsExactly(Optional.empty(), Optional.of("localhost"));
        }
    }

    @ParameterizedTest
    @EnumSource
    @NullSource
    void aChainOfEightIntermediatesIsServedOrHasItsTrueCause(TlsEngine engine) throws Exception {
        try (OddServer server = new OddServer(folder, 8, List.of("localhost"));
                Driver driver = server.client(engine, "localhost")) {
            if (engine == TlsEngine.CRT) {
                assertThatThrownBy(() -> driver.get("/"))
                        .isInstanceOf(SSLHandshakeException.class)
                        .hasMessageContainingAll("sends 9 certificates", "at most 7", "BORINGSSL");
            } else {
                driver.get("/");
            }
            assertThat(server.requests).hasSize(engine == TlsEngine.CRT ? 0 : 1);
        }
    }

    @ParameterizedTest
    @EnumSource
    @NullSource
    void aCertificateWith2500NamesIsServedOrHasItsTrueCause(TlsEngine engine) throws Exception {
        try (OddServer server = new OddServer(folder, 0, names(2500));
                Driver driver = server.client(engine, "localhost")) {
            if (engine != null && engine != TlsEngine.BORINGSSL) {
                assertThatThrownBy(() -> driver.get("/"))
                        .isInstanceOf(SSLHandshakeException.class)
                        .hasMessageContaining(engine == TlsEngine.CRT ? "64 KiB" : "exceeds the maximum");
            } else {
                driver.get("/");
                assertThat(server.requests).hasSize(1);
            }
        }
    }

    @Test
    void theCrtTakesWhatIsJustWithinItsLimits() throws Exception {
        try (OddServer server = new OddServer(folder, 6, names(1700));
                Driver driver = server.client(TlsEngine.CRT, "localhost")) {
            driver.get("/");
            assertThat(server.requests).hasSize(1);
        }
    }
}
