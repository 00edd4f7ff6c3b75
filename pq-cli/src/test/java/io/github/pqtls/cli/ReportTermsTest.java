package io.github.pqtls.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The report's scope, exceptions and expectations. */
class ReportTermsTest extends ReportFixture {
    private static final String SQS = "https://sqs.eu-west-1.amazonaws.com";

    private static JsonObject whole(JsonObject evidence) {
        evidence.addProperty("wholeProcess", true);
        evidence.add("connections", new JsonArray());
        evidence.add("doubts", new JsonArray());
        return evidence;
    }

    /** Three classical requests to each endpoint. */
    private static JsonObject classical(String run, String... endpoints) throws IOException {
        JsonObject evidence = clean(run);
        JsonObject template = evidence.getAsJsonArray("endpoints").remove(0).getAsJsonObject();
        first(template, "traffic").addProperty("group", "x25519");
        first(template, "traffic").addProperty("postQuantum", false);
        for (String endpoint : endpoints) {
            template.addProperty("endpoint", endpoint);
            evidence.getAsJsonArray("endpoints").add(template.deepCopy());
        }
        return evidence;
    }

    /** It lies among the evidence, as users will have it. */
    private String[] accept(String lines) throws IOException {
        return new String[] {"--accept", write("accept.txt", lines).toString()};
    }

