package io.github.pqtls.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the manual's code compiling, its links alive and its versions current. */
class ManualTest {
    private static final Path ROOT = Path.of("..");
    private static final String VERSION = System.getProperty("pqtls-version");
    private static final String USUAL_IMPORTS = """
            import static org.junit.jupiter.api.Assertions.*;
            import io.github.pqtls.*;
            import io.github.pqtls.jsse.*;
            import io.github.pqtls.testkit.*;
            import io.github.pqtls.tuning.*;
            import java.net.URI;
            import java.nio.file.*;
            import java.time.*;
            import java.util.*;
            import java.util.concurrent.atomic.*;
            import javax.net.ssl.SSLEngine;
            import org.eclipse.jetty.alpn.java.client.JDK9ClientALPNProcessor;
            import org.junit.jupiter.api.*;
            import org.junit.jupiter.api.extension.*;
            import software.amazon.awssdk.auth.credentials.*;
            import software.amazon.awssdk.http.crt.AwsCrtAsyncHttpClient;
            import software.amazon.awssdk.regions.Region;
            import software.amazon.awssdk.services.kms.*;
            import software.amazon.awssdk.services.kms.model.*;
            """;

    static List<Path> pages() throws IOException {
        try (Stream<Path> top = Files.list(ROOT);
                Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
            return Stream.concat(
                            Stream.concat(top, docs),
                            Stream.of(ROOT.resolve("samples/README.md"), ROOT.resolve("benchmarks-jmh/README.md")))
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList();
        }
    }

    private static List<String> find(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    private static String prose(Path page) throws IOException {
        return Files.readString(page).replaceAll("(?s)```.*?```", "");
    }

    @Test
    void everyJavaBlockCompiles(@TempDir Path folder) throws IOException {
        List<String> sources = new ArrayList<>();
        for (Path page : pages()) {
            // The frameworks' recipes are compiled and run by interop, whose FrameworksTest compares them with the
            // manual.
            for (String block : find("(?s)```java\n(?!@Factory|class PqClients)(.*?)```", Files.readString(page))) {
                String name = page.getFileName().toString().replaceAll("\\W", "_") + sources.size();
                sources.add(Files.writeString(folder.resolve(name + ".java"), source(name, block))
                        .toString());
            }
        }
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        Stream<String> options = Stream.of("-proc:none", "-cp", System.getProperty("java.class.path"));

        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        null,
                        errors,
                        Stream.concat(options, sources.stream()).toArray(String[]::new));

        assertThat(sources).hasSizeGreaterThan(10);
        assertThat(status).as(errors.toString(UTF_8)).isZero();
    }

    /** A block is statements or a class. If it shows its imports, it must show them all. */
    private static String source(String name, String block) {
        Map<Boolean, String> parts = block.lines()
                .collect(Collectors.partitioningBy(line -> line.startsWith("import "), Collectors.joining("\n")));
        String code = parts.get(false);
        boolean isClass = code.lines().anyMatch(line -> line.matches("(public |final )*class .*"));
        return (parts.get(true).isEmpty() ? USUAL_IMPORTS : parts.get(true)) + "\nclass " + name + " {\n"
                + (isClass ? code : "void run() throws Exception {\n" + code + "\n}") + "\n}";
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsToItsFileAndHeading(Path page) throws IOException {
        for (String link : find("]\\((?!https?:)([^)]+)\\)", prose(page))) {
            String[] parts = link.split("#", -1);
            Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
            assertThat(target).exists();
            if (parts.length > 1) {
                assertThat(find("(?m)^#+ (.*)", prose(target)))
                        .as(link)
                        .map(heading -> heading.toLowerCase(Locale.ROOT)
                                .replaceAll("[^\\w -]", "")
                                .replace(' ', '-'))
                        .contains(parts[1]);
            }
        }
    }

    @Test
    void theReadmeLeadsToEveryPage() throws IOException {
        String readme = Files.readString(ROOT.resolve("README.md"));

        assertThat(pages())
                .map(page -> ROOT.relativize(page).toString().replace('\\', '/'))
                .filteredOn(page -> !page.equals("README.md"))
                .allSatisfy(page -> assertThat(readme).contains("(" + page));
    }

    @Test
    void theManualAndTheBomNameThisVersion() throws IOException {
        List<String> versions = new ArrayList<>();
        for (Path page : Stream.concat(pages().stream(), Stream.of(ROOT.resolve("pq-bom/pom.xml")))
                .toList()) {
            versions.addAll(find("pq-[a-z-]+(?:</artifactId>\\s*<version>|:)(\\d[\\d.]*)", Files.readString(page)));
        }

        assertThat(versions).containsOnly(VERSION);
    }

    @Test
    void theBomListsEveryLibraryAndTheAgent() throws IOException {
        List<String> libraries = new ArrayList<>();
        for (String module : find("<module>(pq-.*)</module>", Files.readString(ROOT.resolve("pom.xml")))) {
            if (Files.readString(ROOT.resolve(module + "/pom.xml"))
                    .matches("(?s).*(Automatic-Module-Name|Premain-Class).*")) {
                libraries.add(module);
            }
        }

        assertThat(find(
                        "(pq-[a-z-]+)</artifactId>\\s*<version>\\$.*\\s*</dependency>",
                        Files.readString(ROOT.resolve("pq-bom/pom.xml"))))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(libraries);
    }
}
