package io.github.pqtls.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.testkit.TestEndpoint;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Micronaut and Quarkus, with the library and with the agent. Both build the SDK's HTTP clients themselves. */
@Timeout(120)
class FrameworksTest {
    private static final String HYBRID = "X25519MLKEM768";

    private final TestEndpoint aws = TestEndpoint.builder()
            .handler(exchange -> {
                if (exchange.method().equals("GET")) {
                    exchange.respond(200, Map.of("Content-Type", "text/plain"), "Hello".getBytes(UTF_8));
                } else {
                    exchange.serveAws();
                }
            })
            .start();

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        aws.close();
    }

    @Test
    void theManualsTwoBeansCoverMicronautsClients() throws Exception {
        assertThat(run("-Dpqtls.guard=refuse", "-cp", micronaut(), "micronaut.Main"))
                .contains("The secret is 42");
        assertThat(aws.counts().requestsByGroup()).isEqualTo(Map.of(HYBRID, 2L));
        assertTheManualHas("micronaut/src/main/java/micronaut/PqHttpClients.java", "@Factory");
    }

    @Test
    void theAgentUpgradesMicronautWithNoneOfOurLibraries() throws Exception {
        // The main class alone, without the manual's beans.
        Files.copy(
                Path.of("micronaut/target/classes/micronaut/Main.class"),
                Files.createDirectory(folder.resolve("micronaut")).resolve("Main.class"));
        String classPath = Arrays.stream(micronaut().split(File.pathSeparator))
                .filter(entry -> entry.endsWith(".jar") && !entry.matches(".*/(pq|aws-crt)-[^/]*"))
                .collect(Collectors.joining(File.pathSeparator, folder + File.pathSeparator, ""));

        assertThat(run(Evidence.UPGRADE, Evidence.FILE, "-cp", classPath, "micronaut.Main", aws.uri() + "/"))
                .contains("Hello", "The secret is 42");
        assertThat(aws.counts().requestsByGroup()).isEqualTo(Map.of(HYBRID, 3L));
        assertThat(Jvm.report(folder, aws, 0, "--whole-process")).contains("Every call was post-quantum");
    }

    @Test
    void theManualsProducerCoversAQuarkusClientAndTheGuardStopsTheExtensions() throws Exception {
        assertThat(quarkus(
                        "-Dpqtls.guard=refuse",
                        "-Dsoftware.amazon.awssdk.http.async.service.impl=io.github.pqtls.PqSdkAsyncHttpService"))
                .contains("Our producer worked", "The extension failed", "The guard refused a call");
        // The REST client is not the SDK's, so only the agent would see it.
        assertThat(aws.counts().requestsByGroup()).isEqualTo(Map.of(HYBRID, 1L, "x25519", 1L));
        assertTheManualHas("quarkus/src/main/java/quarkus/PqClients.java", "class ");
    }

    @Test
    void theAgentUpgradesTheClientsThatQuarkusBuilds() throws Exception {
        assertThat(quarkus(Evidence.UPGRADE, Evidence.FILE, "-Dpqtls.guard=refuse"))
                .contains("Our producer worked", "The extension worked", "The REST client worked")
                .doesNotContain("LogManager");
        assertThat(aws.counts().requestsByGroup()).isEqualTo(Map.of(HYBRID, 3L));
        assertThat(Jvm.report(folder, aws, 0, "--whole-process")).contains("Every call was post-quantum");
    }

    private static String micronaut() throws IOException {
        Path built = Path.of("micronaut/target").toAbsolutePath();
        return built.resolve("classes") + File.pathSeparator + Files.readString(built.resolve("class-path"));
    }

    private String quarkus(String... flags) throws Exception {
        List<String> arguments = new ArrayList<>(List.of(flags));
        arguments.addAll(List.of(
                "-Dquarkus.kms.endpoint-override=" + aws.uri(),
                "-Dquarkus.rest-client.partner.url=" + aws.uri(),
                "-jar",
                Path.of("quarkus/target/quarkus-app/quarkus-run.jar")
                        .toAbsolutePath()
                        .toString()));
        return run(arguments.toArray(String[]::new));
    }

    private String run(String... arguments) throws Exception {
        return new Jvm(folder, aws, List.of(arguments)).finish(0);
    }

    private static void assertTheManualHas(String source, String from) throws IOException {
        String recipe = Files.readString(Path.of(source));
        assertThat(Path.of("../docs/clients.md")).content().contains(recipe.substring(recipe.indexOf(from)));
    }
}
