package io.github.pqtls.bench.ratios;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.bench.client.Contender;
import io.github.pqtls.bench.client.Trial;
import io.github.pqtls.bench.report.Estimate;
import io.github.pqtls.bench.report.Latencies;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import java.util.List;
import java.util.Map;

/** Each trial's median latency in each round, and what follows from comparing them. */
final class Medians {
    private final Map<String, double[]> micros;
    private final Table table;

    Medians(Section section) {
        micros = section.rounds();
        table = section.table(Latencies.TABLE, "Client", "Group", "Connection", "API", Latencies.MEDIAN, "±", "Calls");
        List<String> x = List.of("Client", "Group", "Connection");
        table.chart(
                Table.Kind.BARS,
                "A pooled call",
                List.of("Client", "Group"),
                List.of("API"),
                Latencies.MEDIAN,
                Map.of("Connection", "pooled"));
        table.chart(
                Table.Kind.BARS,
                "A new connection and one call",
                x,
                List.of("API"),
                Latencies.MEDIAN,
                Map.of("Connection", List.of("full", "resumed")));
    }

    void add(Trial trial, double[] rounds, int callsPerRound) {
        micros.put(trial.toString(), rounds);
        Contender who = trial.who();
        table.row(
                who.client(),
                who.group(),
                trial.kind(),
                who.api(),
                Estimate.mean(rounds),
                rounds.length * callsPerRound);
    }

    Estimate ratio(Trial ours, Trial theirs) {
        return Estimate.ratio(of(ours), of(theirs));
    }

    private double[] of(Trial trial) {
        return requireNonNull(micros.get(trial.toString()), trial::toString);
    }
}
