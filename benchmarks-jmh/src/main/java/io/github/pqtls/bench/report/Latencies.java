package io.github.pqtls.bench.report;

import io.github.pqtls.bench.client.Contender;
import io.github.pqtls.bench.client.Trial;
import java.util.Map;
import java.util.Optional;

/** Reads back the latencies of clients that took turns, so that a stored result can be compared as a fresh one is. */
public record Latencies(Section section) {
    public static final String TABLE = "Median latency";
    public static final String MEDIAN = "Median µs";

    /** In microseconds, if the trial was measured. */
    Optional<Estimate> median(Trial trial) {
        return section.find(TABLE, labels(trial), MEDIAN);
    }

    /** In microseconds. */
    Optional<Estimate> difference(Trial ours, Trial theirs) {
        return rounds(ours)
                .flatMap(a -> rounds(theirs).map(b -> Estimate.difference(a, b)))
                .or(() -> median(ours).flatMap(a -> median(theirs).map(a::minus)));
    }

    Optional<Estimate> ratio(Trial ours, Trial theirs) {
        return rounds(ours)
                .flatMap(a -> rounds(theirs).map(b -> Estimate.ratio(a, b)))
                .or(() -> median(ours).flatMap(a -> median(theirs).map(a::over)));
    }

    /** The cells that name a trial's row. */
    static Map<String, Object> labels(Trial trial) {
        Contender who = trial.who();
        return Map.of("Client", who.client(), "Group", who.group(), "Connection", trial.kind(), "API", who.api());
    }

    /** The first release kept no rounds, so its results are compared without pairing. */
    private Optional<double[]> rounds(Trial trial) {
        return Optional.ofNullable(section.rounds().get(trial.toString()));
    }
}
