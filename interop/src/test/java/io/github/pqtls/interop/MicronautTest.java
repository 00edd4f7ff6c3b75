package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.testkit.TestEndpoint;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Micronaut builds the SDK's HTTP clients itself, and so ignores the SDK's properties. */
class MicronautTest {
    @TempDir
    Path folder;

    @Test
    void theManualsTwoBeansCoverMicronautsClients() throws Exception {
        Path built = Path.of("micronaut/target").toAbsolutePath();
        String classPath =
                built.resolve("classes") + File.pathSeparator + Files.readString(built.resolve("class-path"));
        try (TestEndpoint aws = TestEndpoint.start();
                Jvm application =
                        new Jvm(folder, aws, List.of("-Dpqtls.guard=refuse", "-cp", classPath, "micronaut.Main"))) {
            assertThat(application.exit()).as(application.output()).isZero();
            assertThat(application.output()).contains("The secret is 42");
            assertThat(aws.counts().requestsByGroup()).isEqualTo(Map.of("X25519MLKEM768", 2L));
        }
        String recipe = Files.readString(Path.of("micronaut/src/main/java/micronaut/PqHttpClients.java"));
        assertThat(Path.of("../docs/start.md")).content().contains(recipe.substring(recipe.indexOf("@Factory")));
    }
}
