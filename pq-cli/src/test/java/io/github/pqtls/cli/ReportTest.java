package io.github.pqtls.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.github.pqtls.PqEvidence;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportTest extends ReportFixture {
    @Test
    void theFirstFormatOpensWholeAndEachOffenderHasItsRemedy() throws IOException {
        Files.copy(FORMAT_1, folder.resolve("e.json"));

        assertThat(report(1).get("totals").toString().replace("\"", ""))
                .isEqualTo("{UNCOVERED:5,PLAINTEXT:1,CLASSICAL:2,STOPPED:1,REFUSED:11,METADATA:0,POST_QUANTUM:3}");
        assertThat(Run.of("report", FORMAT_1.toString()).out().replaceAll("\\s+", " "))
                .containsSubsequence(
                        "Not covered: 5.",
                        "Kms NettyNio (async) 4 1 web-1",
                        "PqSdkAsyncHttpService",
                        "Without TLS: 1.",
                        "http://localhost",
                        "Use an https:// endpoint",
                        "Classical: 2.",
                        "x25519, TLS 1.2, BORINGSSL 2",
                        "pqtls probe",
                        "Stopped by the guard: 1.",
                        "Refused connections: 11.",
                        "the server",
                        "Post-quantum: 3.",
                        "X25519MLKEM768, TLS 1.3, BORINGSSL 3",
                        "Some calls were classical, had no TLS or were not covered.");
    }

    @Test
    void whatTheLastReleaseWroteOpensWholeAndKeepsItsExitCode() throws IOException {
        Files.copy(FORMAT_1_WITH_KEYS, folder.resolve("e.json"));

        JsonObject report = report(0);

        assertThat(total(report, "POST_QUANTUM")).isEqualTo(3);
        assertThat(report.getAsJsonArray("rows"))
                .map(JsonElement::getAsJsonObject)
                .map(row -> row.get("serverKey").getAsString() + " "
                        + row.get("cipherSuite").getAsString())
                .containsExactlyInAnyOrder("RSA-2048 unknown", "EC-256 unknown");
    }

    @Test
    void whatTheLibraryWritesTodayIsRead() throws IOException {
        assertThat(Run.of("demo").exit()).isZero();
        PqEvidence evidence = PqEvidence.snapshot();
        write("now.json", evidence.toJson());

        JsonObject report = report(0);
        assertThat(total(report, "POST_QUANTUM")).isPositive().isEqualTo(evidence.postQuantumRequests());
        assertThat(report.get("rows").toString()).contains("\"cipherSuite\":\"TLS_AES_");
        assertThat(report.get("headline").getAsString()).isEqualTo(evidence.headline());
    }

    @Test
    void aFleetIsMergedAndOfOneRunsCopiesTheFullestCounts() throws IOException {
        JsonObject later = clean("a");
        first(first(later, "endpoints"), "traffic").addProperty("requests", 10);
        write("a.json", clean("a"));
        write("b/later.json", later);
        write("b/no-extension", clean("b"));
        write("c.json", clean("a"));

        write(".x.pqtls-tmp", "{\"kind\": \"pq-tls evidence\", ");
        Files.createSymbolicLink(folder.resolve("b/loop"), folder);

        JsonObject report = report(0);

        assertThat(total(report, "POST_QUANTUM")).isEqualTo(13);
        assertThat(first(report, "rows").get("processes").getAsInt()).isEqualTo(2);
        assertThat(report.get("copies").getAsInt()).isEqualTo(2);
        assertThat(report.get("ignored").toString()).contains(".x.pqtls-tmp");
    }

    @Test
    void withNoRequestItCannotTell() throws IOException {
        assertThat(Run.of("report", folder.toString()).out()).contains("no evidence file was found");
        report(2);

        JsonObject idle = clean("a");
        first(first(idle, "endpoints"), "traffic").addProperty("requests", 0);
        write("a.json", idle);
        report(2);

        Run missing = Run.of("report", folder.resolve("absent.json").toString());
        assertThat(missing.exit()).isEqualTo(2);
        assertThat(missing.out()).contains("absent.json does not exist");
        assertThat(Run.of("report", "--json", "--html", folder.toString()).exit())
                .isEqualTo(64);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            (?s).*                      |                              | is damaged: it is empty
            (?s)"traffic.*              |                              | cut short
            $                           | {}                           | is damaged
            (?s).*                      | []                           | is damaged
            $                           | .pqtls-outdated              | is outdated
            "kind"                      | "sort"                       | is not an evidence file
            (?s)"format":1.*            | "format":3,"endpoints":7}    | has format 3
            "uncovered"                 | "covered"                    | "uncovered" is missing
            "plaintextRequests":0       | "plaintextRequests":-1       | "plaintextRequests" is -1
            "plaintextRequests":0       | "plaintextRequests":0.5      | not as expected at line 1
            "traffic":\\[              | "traffic":[null,             | "traffic[]" is missing
            "group":"\\w+"             | "group":"x25519"             | "postQuantum" is wrong for x25519
            "lastSeen":"                | "lastSeen":"x                | "lastSeen" is not a time
            "otherClientsWatched":true  | "otherClientsWatched":false  | execution.interceptors
            """)
    void aFileWithAProblemIsNamedAndOnlyAnOffenderOutranksIt(String pattern, String replacement, String message)
            throws IOException {
        write("good.json", clean("a"));
        Path bad = write("bad", clean("b").toString().replaceFirst(pattern, replacement == null ? "" : replacement));

        assertThat(first(report(2), "problems").get("message").getAsString())
                .startsWith(bad.toString())
                .contains(message);

        write("offender.json", stored());
        assertThat(report(1).getAsJsonArray("problems")).hasSize(1);
    }

    @Test
    void noOtherFileOfItsRunLiftsTheMarkAndAnEmptyOneCountsToo() throws IOException {
        JsonObject fuller = clean("a");
        first(first(fuller, "endpoints"), "traffic").addProperty("requests", 10);
        write("a.json", fuller);
        report(0);

        for (Object mark : List.of(clean("a"), fuller, "")) {
            write("a.pqtls-outdated", mark);
            assertThat(report(2).getAsJsonArray("problems"))
                    .singleElement()
                    .asString()
                    .contains("a.pqtls-outdated is outdated");
        }
    }

    @Test
    void offendersPastTheLimitAreStillCounted() throws IOException {
        for (int file = 0; file < 3; file++) {
            JsonObject evidence = clean("run" + file);
            JsonObject template = first(stored(), "uncovered");
            for (int i = 0; i < 7000; i++) {
                JsonObject calls = template.deepCopy();
                calls.addProperty("endpoint", "https://h" + file + "-" + i);
                calls.addProperty("requests", 1);
                evidence.getAsJsonArray("uncovered").add(calls);
            }
            write(file + ".json", evidence.toString().replace("},", "},\n"));
        }

        Run run = Run.of("report", folder.toString());

        assertThat(run.exit()).isEqualTo(1);
        assertThat(run.out()
                        .lines()
                        .filter(line -> line.startsWith("  https://h"))
                        .count())
                .isEqualTo(20_000);
        assertThat(run.out()).startsWith("Not covered: 21,000.").containsPattern("\\(others\\) +Kms +1,000");
    }

    @Test
    void textFromAFileStaysTextAndTheBillOfMaterialsIsValid() throws Exception {
        String hostile = "<script>\"é\033[2J";
        JsonObject evidence = stored();
        evidence.addProperty("host", hostile);
        evidence.addProperty("version", hostile);
        List.of("service", "endpoint", "client")
                .forEach(field -> first(evidence, "uncovered").addProperty(field, hostile));
        write("a.json", evidence);
        write("<script>.json", "{");

        assertThat(Run.of("report", folder.toString()).out())
                .doesNotContain("\033")
                .contains("<U+001B>");
        assertThat(Run.of("report", "--html", folder.toString()).out())
                .contains("&#60;script&#62;&#34;&#233;", "Some calls were classical")
                .doesNotContain("<script", "\033", "src=", "href=", "url(");
        assertThat(report(1).getAsJsonArray("rows"))
                .anyMatch(row ->
                        row.getAsJsonObject().get("endpoint").getAsString().equals(hostile));

        String bom = Run.of("report", "--cyclonedx", folder.toString()).out();
        var schema = new org.cyclonedx.parsers.JsonParser();
        assertThat(schema.validate(bom, org.cyclonedx.Version.VERSION_16)).isEmpty();
        assertThat(schema.validate(bom.replace("key-agree", "guess"), org.cyclonedx.Version.VERSION_16))
                .isNotEmpty();
        assertThat(JsonParser.parseString(bom).getAsJsonObject().getAsJsonArray("components"))
                .map(asset -> asset.getAsJsonObject().get("name").getAsString())
                .containsExactlyInAnyOrder("X25519MLKEM768", "x25519", "TLS 1.2", "TLS 1.3");
    }
}
