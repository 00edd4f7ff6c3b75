package io.github.pqtls.bench.report;

import io.github.pqtls.bench.client.Api;
import io.github.pqtls.bench.client.Client;
import io.github.pqtls.bench.client.Contender;
import io.github.pqtls.bench.client.Trial;
import io.github.pqtls.bench.client.Trial.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The answer with which the report opens, for a reader who knows only the AWS SDK. It is worked out when the report is
 * written, so merged and older results get one too.
 */
final class Opening {
    static final String INTRODUCTION = "TLS normally agrees on its keys with ECDHE. Post-quantum TLS adds ML-KEM, so"
            + " that a quantum computer cannot decrypt recorded traffic later. pq-tls is an HTTP client for the AWS SDK"
            + " that enforces it. It runs on the AWS Common Runtime (CRT) by default, and on BoringSSL with its tuner.";

    private static final List<Client> OURS = List.of(Client.PQ_CRT, Client.PQ_BORINGSSL);
    private static final List<Client> STOCK = List.of(Client.APACHE5, Client.STOCK_CRT);

    /** The sentences hold only the report's own words, since {@code **} in them marks a verdict. */
    record Question(String heading, List<String> sentences) {}

    private final List<Result> results;

    /** The results that can answer, best first. JMH's cannot: their rows drift apart by more than ML-KEM costs. */
    private final List<Result> sources;

    Opening(List<Result> results) {
        this.results = results;
        sources = Stream.of("ratios", Result.OWN_ENDPOINT)
                .flatMap(this::measured)
                .filter(result -> !costs(result).isEmpty())
                .toList();
    }

    /** What the reader must know before believing the answer. */
    List<String> cautions() {
        List<String> cautions = new ArrayList<>();
        List<String> smoke =
                results.stream().filter(Result::smoke).map(Result::suite).toList();
        if (!smoke.isEmpty()) {
            cautions.add((smoke.size() == results.size()
                            ? "This report comes"
                            : "Some sections (" + String.join(", ", smoke) + ") come")
                    + " from a smoke run, which only shows that the benchmarks work. Its figures mean nothing.");
        }
        source().filter(Result::ownEndpoint)
                .ifPresent(result -> cautions.addAll(result.section().answers()));
        return cautions;
    }

    List<Question> questions() {
        List<String> costs = new ArrayList<>(source().map(Opening::costs).orElseGet(this::unanswered));
        bytes().ifPresent(costs::add);
        return List.of(
                new Question("What does ECDHE + ML-KEM cost against ECDHE?", costs),
                new Question(
                        "How does pq-tls compare with the SDK's clients?",
                        source().map(Opening::comparisons).orElseGet(this::unanswered)));
    }

    /** The times behind the answer, with one panel for each kind of connection, since their scales differ tenfold. */
    Optional<Table> chart() {
        return source().map(result -> {
            Latencies latencies = new Latencies(result.section());
            Table table = new Table("The time of one call", "Call", "Client", "Key exchange", "Milliseconds", "±");
            for (Kind kind : List.of(Kind.FULL, Kind.POOLED)) {
                String call = "A call on " + connection(kind);
                table.chart(
                        Table.Kind.BARS,
                        call,
                        List.of("Client"),
                        List.of("Key exchange"),
                        "Milliseconds",
                        Map.of("Call", call));
                for (Client client :
                        Stream.concat(OURS.stream(), STOCK.stream()).toList()) {
                    latencies
                            .median(classical(client, kind))
                            .ifPresent(time -> table.row(call, label(client), "ECDHE", time.times(1e-3)));
                    latencies
                            .median(hybrid(client, kind))
                            .ifPresent(time -> table.row(call, label(client), "ECDHE + ML-KEM", time.times(1e-3)));
                }
            }
            return table;
        });
    }

    /** What was timed, and where. */
    String caption() {
        return source().map(result -> "Each time is the median of blocking KMS GenerateDataKey calls to "
                        + (result.ownEndpoint()
                                ? "your own endpoint, which could not confirm what the SDK's client negotiated."
                                : "a server on the same machine, so a real network adds to all of them.")
                        + " New connections do not resume a TLS session. On the CRT, ML-KEM also changes the ECDHE curve."
                        + " The error bars, each ± and the ranges in"
                        + " brackets are 95% confidence intervals. This was a " + result.mode() + " run on "
                        + result.environment().getOrDefault("Hardware", "an unnamed machine") + ".")
                .orElse("");
    }

