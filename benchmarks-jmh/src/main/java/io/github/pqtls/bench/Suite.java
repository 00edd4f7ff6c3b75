package io.github.pqtls.bench;

import io.github.pqtls.bench.ratios.RatioSuite;
import io.github.pqtls.bench.ratios.ScalingSuite;
import io.github.pqtls.bench.ratios.ThroughputSuite;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.run.Mode;
import io.github.pqtls.bench.run.Run;
import java.util.Locale;
import java.util.function.Function;

/** The suites, in the order in which they run and appear, each with its usual seconds in quick and in full mode. */
enum Suite {
    RATIOS(RatioSuite::run, 25, 85),
    THROUGHPUT(ThroughputSuite::run, 14, 55),
    SCALING(ScalingSuite::run, 40, 85);

    @SuppressWarnings("ImmutableEnumChecker")
    private final Function<Run, Section> body;

    private final int quickSeconds;
    private final int fullSeconds;

    Suite(Function<Run, Section> body, int quickSeconds, int fullSeconds) {
        this.body = body;
        this.quickSeconds = quickSeconds;
        this.fullSeconds = fullSeconds;
    }

    Section run(Run run) {
        return body.apply(run);
    }

    int seconds(Mode mode) {
        return mode.pick(8, quickSeconds, fullSeconds);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
