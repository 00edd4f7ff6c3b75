package io.github.pqtls.bench.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportTest {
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
        assertThat(Target.near("", 0.2, new Estimate(1.3, 1.25, 1.35)).met()).isFalse();
        assertThat(Target.indistinguishable("", 0.02, new Estimate(1.05, 0.99, 1.11))
                        .met())
                .isTrue();
        assertThat(Target.indistinguishable("", 0.02, new Estimate(1.05, 1.04, 1.06))
                        .met())
                .isFalse();
        assertThat(Target.atMost("", 10, Estimate.ratio(new double[] {5, 5}, new double[] {-1, 1}))
                        .met())
                .isFalse();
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
        Report report = new Report(List.of(new Result(hostile, "full", "now", 1, Map.of(hostile, hostile), section)));

        assertThat(Html.render(report))
                .doesNotContain("<img src=x", "<b>&lt;", "<pre><b>", "<script src", "<link")
                .contains("&lt;img src=x&gt;", "echarts.init");
        assertThat(Markdown.render(report))
                .doesNotContain("\n# y")
                .contains("| \\</script\\>\\<img src=x\\>\"\\| # y | 1,235 |");
    }
}
