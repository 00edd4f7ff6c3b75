package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.testkit.TestEndpoint;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The published jar of the command, alone in a folder. */
class CommandJarTest {
    private static final Path STORED = Path.of("../pq-cli/src/test/resources/evidence-format-1.json");

    @TempDir
    Path folder;

    @BeforeEach
    void copyTheJar() throws Exception {
        Files.copy(Path.of("../pq-cli/target/pqtls.jar"), folder.resolve("pqtls.jar"));
    }

    private String java(TestEndpoint server, int expectedExit, String arguments) throws Exception {
        return new Jvm(folder, server, List.of(arguments.split(" "))).finish(expectedExit);
    }

    @Test
    void itProbes() throws Exception {
        try (TestEndpoint server = TestEndpoint.start()) {
            assertThat(java(server, 0, "-jar pqtls.jar probe --ca " + server.caFile() + " " + server.uri()))
                    .contains("X25519MLKEM768");
        }
    }

    @Test
    void itsDemoShowsTheAgentFindingAClassicalClientAndUpgradingIt() throws Exception {
        try (TestEndpoint server = TestEndpoint.start()) {
            assertThat(java(server, 0, "-jar pqtls.jar demo"))
                    .containsPattern("Agent saw: +TLS 1.3, x25519, to localhost:\\d+, opened by java.net.URLConnection")
                    .containsPattern(
                            "=upgrade\\s+Agent saw: +TLS 1.3, X25519MLKEM768.*\\s+Server saw: +TLS 1.3, X25519MLKEM768");
        }
    }

    @Test
    void aReasonComesOutAsItWasTypedThoughThereIsNoLocale() throws Exception {
        Files.copy(STORED, folder.resolve("e.json"));
        Files.writeString(folder.resolve("accept.txt"), "* 9999-01-01 Prüfung 承認");
        try (TestEndpoint server = TestEndpoint.start()) {
            assertThat(java(server, 0, "-jar pqtls.jar report --accept accept.txt e.json"))
                    .contains("Prüfung 承認");
        }
    }

    @Test
    void aReportThatRunsOutOfMemoryGivesNoVerdict() throws Exception {
        String stored = Files.readString(STORED);
        Files.writeString(folder.resolve("large.json"), stored + " \n".repeat(4_000_000));
        try (TestEndpoint server = TestEndpoint.start()) {
            assertThat(java(server, 70, "-Xmx12m -jar pqtls.jar report large.json"))
                    .contains("ran out of memory", "-Xmx");
        }
    }
}
