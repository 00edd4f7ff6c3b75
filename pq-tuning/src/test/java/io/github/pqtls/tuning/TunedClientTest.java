package io.github.pqtls.tuning;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.nio.charset.StandardCharsets.UTF_8;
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
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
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
            while (server.counts().handshakes() < 4) {
                Thread.sleep(20);
            }

            assertThat(server.counts().requests()).isEqualTo(1);
            assertThat(tuning.explain()).contains("the CRT engine cannot resume", "The server closed");
        }
    }

    @Test
    void afterTwoSilentDropsItLendsNoConnectionThatWasIdleAsLong() throws Exception {
        try (TestEndpoint server = TestEndpoint.builder()
                        .handler(OK)
                        .silentDropAfterIdle(Duration.ofMillis(1500))
                        .start();
                PqHttpClient client =
                        client(server).readTimeout(Duration.ofSeconds(2)).build()) {
            for (String verdict :
                    List.of("Only a guess: A call got no answer", "Confirmed: The path silently dropped")) {
                call(client, server.uri());
                Thread.sleep(1700);
                assertThatThrownBy(() -> call(client, server.uri())).isInstanceOf(SocketTimeoutException.class);
                assertThat(tuning.explain()).contains(verdict);
            }
            call(client, server.uri());

            Thread.sleep(1700);
            call(client, server.uri());

            assertThat(server.counts().requests()).isEqualTo(4);
        }
    }

    @Test
    void aThrottlingExceptionWithStatus400BringsThePoolDown() throws Exception {
        Semaphore room = new Semaphore(52);
        TestHandler handler = e -> {
            if (room.tryAcquire()) {
                Thread.sleep(400);
                room.release();
                OK.handle(e);
            } else {
                e.respond(400, Map.of(), "{\"__type\":\"ThrottlingException\"}".getBytes(UTF_8));
            }
        };
        ExecutorService callers = Executors.newCachedThreadPool();
        try (TestEndpoint server = TestEndpoint.builder().handler(handler).start();
                PqHttpClient client = client(server)
                        .connectionAcquisitionTimeout(Duration.ofSeconds(60))
                        .build()) {
            client.warmUp(server.uri(), 50).join();
            Callable<Void> caller = () -> {
                while (!tuning.explain().contains("calls at once")) {
                    call(client, server.uri());
                }
                return null;
            };

            for (Future<Void> done : callers.invokeAll(Collections.nCopies(80, caller))) {
                done.get();
            }

            assertThat(tuning.explain()).containsPattern("Pool size: 5[0-2],");
        } finally {
            callers.shutdownNow();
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
    void theInternalsDoNotLeadBackToTheEntrance() {
        noClasses()
                .that()
                .resideInAPackage("..internal")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(PqTuning.class)
                .check(new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .importPackages("io.github.pqtls.tuning"));
    }

    @Test
    void itsLogicHasNoIoNoThreadsAndNoClockOfItsOwn() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "..io.netty..", "java.nio..", "..internal.net..", "..internal.engine..", "..internal.client..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(System.class, Thread.class, Instant.class, Socket.class)
                .check(new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .importPackages("io.github.pqtls.tuning"));
    }
}
