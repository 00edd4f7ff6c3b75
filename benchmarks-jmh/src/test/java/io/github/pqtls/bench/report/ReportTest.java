package io.github.pqtls.bench.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.Gson;
import io.github.pqtls.bench.client.Api;
import io.github.pqtls.bench.client.Client;
import io.github.pqtls.bench.client.Contender;
import io.github.pqtls.bench.client.Trial;
import io.github.pqtls.bench.client.Trial.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    private static final Path FIRST_RELEASE = Path.of("src/test/resources/results-d303f1e/ratios.json");

    @Test
    void aMeanHasStudentsInterval() {
        Estimate mean = Estimate.mean(new double[] {1, 2, 3, 4, 5});
        assertThat(mean.value()).isEqualTo(3);
        assertThat(mean.error()).isCloseTo(1.963, within(0.001));
    }

    @Test
    void pairingCancelsDrift() {
        Estimate ratio = Estimate.ratio(new double[] {90, 180, 900}, new double[] {100, 200, 1000});
        assertThat(ratio.value()).isCloseTo(0.9, within(1e-9));
        assertThat(ratio.error()).isCloseTo(0, within(1e-9));
    }

    @Test
    void timedOutSamplesCountAsTheSlowest() {
        double[] samples = {3, Double.POSITIVE_INFINITY, 1, Double.POSITIVE_INFINITY, 2};
        assertThat(Estimate.percentile(samples, 50)).isEqualTo(3);
        assertThat(Estimate.percentile(samples, 95)).isInfinite();
    }

    @Test
    void verdictsFollowTheValueAndOwnUpToTheError() {
        assertThat(Target.atMost("", 1, new Estimate(0.9, 0.85, 0.95)).verdict())
                .isEqualTo("met");
        assertThat(Target.atMost("", 1, new Estimate(1.01, 0.9, 1.1)).verdict()).isEqualTo("missed, within the error");
        assertThat(Target.atLeast("", 1, new Estimate(0.9, 0.85, 0.95)).verdict())
                .isEqualTo("missed");
        assertThat(Target.atMost("", 10, Estimate.ratio(new double[] {5, 5}, new double[] {-1, 1}))
                        .met())
                .isFalse();
    }

    @Test
    void theOpeningFollowsTheRounds(@TempDir Path folder) throws IOException {
        ratios("full").write(folder);

        assertThat(new Report(List.of(Result.read(folder.resolve("ratios.json")))).summary())
                .containsSubsequence(
                        "  On a new connection, ML-KEM adds 0.30 ms (± 0.075) to a call of 3 ms in default pq-tls."
                                + " On BoringSSL, it saves 0.5 ms (± 0.12) on a call of 2.5 ms.",
                        "  Against the SDK's default client (Apache 5) without ML-KEM, default pq-tls is 45% faster (45% to 45%) on a new connection, and is 60% slower (60% to 60%) on a reused one."
                                + " On BoringSSL, it is 67% faster (67% to 67%) on a new connection, and is 20% faster (20% to 20%) on a reused one.");
    }

    @Test
    void anIntervalThatSpansNoDifferenceNamesNoWinner() {
        assertThat(Wording.speed(new Estimate(1.15, 1.07, 1.23))).isEqualTo("is **15% slower** (7% to 23%)");
        assertThat(Wording.speed(new Estimate(0.8, 0.71, 0.9))).isEqualTo("is **20% faster** (10% to 29%)");
        assertThat(Wording.speed(new Estimate(1.004, 1.002, 1.006))).contains("0.4% slower");
        assertThat(Wording.speed(new Estimate(1.15, 0.99, 1.33)))
                .isEqualTo("shows **no measurable difference** (-1% to +33%)");
        assertThat(Wording.speed(new Estimate(2, Double.NaN, Double.NaN)))
                .isEqualTo("shows **no measurable difference**");
        assertThat(Wording.cost(Estimate.around(260, 290), 3606))
                .isEqualTo("makes **no measurable difference** (-0.030 to +0.55 ms) to a call of 3.6 ms");
    }

    @Test
    void bothFormatsOpenWithTheAnswerAndEndWithTheTargets() {
        Result result = ratios("full");
        result.section().targets().add(Target.atMost("A goal of ours", 1, Estimate.exact(2)));
        Report report = new Report(List.of(result));

        for (String text : List.of(Html.render(report), Markdown.render(report))) {
            assertThat(text)
                    .containsSubsequence(
                            "against ECDHE?",
                            "adds 0.30 ms",
                            "60% slower",
                            "A call on a new connection",
                            "95% confidence",
                            Latencies.TABLE,
                            "a machine",
                            "met 0 of 1 targets",
                            "A goal of ours")
                    .containsOnlyOnce("A goal of ours")
                    .containsOnlyOnce("met 0 of 1");
        }
        assertThat(Html.render(report)).contains("<strong>60% slower</strong>");
        assertThat(Markdown.render(report)).contains("**60% slower**");
    }

    @Test
    void withoutItsSuiteOrFromASmokeRunTheOpeningClaimsNothing() {
        Result other = new Result("tuner", "full", "now", 1, Map.of(), new Section("The tuner"));

        assertThat(Markdown.render(new Report(List.of(other))))
                .contains("--only ratios")
                .doesNotContain("smoke", "The time of one call", Scorecard.TITLE);
        assertThat(Markdown.render(new Report(List.of(ratios("smoke"), other))))
                .contains("Some sections (ratios) come from a smoke run", "too short to tell")
                .doesNotContain("% slower", "The time of one call");
    }

    @Test
    void theOpeningAddsUpTheBytesOfBothDirections() {
        Section section = new Section("Latency");
        Table table =
                section.table("One operation", "Client", "Group", "Connection", "API", "Bytes sent", "Bytes received");
        table.row("pq-tls BoringSSL", "X25519MLKEM768", "pooled", "sync", 900, 500);
        table.row("pq-tls BoringSSL", "X25519MLKEM768", "full", "sync", 2448, 3044);
        table.row("pq-tls BoringSSL", "x25519", "full", "sync", 1264, 1955);

        assertThat(new Report(List.of(new Result("latency", "full", "now", 1, Map.of(), section))).summary())
                .contains("  ML-KEM adds 2,273 bytes to each new connection.");
    }

    @Test
    void aResultOfTheFirstReleaseGetsAnOpeningAndErrorBars() {
        Section section = Result.read(FIRST_RELEASE).section();
        Report report = new Report(List.of(new Result("ratios", "full", "then", 1, Map.of(), section)));

        assertThat(report.summary()).containsAll(section.answers());
        assertThat(Markdown.render(report))
                .contains(
                        "ML-KEM makes **no measurable difference** (-36 to +38 ms) to a call of 8.7 ms in default pq-tls",
                        "did not time the SDK's default client",
                        "Against the SDK's CRT client");
        Plot.Point first = Plot.of(section.tables().get(0)).get(0).points().get(0);
        assertThat(first.high()).isCloseTo(3219.3 + 9234.4, within(0.1));
    }

    @Test
    void errorBarsKeepBothEndsOfAStoredInterval() {
        Table table = new Table("Times", "RTT", "Loss", "p50", "±", "Count", "p95", "± p95");
        table.row(6, 0, new Estimate(10, 9, 50), 3, new Estimate(20, 15, Double.POSITIVE_INFINITY));
        table.row(70, 0, Estimate.exact(1), 3, Estimate.exact(1));
        for (String column : List.of("p50", "Count", "p95")) {
            table.chart(Table.Kind.LINES, column, List.of("Loss"), List.of(), column, Map.of("RTT", 6));
        }

        List<Plot> plots = Plot.of(new Gson().fromJson(new Gson().toJson(table), Table.class));

        assertThat(plots)
                .flatExtracting(Plot::points)
                .containsExactly(
                        new Plot.Point(0, 0, 10, 9.0, 50.0),
                        new Plot.Point(0, 0, 3, null, null),
                        new Plot.Point(0, 0, 20, 15.0, null));
        assertThat(plots.get(0).errorBars()).isEqualTo("The error bars are 95% confidence intervals.");
        assertThat(plots.get(1).errorBars()).contains("no error bars");
        assertThat(plots.get(2).errorBars()).contains("no upper end");
    }

    @Test
    void textStaysText() {
        String hostile = "</script><img src=x>\"|\n# y";
        Section section = new Section(hostile);
        section.answers().add(hostile);
        section.notes().add(hostile);
        section.quotes().put("why", "<b>");
        Table table = section.table(hostile, "Name", "Value");
        table.row(hostile, 1234.5);
        table.chart(Table.Kind.BARS, hostile, List.of("Name"), List.of(), "Value", Map.of());
        section.targets().add(Target.atMost(hostile, 1, Estimate.exact(1)));
        section.answers().add("**not bold**");
        Section endpoint = ratios("full").section();
        endpoint.answers().add("A caution: " + hostile);
        Report report = new Report(List.of(
                new Result(hostile, "full", "now", 1, Map.of(hostile, hostile), section),
                new Result("endpoint", hostile, hostile, 1, Map.of("Hardware", hostile), endpoint)));

        assertThat(Html.render(report))
                .doesNotContain("<img src=x", "<b>&lt;", "<pre><b>", "<script src", "<link", "<strong>not bold")
                .contains("&lt;img src=x&gt;", "echarts.init");
        assertThat(Markdown.render(report))
                .doesNotContain("\n# y")
                .contains("| \\</script\\>\\<img src=x\\>\"\\| # y | 1,235 |");
    }

    private static Result ratios(String mode) {
        Section section = new Section("Latency");
        Table table = section.table(Latencies.TABLE, "Client", "Group", "Connection", "API", Latencies.MEDIAN, "±");
        add(section, table, Contender.classical(Client.PQ_CRT, Api.SYNC), 400, 3000);
        add(section, table, Contender.hybrid(Client.PQ_CRT, Api.SYNC), 400, 3300);
        add(section, table, Contender.classical(Client.PQ_BORINGSSL, Api.SYNC), 200, 2500);
        add(section, table, Contender.hybrid(Client.PQ_BORINGSSL, Api.SYNC), 200, 2000);
        add(section, table, Contender.classical(Client.APACHE5, Api.SYNC), 250, 6000);
        return new Result("ratios", mode, "now", 1, Map.of("System", "a machine"), section);
    }

    /** The rounds drift by more than ML-KEM costs, so only pairing them finds that cost. */
    private static void add(Section section, Table table, Contender who, double pooled, double full) {
        Map.of(Kind.POOLED, pooled, Kind.FULL, full).forEach((kind, micros) -> {
            double[] rounds = Arrays.stream(new double[] {0.9, 1, 1.1})
                    .map(drift -> drift * micros)
                    .toArray();
            section.rounds().put(new Trial(who, kind).toString(), rounds);
            table.row(who.client(), who.group(), kind, who.api(), Estimate.mean(rounds));
        });
    }
}
