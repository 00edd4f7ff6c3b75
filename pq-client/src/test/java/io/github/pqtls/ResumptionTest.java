package io.github.pqtls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.testkit.ServerConnection;
import io.github.pqtls.testkit.TestEndpoint;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.http.SdkHttpMethod;

class ResumptionTest {
    private static TestEndpoint.Builder oneRequestEach() {
        return TestEndpoint.builder().maxRequestsPerConnection(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"BORINGSSL_SYNC", "BORINGSSL_ASYNC", "JDK_SYNC", "JDK_ASYNC"})
    void reconnectsResumeAndStayHybrid(Flavor flavor) throws Exception {
        try (TestEndpoint server = oneRequestEach().start();
                Driver driver = new Driver(
                        flavor,
                        server,
                        o -> o.engine(flavor.engine == TlsEngine.JDK ? flavor.engine : null)
                                .sessionResumption(true))) {
            driver.kms(30);

            assertThat(driver.client.engine()).isEqualTo(flavor.engine);
            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 30L));
            assertThat(server.counts().resumed())
                    .isEqualTo(driver.stats().resumedHandshakes())
                    .isGreaterThanOrEqualTo(27);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BORINGSSL_SYNC", "BORINGSSL_ASYNC", "JDK_SYNC", "JDK_ASYNC"})
    void aTicketDoesNotOpenAClassicalNode(Flavor flavor) throws Exception {
        try (TestEndpoint server = oneRequestEach().classicalEvery(3).start();
                Driver driver = new Driver(flavor, server, o -> o.sessionResumption(true))) {
            driver.kms(30);

            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 30L));
            assertThat(server.counts().resumed()).isPositive();
            assertThat(driver.stats().refusedHandshakes()).isGreaterThanOrEqualTo(10);
        }
    }

    @ParameterizedTest
    @EnumSource
    void nothingResumesByDefault(TlsEngine engine) throws Exception {
        try (TestEndpoint server = oneRequestEach().start();
                Driver driver = new Driver(Flavor.sync(engine), server)) {
            driver.kms(3);

            assertThat(server.counts().used()).isEqualTo(3);
            assertThat(server.counts().resumed()).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BORINGSSL_SYNC", "JDK_SYNC"})
    void rotatedTicketKeysGiveACleanFullHandshake(Flavor flavor) throws Exception {
        try (TestEndpoint server = oneRequestEach().start();
                Driver driver = new Driver(flavor, server, o -> o.sessionResumption(true))) {
            driver.kms(2);
            server.rotateTicketKeys();
            driver.kms(1);

            assertThat(server.connections())
                    .extracting(ServerConnection::resumed)
                    .containsExactly(false, true, false);
            assertThat(driver.handshakes).extracting(Handshake::resumed).containsExactly(false, true, false);
            assertThat(server.counts().accepted()).isEqualTo(3);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BORINGSSL_SYNC", "JDK_SYNC"})
    void aTicketCrossesToNoOtherClientOrHost(Flavor flavor) throws Exception {
        try (TestEndpoint server = oneRequestEach()
                        .handler(e -> e.respond(200, Map.of(), new byte[0]))
                        .start();
                Driver first = new Driver(flavor, server, o -> o.sessionResumption(true));
                Driver second = new Driver(flavor, server, o -> o.sessionResumption(true))) {
            first.get("/");
            second.get("/");
            first.send(first.request(SdkHttpMethod.GET, "/").host("127.0.0.1"), null);
            first.get("/");

            assertThat(server.connections())
                    .extracting(ServerConnection::resumed)
                    .containsExactly(false, false, false, true);
        }
    }
}
