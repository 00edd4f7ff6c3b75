package io.github.pqtls.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.core.util.VersionInfo;

/** Each sample compiles with no other file, and with only the dependencies that its header names. */
class StandAloneTest {
    private static final Path MAIN = Path.of("src/main/java/io/github/pqtls/samples");
    private static final Pattern DEPENDENCY = Pattern.compile("(?m)^ \\* ([\\w.]+):([\\w-]+):(\\S+)$");
    /** This module's own dependencies. The rest of the class path is what they bring with them. */
    private static final List<String> DIRECT = List.of(
            "pq-client",
            "pq-tuning",
            "pq-testkit",
            "kms",
            "acm",
            "secretsmanager",
            "sts",
            "junit-jupiter",
            "assertj-core",
            "slf4j-simple");

    @TempDir
    Path classes;

    static List<Path> programs() throws IOException {
        try (Stream<Path> files = Files.list(MAIN)) {
            return files.filter(file -> !file.endsWith("Launcher.java") && !file.endsWith("package-info.java"))
                    .sorted()
                    .toList();
        }
    }

    static Stream<Path> samples() throws IOException {
        return Stream.concat(
                programs().stream(), Stream.of(Path.of("src/test/java/io/github/pqtls/samples/DataKeysTest.java")));
    }

    @ParameterizedTest
    @MethodSource("samples")
    void compilesAlone(Path source) throws IOException {
        Map<String, String> versions = Map.of(
                "io.github.pqtls", System.getProperty("pqtls-version"),
                "software.amazon.awssdk", VersionInfo.SDK_VERSION,
                "org.junit.jupiter", Test.class.getPackage().getImplementationVersion());
        List<MatchResult> named =
                DEPENDENCY.matcher(Files.readString(source)).results().toList();

        assertThat(named)
                .allSatisfy(it -> assertThat(it.group(3)).as(it.group()).isEqualTo(versions.get(it.group(1))));
        assertThat(complaints(source, named.stream().map(it -> it.group(2)).toList()))
                .isEmpty();
    }

    @Test
    void aDependencyThatIsNotNamedIsMissed() {
        assertThat(complaints(MAIN.resolve("AssumeRole.java"), List.of("pq-client", "kms")))
                .contains("software.amazon.awssdk.services.sts", "io.github.pqtls.testkit");
        assertThat(complaints(MAIN.resolve("Launcher.java"), DIRECT)).contains("EnvelopeEncryption");
    }

    @Test
    void theLauncherAndTheReadmeListEveryProgram() throws IOException {
        List<String> names = programs().stream()
                .map(file -> file.getFileName()
                        .toString()
                        .replace(".java", "")
                        .replaceAll("(?<=.)(?=[A-Z])", "-")
                        .toLowerCase(Locale.ROOT))
                .toList();

        assertThat(Launcher.SAMPLES).extracting(Launcher.Sample::name).containsExactlyInAnyOrderElementsOf(names);
        assertThat(Files.readString(Path.of("README.md"))).contains(names);
        for (String file : List.of("README.md", "../pqtls")) {
            assertThat(Files.readString(Path.of(file)))
                    .contains(Launcher.CLOUD_SAMPLES.stream()
                            .map(Launcher.Sample::name)
                            .toList());
        }
    }

    private String complaints(Path source, List<String> artifacts) {
        Path ownOutput = Path.of("target").toAbsolutePath();
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !Path.of(entry).startsWith(ownOutput))
                .filter(entry -> DIRECT.stream()
                        .filter(artifact -> holds(Path.of(entry), artifact))
                        .allMatch(artifacts::contains))
                .collect(Collectors.joining(File.pathSeparator));
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        output,
                        output,
                        "--release",
                        "17",
                        "-proc:none",
                        "-cp",
                        classPath,
                        "-d",
                        classes.toString(),
                        source.toString());
        return output.toString(StandardCharsets.UTF_8);
    }

    /** An entry is ARTIFACT/VERSION/x.jar in the repository, or ARTIFACT/target/x in this build. */
    private static boolean holds(Path entry, String artifact) {
        String folder = entry.getName(entry.getNameCount() - 3).toString();
        return folder.equals(artifact) || folder.startsWith(artifact + "-");
    }
}