    /** The suites' own conclusions. They are stored text, so nothing in them is a mark. */
    List<String> findings() {
        List<String> findings = new ArrayList<>();
        sources.stream()
                .skip(1)
                .flatMap(result -> costs(result).stream())
                .forEach(
                        sentence -> findings.add("This was measured on your own endpoint. " + Wording.plain(sentence)));
        results.forEach(result -> findings.addAll(result.section().answers()));
        findings.removeAll(cautions());
        return findings;
    }

    private Optional<Result> source() {
        return sources.stream().findFirst();
    }

    private Stream<Result> measured(String suite) {
        return results.stream().filter(result -> result.suite().equals(suite) && !result.smoke());
    }

    private List<String> unanswered() {
        boolean tooShort = results.stream()
                .anyMatch(result -> result.smoke() && (result.suite().equals("ratios") || result.ownEndpoint()));
        return List.of(
                tooShort
                        ? "A smoke run is too short to tell. Run it again without --smoke."
                        : "This run did not time the calls that would tell. Run ./pqtls bench --only ratios for that.");
    }

    private static List<String> costs(Result result) {
        Latencies latencies = new Latencies(result.section());
        List<String> sentences = new ArrayList<>();
        for (Kind kind : List.of(Kind.FULL, Kind.POOLED)) {
            List<String> parts = new ArrayList<>();
            for (Client client : OURS) {
                Trial without = classical(client, kind);
                latencies
                        .difference(hybrid(client, kind), without)
                        .flatMap(difference ->
                                latencies.median(without).map(base -> Wording.cost(difference, base.value())))
                        .ifPresent(cost -> parts.add(
                                parts.isEmpty()
                                        ? "On " + connection(kind) + ", ML-KEM " + cost + " in " + name(client) + "."
                                        : "On BoringSSL, it " + cost + "."));
            }
            if (!parts.isEmpty()) {
                sentences.add(String.join(" ", parts));
            }
        }
        return sentences;
    }

    private static List<String> comparisons(Result result) {
        Latencies latencies = new Latencies(result.section());
        List<String> sentences = new ArrayList<>();
        for (Client stock : STOCK) {
            // Apache 5 has ML-KEM only if the run's JDK had.
            boolean mlKem = latencies.median(hybrid(stock, Kind.FULL)).isPresent();
            Function<Kind, Trial> theirs = kind -> mlKem ? hybrid(stock, kind) : classical(stock, kind);
            List<String> parts = OURS.stream()
                    .flatMap(ours -> speed(latencies, ours, theirs.apply(Kind.FULL))
                            .flatMap(fresh -> speed(latencies, ours, theirs.apply(Kind.POOLED))
                                    .map(open -> (ours == Client.PQ_CRT ? name(ours) + " " : "On BoringSSL, it ")
                                            + fresh + " on a new connection, and " + open + " on a reused one."))
                            .stream())
                    .toList();
            sentences.add(
                    parts.isEmpty()
                            ? "This run did not time " + name(stock) + "."
                            : "Against " + name(stock) + (mlKem ? " with" : " without") + " ML-KEM, "
                                    + String.join(" ", parts));
        }
        return sentences;
    }

    private static Optional<String> speed(Latencies latencies, Client ours, Trial theirs) {
        return latencies.ratio(hybrid(ours, theirs.kind()), theirs).map(Wording::speed);
    }

    private Optional<String> bytes() {
        return measured("latency")
                .findFirst()
                .flatMap(result -> bytes(result, hybrid(Client.PQ_BORINGSSL, Kind.FULL))
                        .flatMap(with -> bytes(result, classical(Client.PQ_BORINGSSL, Kind.FULL))
                                .map(without -> "ML-KEM **adds " + Numbers.format(with - without)
                                        + " bytes** to each new connection.")));
    }

    private static Optional<Double> bytes(Result result, Trial trial) {
        return Stream.of("Bytes sent", "Bytes received")
                .flatMap(column -> result.section().find("One operation", Latencies.labels(trial), column).stream())
                .map(Estimate::value)
                .reduce(Double::sum);
    }

    private static String connection(Kind kind) {
        return kind == Kind.POOLED ? "a reused connection" : "a new connection";
    }

    private static String name(Client client) {
        return switch (client) {
            case PQ_CRT -> "default pq-tls";
            case PQ_BORINGSSL -> "pq-tls on BoringSSL";
            case APACHE5 -> "the SDK's default client (Apache 5)";
            default -> "the SDK's CRT client";
        };
    }

    private static String label(Client client) {
        return name(client).replace("the ", "");
    }

    private static Trial hybrid(Client client, Kind kind) {
        return new Trial(Contender.hybrid(client, Api.SYNC), kind);
    }

    private static Trial classical(Client client, Kind kind) {
        return new Trial(Contender.classical(client, Api.SYNC), kind);
    }
}
