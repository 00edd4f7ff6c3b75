package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.PqEvidence;
import io.github.pqtls.jsse.PqSslContext;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the report says of a service most of whose clients know nothing of pq-tls. */
class WholeServiceTest {
    @TempDir
    Path folder;

    @Test
    void theHeadlineClaimsOnlyTheClientThatWasWatched() throws Exception {
        try (WholeService service = new WholeService(folder)) {
            assertThat(service.run())
                    .contains(
                            "SDK 2 got []",
                            "SDK 1 got []",
                            "PostgreSQL got 42",
                            "Redis got 1",
                            "RestClient got {}",
                            "WebClient got {}");

            assertThat(service.groupsSeenByServers())
                    .isEqualTo(Map.of(
                            "SDK 2", List.of("X25519MLKEM768"),
                            "SDK 1", List.of("X25519"),
                            "PostgreSQL", List.of("x25519"),
                            "Redis", List.of("x25519"),
                            "RestClient", List.of("X25519"),
                            "WebClient", List.of("X25519")));
            assertThat(Jvm.report(folder, service.sdk2, 0))
                    .contains(
                            "Post-quantum: 1.",
                            "The watched calls were post-quantum. Watched: calls of the AWS SDK for Java 2, and TLS"
                                    + " connections made through pq-tls. Not watched: other libraries (such as SDK 1, database drivers"
                                    + " and other HTTP clients), a relocated SDK, an SDK in another class loader")
                    .doesNotContainIgnoringCase("every");
            String database = "localhost:" + service.postgres.port();
            assertThat(Jvm.report(folder, service.sdk2, 2, "--whole-process", "--expect", database))
                    .contains("Cannot tell: no traffic was seen to " + database, "1 process ran without the agent");
        }
    }

    @Test
    void theServiceMakesEveryCallWithTheStarterThatItMakesWithoutItOrWithItTurnedOff() throws Exception {
        try (WholeService service = new WholeService(folder)) {
            List<String> without = calls(service.runWithoutOurJars());
            // A properties file keeps such a space.
            String off = service.run("-Dpqtls.enabled=false ");
            assertThat(service.sdk2.counts().requestsByGroup()).isEqualTo(Map.of("x25519", 2L));
            assertThat(folder.resolve("evidence")).doesNotExist();
            assertThat(off).containsOnlyOnce("pqtls.enabled is false");

            assertThat(without)
                    .hasSize(6)
                    .allMatch(call -> call.contains(" got "))
                    .isEqualTo(calls(off))
                    .isEqualTo(calls(service.run()));
            assertThat(service.sdk2.counts().requestsByGroup()).isEqualTo(Map.of("x25519", 2L, "X25519MLKEM768", 1L));
        }
    }

    /** Redis answers with a count of all the runs. */
    private static List<String> calls(String output) {
        return output.lines()
                .filter(line -> line.matches("\\w+( \\d)? (got|failed:) .*"))
                .map(line -> line.replaceFirst("^(Redis got) \\d+", "$1 a number"))
                .toList();
    }

    @Test
    void withTheAgentTheReportNamesTheFiveClassicalClients() throws Exception {
        try (WholeService service = new WholeService(folder)) {
            assertThat(service.run(Evidence.AGENT, "-Dpqtls.guard=warn")).doesNotContain("failed");

            Evidence evidence = Evidence.in(folder, 1);
            assertThat(evidence.processes()).isOne();
            assertThat(evidence.rows()).hasSize(6);
            assertThat(evidence.only(service.sdk2.port()).summary()).isEqualTo("POST_QUANTUM X25519MLKEM768 1");
            Map.of(
                            service.sdk1.uri().getPort(), "com.amazonaws",
                            service.postgres.port(), "org.postgresql",
                            service.redis.port(), "lettuce",
                            service.restClient.uri().getPort(), "reactor",
                            service.webClient.uri().getPort(), "reactor")
                    .forEach((port, library) -> {
                        assertThat(evidence.only(port).summary()).isEqualTo("CLASSICAL x25519 1");
                        assertThat(evidence.only(port).library()).contains(library);
                        assertThat(evidence.only(port).remedy()).contains("The client did not offer the hybrid.");
                    });
        }
    }

    @Test
    void theStartersSettingsMakeTheAgentRefuseThem() throws Exception {
        try (WholeService service = new WholeService(folder)) {
            String output = service.run(Evidence.AGENT, "-Dpqtls.vault.enabled=false");

            assertThat(output).contains("SDK 2 got []");
            List<String> others = List.of("SDK 1", "PostgreSQL", "Redis", "RestClient", "WebClient");
            others.forEach(
                    client -> assertThat(output).containsPattern(client + " failed: .*agent refused a connection"));
            assertThat(others).map(service.groupsSeenByServers()::get).allMatch(List::isEmpty);
            assertThat(Evidence.in(folder, 0).headline()).startsWith("Every call was post-quantum.");
        }
    }

    @ParameterizedTest(name = "with the starter: {0}")
    @ValueSource(booleans = {false, true})
    void upgradedItMakesEveryCallPostQuantumAndStillServesHttps(boolean starter) throws Exception {
        try (WholeService service = new WholeService(folder);
                Jvm running = service.serve(starter, Evidence.UPGRADE, Evidence.FILE, "-Dpqtls.guard=refuse")) {
            HttpResponse<Void> served = HttpClient.newBuilder()
                    .sslContext(Run.ORACLE.context(null, Pki.CA.trustManagers()))
                    .build()
                    .send(
                            HttpRequest.newBuilder(URI.create(
                                            "https://localhost:" + running.await("Serving on port (\\d+)\\n")))
                                    .build(),
                            HttpResponse.BodyHandlers.discarding());
            running.terminate();
            running.exit();

            assertThat(served.statusCode()).isEqualTo(404);
            assertThat(served.version()).isEqualTo(HttpClient.Version.HTTP_2);
            assertThat(calls(running.output())).hasSize(6).allMatch(call -> call.contains(" got "));
            assertThat(service.groupsSeenByServers().values()).hasSize(6).containsOnly(List.of("X25519MLKEM768"));
            assertThat(Jvm.report(folder, service.sdk2, 0, "--whole-process")).contains("Every call was post-quantum.");
        }
    }

    /** This also shows that the server's account can say something other than X25519. */
    @Test
    void aDatabaseOnOurContextIsNamedByHostAndPort() throws Exception {
        try (Database redis = Database.redis(folder, ServerTls.HYBRID);
                Socket socket = PqSslContext.builder()
                        .cipherPreference(CipherPreference.requirePostQuantum())
                        .trustedCertificates(Pki.in(folder).ca())
                        .build()
                        .sslContext()
                        .getSocketFactory()
                        .createSocket("localhost", redis.port())) {
            socket.setSoTimeout(30_000);
            socket.getOutputStream().write("PING\r\n".getBytes(StandardCharsets.US_ASCII));

            assertThat(socket.getInputStream().readNBytes(5)).asString().isEqualTo("+PONG");
            assertThat(redis.groupsThatCarriedData()).containsExactly("X25519MLKEM768");
            assertThat(PqEvidence.snapshot().endpoints())
                    .map(PqEvidence.Endpoint::endpoint)
                    .contains("localhost:" + redis.port());
        }
    }
}
