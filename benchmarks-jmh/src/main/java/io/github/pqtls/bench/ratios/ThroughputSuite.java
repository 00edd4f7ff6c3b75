package io.github.pqtls.bench.ratios;

import io.github.pqtls.bench.client.Api;
import io.github.pqtls.bench.client.Caller;
import io.github.pqtls.bench.client.Client;
import io.github.pqtls.bench.client.ClientSettings;
import io.github.pqtls.bench.client.Contender;
import io.github.pqtls.bench.client.Trial;
import io.github.pqtls.bench.report.Estimate;
import io.github.pqtls.bench.report.Numbers;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import io.github.pqtls.bench.report.Target;
import io.github.pqtls.bench.report.Wording;
import io.github.pqtls.bench.run.Resources;
import io.github.pqtls.bench.run.Run;
import io.github.pqtls.bench.server.Claim;
import io.github.pqtls.bench.server.Counts;
import io.github.pqtls.bench.server.Endpoint;
import io.github.pqtls.bench.server.EndpointSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** The target for throughput: 64 callers, each of which calls again as soon as it has its answer. */
public final class ThroughputSuite {
    private static final int CALLERS = 64;
    private static final List<Contender> CONTENDERS = List.of(
            Contender.hybrid(Client.PQ_BORINGSSL, Api.SYNC),
            Contender.sdkDefault(Api.SYNC),
            Contender.hybrid(Client.PQ_BORINGSSL, Api.ASYNC),
            Contender.hybrid(Client.PQ_CRT, Api.ASYNC),
            Contender.hybrid(Client.STOCK_CRT, Api.ASYNC),
            Contender.hybrid(Client.NETTY_BORINGSSL, Api.ASYNC),
            Contender.sdkDefault(Api.ASYNC));

    private record Entrant(Contender who, Endpoint endpoint, Caller caller, AtomicLong calls) {}

    private ThroughputSuite() {}

    public static Section run(Run run) {
        Section section = new Section("Throughput of " + CALLERS + " callers");
        int rounds = run.mode().pick(2, 6, 20);
        int calls = run.mode().pick(CALLERS, 1000, 1500);
        section.note("This section counts the calls that a client completes in a second when " + CALLERS
                + " callers share it, and each calls again as soon as it has an answer. More is better. On a "
                + "sync client, each caller is a thread.");
        section.note("The clients took turns on loopback, in " + rounds + " rounds of " + Numbers.format(calls)
                + " calls. The server shares the machine's cores, so it limits the figures too.");
        section.note(run.warmUp(CONTENDERS.stream()
                .map(who -> new Trial(who, Trial.Kind.POOLED))
                .toList()));
        Table table = section.table("Calls a second", "Client", "Group", "API", "Calls/s", "±", "Connections");
        table.chart(Table.Kind.BARS, "Throughput", List.of("Client"), List.of("API"), "Calls/s", Map.of());
        run.step(CALLERS + " callers");
        try (Resources resources = new Resources()) {
            List<Entrant> entrants = new ArrayList<>();
            for (Contender who : CONTENDERS) {
                ClientSettings settings = ClientSettings.keepingConnections();
                settings.maxConcurrency = CALLERS;
                Endpoint endpoint = resources.add(run.server().open(new EndpointSpec()));
                entrants.add(new Entrant(
                        who, endpoint, resources.add(new Caller(who, endpoint.address(), settings)), new AtomicLong()));
            }
            Map<Entrant, double[]> rates = Rounds.measure(
                    entrants, run.mode().pick(0, 2, 5), rounds, entrant -> callsPerSecond(entrant, calls));
            rates.forEach((entrant, rate) -> {
                Counts seen = entrant.endpoint().counts();
                new Claim(entrant.who().toString(), seen)
                        .group(entrant.who().group())
                        .requests(entrant.calls().get())
                        .newConnections(1, CALLERS);

                Contender who = entrant.who();
                table.row(who.client(), who.group(), who.api(), Estimate.mean(rate), seen.used());
            });
            section.targets().add(target(rates, Api.SYNC, 1.15));
            section.targets().add(target(rates, Api.ASYNC, 1.0));
            section.answer(
                    "With " + CALLERS + " asynchronous callers at once, default pq-tls " + against(rates, Client.PQ_CRT)
                            + " against the fastest of the SDK's own clients, and pq-tls on BoringSSL "
                            + against(rates, Client.PQ_BORINGSSL) + ".");
        }
        return section;
    }

    private static String against(Map<Entrant, double[]> rates, Client engine) {
        double[] ours = rates.entrySet().stream()
                .filter(entry -> entry.getKey().who().equals(Contender.hybrid(engine, Api.ASYNC)))
                .findFirst()
                .orElseThrow()
                .getValue();
        return Wording.compare(
                Estimate.ratio(ours, fastest(rates, Api.ASYNC, false).getValue()),
                "makes",
                "more calls a second",
                "fewer calls a second");
    }

    private static Target target(Map<Entrant, double[]> rates, Api api, double least) {
        Map.Entry<Entrant, double[]> ours = fastest(rates, api, true);
        Map.Entry<Entrant, double[]> stock = fastest(rates, api, false);
        return Target.atLeast(
                "Throughput, " + ours.getKey().who().client() + " ÷ "
                        + stock.getKey().who().client() + ", " + api + " (the fastest of each)",
                least,
                Estimate.ratio(ours.getValue(), stock.getValue()));
    }

    private static Map.Entry<Entrant, double[]> fastest(Map<Entrant, double[]> rates, Api api, boolean ours) {
        return rates.entrySet().stream()
                .filter(entry -> entry.getKey().who().api() == api)
                .filter(entry -> entry.getKey().who().client().ours() == ours)
                .max(Comparator.comparingDouble(
                        entry -> Estimate.mean(entry.getValue()).value()))
                .orElseThrow();
    }

    private static double callsPerSecond(Entrant entrant, int calls) {
        AtomicInteger left = new AtomicInteger(calls);
        long start = System.nanoTime();
        CompletableFuture.allOf(Stream.generate(() -> entrant.caller().keepCalling(left))
                        .limit(CALLERS)
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        long nanos = System.nanoTime() - start;
        entrant.calls().addAndGet(calls);
        return calls * 1e9 / nanos;
    }
}
