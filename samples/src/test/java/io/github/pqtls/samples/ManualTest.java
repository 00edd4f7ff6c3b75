package io.github.pqtls.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps the manual's code compiling and its links alive. */
class ManualTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern JAVA = Pattern.compile("(?s)```java\n(.*?)```");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]+)");
    private static final String USUAL_IMPORTS = """
            import io.github.pqtls.*;
            import io.github.pqtls.tuning.*;
            import java.time.Duration;
            import software.amazon.awssdk.http.crt.AwsCrtAsyncHttpClient;
            import software.amazon.awssdk.services.kms.KmsClient;
            """;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "README.md",
                "docs/certificates.md",
                "docs/configuration.md",
                "docs/evidence.md",
                "docs/other-clients.md",
                "docs/tuning.md"
            })
    void everyJavaBlockCompiles(String page, @TempDir Path folder) throws IOException {
        List<String> blocks = JAVA.matcher(Files.readString(ROOT.resolve(page)))
                .results()
                .map(block -> block.group(1))
                .toList();
        assertThat(blocks).isNotEmpty();
        for (String block : blocks) {
            // A block that shows its imports must show them all.
            Map<Boolean, String> parts = block.lines()
                    .collect(Collectors.partitioningBy(line -> line.startsWith("import "), Collectors.joining("\n")));
            String imports = parts.get(true).isEmpty() ? USUAL_IMPORTS : parts.get(true);
            Path source = Files.writeString(
                    folder.resolve("Block.java"),
                    imports + "\nclass Block { void run() {\n" + parts.get(false) + "\n} }");
            ByteArrayOutputStream errors = new ByteArrayOutputStream();

            int status = ToolProvider.getSystemJavaCompiler()
                    .run(
                            null,
                            null,
                            errors,
                            "-proc:none",
                            "-cp",
                            System.getProperty("java.class.path"),
                            source.toString());

            assertThat(status).as(errors.toString(UTF_8)).isZero();
        }
    }

    @Test
    void theReadmeNamesThisVersion() throws IOException {
        String version =
                Files.readString(ROOT.resolve("pom.xml")).replaceFirst("(?s).*?(<version>.*?</version>).*", "$1");

        assertThat(Files.readString(ROOT.resolve("README.md"))).contains(version);
    }

    @Test
    void everyLinkLeadsToAFile() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            for (Path page : Stream.concat(
                            docs,
                            Stream.of("README.md", "CONTRIBUTING.md", "samples/README.md")
                                    .map(ROOT::resolve))
                    .toList()) {
                LINK.matcher(Files.readString(page))
                        .results()
                        .forEach(link ->
                                assertThat(page.resolveSibling(link.group(1))).exists());
            }
        }
    }
}
