package io.github.pqtls.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.github.pqtls.bench.report.Result;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
    @TempDir
    Path folder;

    private final StringWriter console = new StringWriter();

    @Test
    @EnabledIfSystemProperty(named = "tests.full", matches = "true")
    void aSmokeRunWritesEveryOutputAndMerges() throws IOException {
        Path first = folder.resolve("first");
        assertThat(bench("", "--smoke", "--only", "amortisation", "--out", first.toString()))
                .as("%s", console)
                .isZero();
        assertThat(JsonParser.parseString(Files.readString(first.resolve("jmh-amortisation.json")))
                        .getAsJsonArray())
                .hasSize(2);
        assertThat(Files.readString(first.resolve("report.md")))
                .contains("smoke run", "| pq-tls BoringSSL | X25519MLKEM768 | 2 |", "logical cores");

        Path second = Files.createDirectory(folder.resolve("second"));
        new Result("tuner", "full", "then", 1, Map.of("Hardware", "another machine"), new Section("The tuner"))
                .write(second);
        assertThat(bench("", "--merge", first.toString(), second.toString(), "--out", folder.toString()))
                .isZero();
        assertThat(Files.readString(folder.resolve("report.md")))
                .contains(
                        "| pq-tls BoringSSL | X25519MLKEM768 | 2 |",
                        "### The tuner",
                        "| Hardware (tuner) | another machine |");
    }

    @Test
    void aFolderThatTheFirstReleaseWroteStillMerges() throws IOException {
        assertThat(bench("", "--merge", "src/test/resources/results-d303f1e", "--out", folder.toString()))
                .as("%s", console)
                .isZero();

        assertThat(Files.readString(folder.resolve("report.md")))
                .contains(
                        "### Latency against the stock CRT client",
                        "| Pooled, CRT engine ÷ stock CRT, sync | at most 1.15 |",
                        "| pq-tls BoringSSL | X25519MLKEM768 | resumed | async |");
    }

    @Test
    void anOwnEndpointGetsNoCallWithoutConsentAndNoMoreThanWasStated() throws IOException {
        try (TestEndpoint endpoint =
                TestEndpoint.builder().sessionTickets(false).start()) {
            String[] arguments = {
                "--smoke",
                "--endpoint",
                endpoint.uri().toString(),
                "--key-id",
                endpoint.createKey(),
                "--region",
                "us-east-1",
                "--ca",
                endpoint.caFile().toString(),
                "--out",
                folder.toString()
            };
            assertThat(bench("", arguments)).isEqualTo(Main.DECLINED);
            assertThat(bench("no\n", arguments)).isEqualTo(Main.DECLINED);
            assertThat(endpoint.counts().accepted()).isZero();

            assertThat(bench("y\n", arguments)).as("%s", console).isZero();
            assertThat(console.toString())
                    .contains("at most " + endpoint.counts().requests() + " billable");
            assertThat(Files.readString(folder.resolve("report.md")))
                    .contains("Nothing could be checked from the server's side", "resumed\" what its name says");

            // A smoke run gets no answer, so it is passed off as a longer one.
            Path stored = folder.resolve("endpoint.json");
            Files.writeString(stored, Files.readString(stored).replace("\"smoke\"", "\"quick\""));
            assertThat(bench("", "--merge", folder.toString(), "--out", folder.toString()))
                    .isZero();
            assertThat(Files.readString(folder.resolve("report.md")))
                    .containsSubsequence(
                            "what its name says",
                            "On a new connection, ML-KEM",
                            "did not time the SDK's default client",
                            "Against the SDK's CRT client with ML-KEM, default pq-tls",
                            "calls to your own endpoint");
        }
    }

    @Test
    void badInputNamesItsRemedy() throws IOException {
        assertRejected("NETWORK", "--only", "latncy");
        assertRejected("not both", "--quick", "--smoke");
        assertRejected("--key-id", "--endpoint", "https://localhost:1");
        assertRejected("https://HOST", "--endpoint", "http://localhost:1", "--key-id", "k", "--region", "us-east-1");
        assertRejected("holds no results", "--merge", folder.toString());
        Path broken = Files.writeString(folder.resolve("ratios.json"), "{}");
        assertRejected("is not a result", "--merge", folder.toString());
        assertRejected("Choose another folder", "--out", broken.toString());
    }

    private void assertRejected(String message, String... arguments) {
        assertThat(bench("", arguments)).isEqualTo(Main.USAGE);
        assertThat(console.toString()).containsIgnoringCase(message);
    }

    private int bench(String input, String... arguments) {
        console.getBuffer().setLength(0);
        PrintWriter writer = new PrintWriter(console, true);
        return Main.commandLine(new BufferedReader(new StringReader(input)))
                .setOut(writer)
                .setErr(writer)
                .execute(arguments);
    }
}
