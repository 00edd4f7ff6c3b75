package io.github.pqtls.bench.ratios;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.bench.client.Api;
import io.github.pqtls.bench.client.Client;
import io.github.pqtls.bench.client.Contender;
import io.github.pqtls.bench.client.Trial;
import io.github.pqtls.bench.client.Trial.Kind;
import io.github.pqtls.bench.report.Estimate;
import io.github.pqtls.bench.report.Numbers;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Each trial's median latency in each round, and what follows from comparing them. */
final class Medians {
    private final Map<Trial, double[]> micros = new LinkedHashMap<>();
    private final Table table;

    Medians(Section section) {
        table = section.table("Median latency", "Client", "Group", "Connection", "API", "Median µs", "±", "Calls");
        List<String> x = List.of("Client", "Group", "Connection");
        table.chart(
                Table.Kind.BARS,
                "Pooled request",
                List.of("Client", "Group"),
                List.of("API"),
                "Median µs",
                Map.of("Connection", "pooled"));
        table.chart(
                Table.Kind.BARS,
                "New connection and one request",
                x,
                List.of("API"),
                "Median µs",
                Map.of("Connection", List.of("full", "resumed")));
    }

    void add(Trial trial, double[] rounds, int callsPerRound) {
        micros.put(trial, rounds);
        Estimate median = Estimate.mean(rounds);
        Contender who = trial.who();
        table.row(
                who.client(),
                who.group(),
                trial.kind(),
                who.api(),
                median.value(),
                median.error(),
                rounds.length * callsPerRound);
    }

    Estimate ratio(Trial ours, Trial theirs) {
        return Estimate.ratio(of(ours), of(theirs));
    }

    /** What the hybrid costs this client, as a sentence. */
    String costOfHybrid(Client client) {
        return "On " + client + ", X25519MLKEM768 instead of " + client.classicalGroup()
                + " changes a call on a new connection by " + change(client, Kind.FULL) + ", and a pooled call by "
                + change(client, Kind.POOLED) + ".";
    }

    private String change(Client client, Kind kind) {
        double[] classical = of(new Trial(Contender.classical(client, Api.SYNC), kind));
        double[] hybrid = of(new Trial(Contender.hybrid(client, Api.SYNC), kind));
        return Estimate.difference(hybrid, classical).signed() + " µs from "
                + Numbers.format(Estimate.mean(classical).value()) + " µs";
    }

    private double[] of(Trial trial) {
        return requireNonNull(micros.get(trial), trial::toString);
    }
}
