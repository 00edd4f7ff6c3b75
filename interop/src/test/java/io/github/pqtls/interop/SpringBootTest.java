package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.PqHttpClient;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.testkit.TestHandler;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;

/** The sample service as an executable jar, on Spring Boot 4 and 3, with the libraries that each one manages. */
class SpringBootTest {
    private static final String STARTED = "Tomcat started on port (\\d+)";

    private final HttpClient http =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

    @TempDir
    Path folder;

    static Stream<Path> jars() {
        return Stream.of("target", "target-boot3")
                .map(build ->
                        Path.of("../samples/spring-boot", build, "service.jar").toAbsolutePath());
    }

    private static TestEndpoint withSecret(TestEndpoint server) {
        try (SecretsManagerClient secrets = Sdk.at(server.uri(), SecretsManagerClient.builder())
                .httpClientBuilder(PqHttpClient.builder()
                        .cipherPreference(CipherPreference.preferPostQuantum())
                        .trustedCertificates(server.caFile()))
                .build()) {
            secrets.createSecret(r -> r.name("sample").secretString("{\"key-id\": \"" + server.createKey() + "\"}"));
        }
        server.reset();
        return server;
    }

    private CompletableFuture<HttpResponse<String>> encrypt(String port) {
        return http.sendAsync(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/encrypt"))
                        .POST(HttpRequest.BodyPublishers.ofString("hello"))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private String actuator(String port, String endpoint) throws Exception {
        HttpResponse<String> response = http.send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/actuator/" + endpoint))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return response.body();
    }

    @ParameterizedTest
    @MethodSource("jars")
    void itLoadsItsSecretAndCallsKmsPostQuantumToItsLastRequest(Path jar) throws Exception {
        AtomicReference<Callable<?>> beforeFailingOnce = new AtomicReference<>();
        TestHandler handler = exchange -> {
            Callable<?> action = beforeFailingOnce.getAndSet(null);
            if (action == null) {
                exchange.serveAws();
            } else {
                action.call();
                exchange.resetConnection();
            }
        };
        try (TestEndpoint server =
                        withSecret(TestEndpoint.builder().handler(handler).start());
                Jvm service = new Jvm(folder, server, List.of("-jar", jar.toString(), "--server.port=0"))) {
            String port = service.await(STARTED);

            assertThat(encrypt(port).get().statusCode()).isEqualTo(200);
            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 2L));
            assertThat(actuator(port, "prometheus"))
                    .contains(
                            "pqtls_requests_total{group=\"X25519MLKEM768\",protection=\"post-quantum\"} 2.0",
                            "pqtls_requests_total{group=\"unknown\",protection=\"uncovered\"} 0.0");
            assertThat(actuator(port, "health/pqtls"))
                    .contains("\"status\":\"UP\"", "\"verdict\":\"POST_QUANTUM\"")
                    .containsPattern(
                            "\"headline\":\"The watched calls were post-quantum.* Not watched: other libraries");
            assertThat(actuator(port, "pqtls"))
                    .contains(
                            "\"services\":[\"SecretsManager\",\"Kms\"]",
                            "\"engine\":\"BORINGSSL\"",
                            "\"tuner\":[\"" + server.uri());

            // The SDK's retry needs a new connection, and gets it while the service is shutting down.
            beforeFailingOnce.set(() -> {
                service.terminate();
                return service.await("(Commencing graceful shutdown)");
            });
            assertThat(encrypt(port).get().statusCode()).isEqualTo(200);
            service.exit();

            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 4L));
            assertThat(service.output()).doesNotContain(" WARN ", " ERROR ");
            assertThat(Jvm.report(folder, server, 0))
                    .contains("Post-quantum: 4.")
                    .doesNotContain("killed");
        }
    }

    @ParameterizedTest
    @MethodSource("jars")
    void aKmsThatRefusesDegradesHealthButLeavesTheServiceUp(Path jar) throws Exception {
        TestCa ca = TestCa.create();
        try (TestEndpoint secrets = withSecret(TestEndpoint.builder().ca(ca).start());
                TestEndpoint kms =
                        TestEndpoint.builder().ca(ca).groups("x25519").start();
                Jvm service = new Jvm(
                        folder,
                        secrets,
                        List.of("-Daws.endpointUrlKms=" + kms.uri(), "-jar", jar.toString(), "--server.port=0"))) {
            String port = service.await(STARTED);
            service.await("(The warm-up of .* failed)");

            assertThat(encrypt(port).get().statusCode()).isEqualTo(500);
            assertThat(actuator(port, "health"))
                    .contains("\"status\":\"DEGRADED\"", "\"refusedEndpoints\":[\"" + kms.uri());
            assertThat(kms.counts().requests()).isZero();
        }
    }

    @ParameterizedTest
    @MethodSource("jars")
    void itDoesNotStartAgainstAClassicalServer(Path jar) throws Exception {
        try (TestEndpoint server =
                        withSecret(TestEndpoint.builder().groups("x25519").start());
                Jvm service = new Jvm(folder, server, List.of("-jar", jar.toString(), "--server.port=0"))) {
            assertThat(service.exit()).isEqualTo(1);
            assertThat(service.output())
                    .contains(
                            "APPLICATION FAILED TO START",
                            "could not be made over post-quantum TLS",
                            "Refused " + server.uri());
            assertThat(server.counts().requests()).isZero();
        }
    }

    @ParameterizedTest
    @MethodSource("jars")
    void itNeedsNeitherActuatorNorMicrometer(Path jar) throws Exception {
        String classPath = unpack(jar, "actuator|boot-health|boot-micrometer|micrometer-(core|registry|jakarta)");
        try (TestEndpoint server = withSecret(TestEndpoint.start());
                Jvm service = new Jvm(
                        folder,
                        server,
                        List.of("-cp", classPath, "io.github.pqtls.samples.boot.Service", "--server.port=0"))) {
            assertThat(encrypt(service.await(STARTED)).get().statusCode()).isEqualTo(200);
            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 2L));
        }
    }

    @Test
    void withoutTheStarterItsYamlIsAnEscapeThatIsWarnedAboutReportedAndStopped() throws Exception {
        String classPath = unpack(jars().findFirst().orElseThrow(), "pq-spring-boot-starter");
        Function<String, List<String>> with =
                flag -> List.of(flag, "-cp", classPath, "io.github.pqtls.samples.boot.Service", "--server.port=0");
        try (TestEndpoint server = withSecret(TestEndpoint.start())) {
            // The sample's own file asks for refusal. That stops the start, but only the JVM's setting stops the
            // secret.
            try (Jvm service = new Jvm(folder, server, with.apply("-Dunrelated=1"))) {
                assertThat(service.exit()).isEqualTo(1);
                assertThat(service.output()).contains("has been fetched without them", "pq-spring-boot-starter");
                assertThat(server.counts().requests()).isEqualTo(1);
            }

            Files.writeString(folder.resolve("application.yml"), "pqtls: {cipher-preference: require, guard: warn}");
            server.reset();
            try (Jvm service = new Jvm(folder, server, with.apply("-Dpqtls.evidenceFile=evidence/e.json"))) {
                service.await(STARTED);
                service.terminate();
                service.exit();
                assertThat(service.output())
                        .contains(
                                "[pqtls.cipher-preference,",
                                "they enforce nothing",
                                "is not enforced for a call to SecretsManager");
            }
            assertThat(server.counts().requests()).isEqualTo(1);
            assertThat(Jvm.report(folder, server, 1)).contains("Not covered: 1.", "pq-spring-boot-starter");

            server.reset();
            try (Jvm service = new Jvm(folder, server, with.apply("-Dpqtls.guard=refuse"))) {
                assertThat(service.exit()).isEqualTo(1);
                assertThat(service.output()).contains("The guard refused a call to SecretsManager");
            }
            assertThat(server.counts().accepted()).isZero();
        }
    }

    private String unpack(Path jar, String leftOut) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                Path file = folder.resolve(entry.getName());
                if (!entry.isDirectory() && !entry.getName().matches(".*(" + leftOut + ").*")) {
                    Files.createDirectories(file.getParent());
                    Files.copy(zip.getInputStream(entry), file);
                }
            }
        }
        return "BOOT-INF/classes" + File.pathSeparator + "BOOT-INF/lib/*";
    }
}
