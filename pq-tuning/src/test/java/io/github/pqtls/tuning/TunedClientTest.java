package io.github.pqtls.tuning;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.github.pqtls.PqHttpClient;
import io.github.pqtls.PqSdkHttpService;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.testkit.TestHandler;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;

/** The tuner on a real client and real sockets. How fast it is belongs to the benchmarks. */
class TunedClientTest {
    private static final TestHandler OK = e -> e.respond(200, Map.of(), new byte[0]);

    private final PqTuning tuning = PqTuning.auto();

    private PqHttpClient.Builder client(TestEndpoint server) {
        return PqHttpClient.builder()
                .trustedCertificates(server.caFile())
                .tuner(tuning)
                .tlsNegotiationTimeout(Duration.ofSeconds(30));
    }

    private static void call(PqHttpClient client, URI uri) throws IOException {
        client.prepareRequest(HttpExecuteRequest.builder()
                        .request(SdkHttpRequest.builder()
                                .uri(uri)
                                .method(SdkHttpMethod.GET)
                                .build())
                        .build())
                .call();
    }

    @Test
    void itTurnsResumptionOnAndLearnsTheRequestCap() throws Exception {
        try (TestEndpoint server = TestEndpoint.builder()
                        .handler(OK)
                        .maxRequestsPerConnection(5)
                        .start();
                PqHttpClient client = client(server).build()) {
            for (int i = 0; i < 40; i++) {
                call(client, server.uri());
            }

            assertThat(client.engine()).isEqualTo(TlsEngine.BORINGSSL);
            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 40L));
            assertThat(server.counts().resumed()).isPositive();
            assertThat(tuning.explain(server.uri())).contains("40 calls", "after 5 requests", "Resumption: on");
        }
        assertThat(tuning.explain()).startsWith("No open client");
    }

    @Test
    void onAnEngineThatCannotResumeItSaysSoAndStillReplacesConnectionsWithHandshakesOnly() throws Exception {
        try (TestEndpoint server = TestEndpoint.builder()
                        .handler(OK)
                        .idleTimeout(Duration.ofSeconds(1))
                        .start();
                PqHttpClient client = client(server).engine(TlsEngine.CRT).build()) {
            call(client, server.uri());
            while (server.counts().handshakes() < 3) {
                Thread.sleep(20);
            }

            assertThat(server.counts().requests()).isEqualTo(1);
            assertThat(tuning.explain()).contains("the CRT engine cannot resume", "The server closed");
        }
    }

    @Test
    void afterASilentDropItLendsNoConnectionThatWasIdleAsLong() throws Exception {
        try (TestEndpoint server = TestEndpoint.builder()
                        .handler(OK)
                        .silentDropAfterIdle(Duration.ofMillis(1500))
                        .start();
                PqHttpClient client =
                        client(server).readTimeout(Duration.ofSeconds(2)).build()) {
            call(client, server.uri());
            Thread.sleep(1700);
            assertThatThrownBy(() -> call(client, server.uri())).isInstanceOf(SocketTimeoutException.class);
            call(client, server.uri());

            Thread.sleep(1700);
            call(client, server.uri());

            assertThat(server.counts().requests()).isEqualTo(3);
            assertThat(tuning.explain()).contains("silently dropped 1 connection");
        }
    }

    @Test
    void anExplicitNoToResumptionWins() {
        try (PqHttpClient client =
                PqHttpClient.builder().tuner(tuning).sessionResumption(false).build()) {
            assertThat(client.engine()).isEqualTo(TlsEngine.CRT);
        }
    }

    @Test
    void aPropertyTurnsItOnForTheClientsThatTheSdkSelects() {
        System.setProperty("pqtls.tuner", " Auto ");
        try (PqHttpClient client =
                        new PqSdkHttpService().createHttpClientBuilder().build();
                PqHttpClient byCode = PqHttpClient.create()) {
            assertThat(client.engine()).isEqualTo(TlsEngine.BORINGSSL);
            assertThat(byCode.engine()).isEqualTo(TlsEngine.CRT);
        } finally {
            System.clearProperty("pqtls.tuner");
        }
    }

    @Test
    void itRemembersABoundedNumberOfHosts() {
        try (PqHttpClient client = PqHttpClient.builder().tuner(tuning).build()) {
            for (int port = 1; port <= 2000; port++) {
                client.warmUp(URI.create("https://localhost:" + port), 0).join();
            }

            assertThat(tuning.explain().lines().filter(line -> line.startsWith("https://")))
                    .hasSize(256)
                    .contains("https://localhost:2000");
        }
    }

    @Test
    void badLimitsAreRejected() {
        assertThatIllegalArgumentException()
                .isThrownBy(PqTuning.builder().maxHandshakesPerMinute(-1)::build)
                .withMessageContaining("0 or more");
        assertThatIllegalArgumentException()
                .isThrownBy(PqTuning.builder().stopAfter(Duration.ZERO)::build)
                .withMessageContaining("1 second");
    }

    @Test
    void itsLogicHasNoIoNoThreadsAndNoClockOfItsOwn() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.netty..", "java.nio..", "..internal.net..", "..internal.engine..", "..internal.client..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(System.class, Thread.class, Instant.class, Socket.class)
                .check(new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .importPackages("io.github.pqtls.tuning"));
    }
}
