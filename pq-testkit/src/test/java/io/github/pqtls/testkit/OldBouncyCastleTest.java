package io.github.pqtls.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.testkit.internal.pki.BouncyCastleJars;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OldBouncyCastleTest {
    private static final Path OLD = Path.of("target", "old-bouncycastle", "bcprov-jdk18on-1.78.1.jar");

    @Test
    void theOrdinaryEndpointWorksAndTheRestNamesTheRemedy(@TempDir Path folder) throws Exception {
        assertThat(OLD).as("the jar that the Maven build copies").exists();
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> entry.contains("bcprov-jdk18on") ? OLD.toString() : entry)
                .collect(Collectors.joining(File.pathSeparator));
        Path log = folder.resolve("log");
        Process child = new ProcessBuilder(List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        classPath,
                        BesideOldBouncyCastle.class.getName()))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(child.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            child.destroyForcibly();
        }
        String output = Files.readString(log);
        assertThat(child.exitValue()).as(output).isZero();
        assertThat(output)
                .as("the log of the refused handshake")
                .contains("The group SecP256r1MLKEM768 needs a newer BouncyCastle: bcprov 1.78.1 is too old");
    }

    @Test
    void theRemedyNamesTheReleaseThatWeBuildWith() {
        assertThat(System.getProperty("java.class.path"))
                .contains("bcprov-jdk18on-" + BouncyCastleJars.RELEASE + ".jar");
    }
}
