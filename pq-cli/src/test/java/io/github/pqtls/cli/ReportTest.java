package io.github.pqtls.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.github.pqtls.PqEvidence;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportTest {
    /** Written by the library, in format 1. Every later release must read it, so it never changes. */
    private static final Path FORMAT_1 = Path.of("src/test/resources/evidence-format-1.json");

    @TempDir
    Path folder;

    private static JsonObject stored() throws IOException {
        return JsonParser.parseString(Files.readString(FORMAT_1)).getAsJsonObject();
    }

    /** The stored run's post-quantum endpoint alone. */
    private static JsonObject clean(String run) throws IOException {
        JsonObject evidence = stored();
        evidence.addProperty("run", run);
        evidence.getAsJsonArray("uncovered").asList().clear();
        evidence.getAsJsonArray("endpoints").asList().subList(1, 4).clear();
        return evidence;
    }

    private static JsonObject first(JsonObject parent, String list) {
        return parent.getAsJsonArray(list).get(0).getAsJsonObject();
    }

    private Path write(String name, Object content) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), content.toString());
    }

    private JsonObject report(int exit) {
        Run run = Run.of("report", "--json", folder.toString());
        assertThat(run.exit()).as(run.err()).isEqualTo(exit);
        JsonObject json = JsonParser.parseString(run.out()).getAsJsonObject();
        assertThat(json.get("exitCode").getAsInt()).isEqualTo(exit);
        return json;
    }

    private static long total(JsonObject report, String kind) {
        return report.getAsJsonObject("totals").get(kind).getAsLong();
    }

    @Test
    void theFirstFormatOpensWholeAndEachOffenderHasItsRemedy() throws IOException {
        Files.copy(FORMAT_1, folder.resolve("e.json"));

        assertThat(report(1).get("totals").toString().replace("\"", ""))
                .isEqualTo("{UNCOVERED:5,PLAINTEXT:1,CLASSICAL:2,STOPPED:1,REFUSED:11,POST_QUANTUM:3}");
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
                        "Not every call was post-quantum.");
    }

    @Test
    void whatTheLibraryWritesTodayIsRead() throws IOException {
        assertThat(Run.of("demo").exit()).isZero();
        PqEvidence evidence = PqEvidence.snapshot();
        write("now.json", evidence.toJson());

        assertThat(total(report(0), "POST_QUANTUM")).isPositive().isEqualTo(evidence.postQuantumRequests());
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
            "kind"                      | "sort"                       | is not an evidence file
            (?s)"format":1.*            | "format":2,"endpoints":7}    | has format 2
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
    void aFileThatItsProcessMarkedAsOutdatedProvesNothing() throws IOException {
        write("e.json.pqtls-outdated", clean("a"));

        assertThat(first(report(2), "problems").get("message").getAsString()).contains("is outdated");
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
                .contains("&#60;script&#62;&#34;&#233;", "Not every call was post-quantum.")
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
                .containsExactly("X25519MLKEM768", "x25519", "TLS 1.2", "TLS 1.3");
    }
}
