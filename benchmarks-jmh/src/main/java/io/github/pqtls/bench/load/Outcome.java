package io.github.pqtls.bench.load;

import io.github.pqtls.bench.report.Estimate;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import io.github.pqtls.bench.server.Counts;
import java.util.List;
import org.HdrHistogram.Histogram;

/**
 * What a lane met. Latencies run from each call's intended start; an unanswered call's runs until the lane gave up.
 *
 * @param micros the measured calls' latencies
 * @param blocks the same in milliseconds, by burst or by stretch of steady traffic
 * @param ready the share of measured calls that found a ready connection; NaN for a stock client
 * @param measured the server's counts over the measured part
 * @param connections those that the server accepted in the whole run
 * @param unanswered calls that failed or got no answer, in the whole run
 * @param retriedBursts bursts in the whole run in which the SDK had to retry a call
 * @param explanation the tuner's, or empty
 */
record Outcome(
        Lane lane,
        Histogram micros,
        List<double[]> blocks,
        double ready,
        Counts measured,
        long connections,
        long unanswered,
        long retriedBursts,
        String explanation) {

    /** A table whose rows {@link #addTo} fills, with a note on its columns. */
    static Table table(Section section, String title, String firstColumn) {
        section.note("Calls start on a schedule, whether or not earlier ones have ended, and each is timed from "
                + "when it was due. \"Ready %\" is the share of calls that found a connection waiting, which only"
                + " pq-tls reports. \"Unanswered\" counts the calls that failed or never ended.");
        return section.table(
                title,
                firstColumn,
                "Client",
                "p50 ms",
                "±",
                "p90 ms",
                "p99 ms",
                "± p99",
                "Calls",
                "Ready %",
                "Handshakes",
                "Resumed",
                "Connections in all",
                "Unanswered");
    }

    void addTo(Table table) {
        table.row(
                lane.scenario(),
                lane.who().client(),
                estimate(50),
                millis(90),
                estimate(99),
                micros.getTotalCount(),
                100 * ready,
                measured.accepted(),
                measured.resumed(),
                connections,
                unanswered);
    }

    private Estimate estimate(double percentile) {
        Estimate interval = Estimate.percentile(blocks, percentile);
        return new Estimate(millis(percentile), interval.low(), interval.high());
    }

    double millis(double percentile) {
        return micros.getValueAtPercentile(percentile) / 1e3;
    }
}
