package io.github.pqtls.samples.clouds;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class HeadersTest {
    private static final Pattern DEPENDENCY = Pattern.compile("(?m)^ \\* ([\\w.]+):([\\w-]+):(\\S+)$");

    static List<Path> samples() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/main/java/io/github/pqtls/samples/clouds"))) {
            return files.filter(file -> !file.endsWith("package-info.java")).toList();
        }
    }

    @ParameterizedTest
    @MethodSource("samples")
    void aHeaderNamesTheVersionsThatAreTested(Path sample) throws IOException {
        List<MatchResult> named =
                DEPENDENCY.matcher(Files.readString(sample)).results().toList();

        assertThat(named).isNotEmpty().allSatisfy(it -> {
            if (it.group(1).equals("io.github.pqtls")) {
                assertThat(Files.readString(Path.of("pom.xml"))).contains("<version>" + it.group(3) + "</version>");
            } else {
                assertThat(System.getProperty("java.class.path"))
                        .contains(File.separator + it.group(2) + "-" + it.group(3) + ".jar");
            }
        });
    }
}