    private static String headline(JsonObject report) {
        return report.get("headline").getAsString();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "--html", "--json", "--cyclonedx"})
    void eachFormSaysEveryOnlyOfWholeProcesses(String form) throws IOException {
        write("a.json", whole(clean("a")));
        assertThat(run(form, "--whole-process").exit()).isZero();
        assertThat(run(form).out()).contains("Every call was post-quantum.", "Not watched: UDP");

        write("b.json", clean("b"));
        assertThat(run(form).exit()).isZero();
        assertThat(run(form).out())
                .containsSubsequence(
                        "The watched calls were post-quantum.",
                        "Watched: calls of the AWS SDK for Java 2",
                        "Not watched: other libraries",
                        "a relocated SDK, an SDK in another class loader",
                        "container credentials")
                .doesNotContainIgnoringCase("every");
        assertThat(run(form, "--whole-process").exit()).isEqualTo(2);
        assertThat(run(form, "--whole-process").out()).contains("Cannot tell: 1 process ran without the agent");

        write("c.json", classical("c", SQS));
        assertThat(run(form, "--whole-process").exit()).isEqualTo(1);
        assertThat(run(form).out()).contains("Some calls were classical.", "Not watched: other libraries");
    }

    @Test
    void withoutTheGuardTheSdkIsNotSaidToBeWatched() throws IOException {
        JsonObject evidence = clean("a");
        evidence.addProperty("otherClientsWatched", false);
        write("a.json", evidence);

        assertThat(headline(report(2)))
                .contains(
                        "Watched: TLS connections made through pq-tls. Not watched: SDK calls through other HTTP clients");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "--html", "--json", "--cyclonedx"})
    void anAcceptedOffenderPassesAndStaysInEachFormAndIdleLinesAreNamed(String form) throws IOException {
        write("a.json", clean("a"));
        write("b.json", classical("b", SQS));

        Run run = run(form, accept("""
                # Agreed with the auditor.
                sqs.*.amazonaws.com  2020-01-31  An old reason

                SQS.*.amazonaws.com  9999-06-30  No hybrid <yet>, ticket #7
                gone.example.com:6379  9999-06-30  A sidecar
                """));

        assertThat(run.exit()).as(run.err()).isZero();
        assertThat(run.out())
                .contains("apart from accepted exceptions: 3 requests to 1 endpoint.", SQS, "9999-06-30")
                .contains(form.equals("--json") ? "\"accepted\": [\n" : "Accepted exceptions")
                .contains(form.equals("--html") ? "No hybrid &#60;yet&#62;, ticket #7" : "No hybrid <yet>, ticket #7")
                .contains("An old reason", "2020-01-31", "gone.example.com:6379");
        assertThat(run.out() + run.err())
                .contains("line 2 (An old reason) expired", "line 5 (A sidecar) matches no offender");
    }

    @Test
    void anExpiredLineAcceptsNothingAndOneOffenderDoesNotExcuseAnother() throws IOException {
        write("a.json", classical("a", SQS, "localhost:6379"));

        JsonObject report = report(1, accept("sqs.* 2020-01-31 Old\nlocalhost 9999-01-01 Sidecar"));

        assertThat(headline(report)).startsWith("Some calls were classical. Accepted as exceptions: 3 requests");
        assertThat(total(report, "CLASSICAL")).isEqualTo(6);
        assertThat(report.getAsJsonArray("rows"))
                .map(JsonElement::getAsJsonObject)
                .filteredOn(row -> row.get("offender").getAsBoolean())
                .map(row -> row.get("endpoint").getAsString())
                .containsExactly(SQS);
        assertThat(first(report, "accepted").get("exception").toString().replace("\"", ""))
                .isEqualTo("{line:2,pattern:localhost,lastDay:9999-01-01,reason:Sidecar}");
        assertThat(first(report, "expiredExceptions").get("line").getAsInt()).isEqualTo(1);
        JsonObject excused = report(0, accept("* 9999-01-01 All"));
        assertThat(headline(excused)).startsWith("No watched call was post-quantum");
        assertThat(excused.get("verdict").getAsString()).isEqualTo("ACCEPTED_EXCEPTIONS");
    }

    @Test
    void eachKindOfOffenderCanBeAcceptedButNoProblemCan() throws IOException {
        write("a.json", stored());
        assertThat(report(0, accept("* 9999-01-01 All")).getAsJsonArray("accepted"))
                .map(row -> row.getAsJsonObject().get("kind").getAsString())
                .containsOnly("UNCOVERED", "PLAINTEXT", "CLASSICAL");

        write("b.pqtls-outdated", "");
        report(2, accept("* 9999-01-01 All"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kms.test         | https://kms.test:8443 | true
            KMS.Test.:443    | https://kms.test      | true
            kms.test         | https://kms.test.     | true
            kms.test:80      | http://kms.test       | true
            *.test:5432      | db.eu.test:5432       | true
            [::1]:6379       | [::1]:6379            | true
            [::1]:6379       | [0:0:0:0:0:0:0:1]:6379 | true
            ::1              | https://[::1]         | true
            10.0.*           | 10.0.3.4:9092         | true
            kms.test:443     | http://kms.test       | false
            kms.test:443     | kms.test:4430         | false
            kms.test         | https://kms.test.evil | false
            test             | https://kms.test      | false
            *                | (others)              | false
            kms.*            | https://kms.cut...    | false
            """)
    void anExceptionAndAnExpectationMatchByHostAndPort(String pattern, String endpoint, boolean matches)
            throws IOException {
        write("a.json", classical("a", endpoint));

        report(matches ? 0 : 1, accept(pattern + " 9999-01-01 Agreed"));
        assertThat(report(1, accept("")).getAsJsonArray("accepted")).isEmpty();
        assertThat(run("--json", "--expect", pattern).out().contains("\"missingEndpoints\": []"))
                .isEqualTo(matches);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kms.test 2027-06-30                | a host, a last day and a reason
            kms.test,2027-06-30,Agreed         | with spaces between them
            kms.test 30.06.2027 Agreed         | "30.06.2027" is not a day. Write the year
            kms.test 2027-02-30 Agreed         | "2027-02-30" is not a day
            kms.test No hybrid yet             | "No" is not a day
            https://kms.test 2027-06-30 Agreed | no scheme or path
            a.test,b.test 2027-06-30 Agreed    | one host or pattern
            kms.test:0 2027-06-30 Agreed       | from 1 to 65535
            kms.test:https 2027-06-30 Agreed   | is not a host
            """)
    void aBadLineGetsItsNumberAndTheRemedy(String line, String message) throws IOException {
        Run run = run("", accept("# A comment\r\n\r\n" + line));

        assertThat(run.exit()).isEqualTo(64);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("accept.txt, line 3: ", message);
    }

    @Test
    void onlyDataThatTravelledMeetsAnExpectation() throws IOException {
        JsonObject evidence = clean("a");
        first(evidence, "endpoints").addProperty("endpoint", "https://kms.test");
        JsonObject refused = first(evidence, "endpoints").deepCopy();
        refused.addProperty("endpoint", "https://vault.test:8200");
        refused.addProperty("refusals", 2);
        first(refused, "traffic").addProperty("requests", 0);
        evidence.getAsJsonArray("endpoints").add(refused);
        write("a.json", evidence);

        report(0, "--expect", "kms.test");
        JsonObject report = report(2, "--expect", "kms.test:443", "--expect", "vault.test", "--expect", "db.test:1");

        assertThat(headline(report)).startsWith("Cannot tell: no traffic was seen to vault.test or db.test:1");
        assertThat(report.getAsJsonArray("missingEndpoints"))
                .map(JsonElement::getAsString)
                .isEqualTo(List.of("vault.test", "db.test:1"));
        assertThat(run("", "--expect", "https://kms.test").exit()).isEqualTo(64);
    }
}
