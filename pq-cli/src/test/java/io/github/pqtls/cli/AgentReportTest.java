package io.github.pqtls.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.cyclonedx.Version;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The report on the agent's evidence. */
class AgentReportTest extends ReportFixture {
    /** Written by the agent. Every later release must read it, so it never changes. */
    private static final Path FORMAT_2 = Path.of("src/test/resources/evidence-format-2.json");

    /** Its post-quantum connections, and its plain ones as if they had gone to the metadata service. */
    private static JsonObject passing() throws IOException {
        JsonObject evidence = JsonParser.parseString(Files.readString(FORMAT_2).replace("PLAINTEXT", "METADATA"))
                .getAsJsonObject();
        evidence.getAsJsonArray("connections")
                .asList()
                .removeIf(row -> row.getAsJsonObject().get("kind").getAsString().equals("CLASSICAL"));
        return evidence;
    }

    @Test
    void theSecondFormatOpensWholeAndEachRowHasItsLibraryAndItsOwnRemedy() throws Exception {
        Files.copy(FORMAT_2, folder.resolve("e.json"));

        assertThat(report(1, "--whole-process").get("totals").toString().replace("\"", ""))
                .isEqualTo("{UNCOVERED:0,PLAINTEXT:2,CLASSICAL:2,STOPPED:0,REFUSED:2,METADATA:0,POST_QUANTUM:2}");
        assertThat(run("").out().replaceAll("\\s+", " "))
                .containsSubsequence(
                        "Without TLS: 2.",
                        "127.0.0.1:45433 java.net.URLConnection, service no TLS 1",
                        "Turn TLS on",
                        "Classical: 2.",
                        "java.net.http, service x25519, TLS 1.2 1",
                        "the server did not choose it",
                        "Refused connections: 2.",
                        "the server chose the classical group x25519",
                        "X25519MLKEM768, TLS 1.3 1",
                        "Watched: every outbound TCP connection");
        assertThat(run("--html").out()).contains("java.net.URLConnection");
        String bom = run("--cyclonedx").out();
        assertThat(new org.cyclonedx.parsers.JsonParser().validate(bom, Version.VERSION_16))
                .isEmpty();
        assertThat(bom).contains("pqtls:library", "algorithm:X25519MLKEM768");
        report(
                0,
                "--accept",
                write("accept", "localhost:38597 9999-01-01 Old\n127.0.0.1 9999-01-01 Sidecar")
                        .toString());
    }

    @Test
    void theMetadataServiceIsListedAndPassesAndTheHeadlineSaysSo() throws IOException {
        write("e.json", passing());

        assertThat(report(0).get("headline").getAsString())
                .startsWith("Every call was post-quantum or went to the cloud's metadata service.");
        assertThat(run("").out()).contains("Metadata service: 2.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "doubts":\\[     | "doubts":["A hook is missing." | may be incomplete. A hook is missing.
            "doubts"         | "other"                        | "doubts" is missing
            "connections":\\[ | "other":[                     | "connections" is missing
            METADATA         | SOMETHING_NEW                  | "kind" is missing
            X25519MLKEM768   | x25519                         | is wrong for x25519
            """)
    void aDoubtOrAGapKeepsItFromPassing(String pattern, String replacement, String message) throws IOException {
        write("e.json", passing().toString().replaceFirst(pattern, replacement));

        assertThat(first(report(2), "problems").get("message").getAsString()).contains(message);
    }
}
