package io.github.pqtls.bench.ratios;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.bench.client.Api;
import io.github.pqtls.bench.client.Client;
import io.github.pqtls.bench.client.Contender;
import io.github.pqtls.bench.client.S3Caller;
import io.github.pqtls.bench.report.Estimate;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import io.github.pqtls.bench.report.Target;
import io.github.pqtls.bench.report.Wording;
import io.github.pqtls.bench.run.Allocation;
import io.github.pqtls.bench.run.Clocks;
import io.github.pqtls.bench.run.Resources;
import io.github.pqtls.bench.run.Run;
import io.github.pqtls.bench.server.Claim;
import io.github.pqtls.bench.server.Endpoint;
import io.github.pqtls.bench.server.EndpointSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** One large S3 object at a time, down and up, against the stock clients. */
public final class ObjectSuite {
    private static final int MIB = 1 << 20;

    private enum Way {
        DOWNLOAD,
        UPLOAD;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private record Entrant(Contender who, Endpoint endpoint, S3Caller caller) {}

    /** What each of a client's transfers cost, the settling ones first. */
    private record Costs(List<Double> cpuMillis, List<Double> heapPerByte) {}

    private final Run run;
    private final Section section = new Section("Large objects");
    private final Table table = section.table(
            "One transfer",
            "Way",
            "API",
            "Client",
            "Group",
            "MiB/s",
            "±",
            "CPU ms",
            "± ms",
            "Heap bytes for each byte");
    private final byte[] object;
    private final int settling;
    private final int rounds;

    private ObjectSuite(Run run) {
        this.run = run;
        object = new byte[run.mode().pick(1, 128, 128) * MIB];
        settling = run.mode().pick(0, 4, 8);
        rounds = run.mode().pick(2, 6, 20);
    }

    public static Section run(Run run) {
        return new ObjectSuite(run).measure();
    }

    private Section measure() {
        section.note(
                "This section moves one object of " + object.length / MIB
                        + " MiB at a time through S3Client or S3AsyncClient,"
                        + " on loopback. More MiB a second are better. The clients took turns in " + rounds
                        + " rounds, after " + settling
                        + " to warm up. A download is read as it arrives, and an upload comes from an array. The SDK computes its default checksum.");
        section.note(
                "The CPU time is the whole client process's, and the last column is the heap memory that it allocated."
                        + " That leaves out native memory. The server shares the machine's cores, so it limits the figures too.");
        List<Contender> contenders = new ArrayList<>();
        for (Api api : Api.values()) {
            Stream.of(Client.PQ_BORINGSSL, Client.PQ_CRT, Client.STOCK_CRT)
                    .forEach(client -> contenders.add(Contender.hybrid(client, api)));
            contenders.add(Contender.sdkDefault(api));
        }
        contenders.add(Contender.hybrid(Client.NETTY_BORINGSSL, Api.ASYNC));
        EndpointSpec spec = new EndpointSpec();
        spec.objectStore = true;
        for (Way way : Way.values()) {
            run.step(way + "s");
            try (Resources resources = new Resources()) {
                List<Entrant> entrants = new ArrayList<>();
                for (Contender who : contenders) {
                    Endpoint endpoint = resources.add(run.server().open(spec));
                    entrants.add(new Entrant(who, endpoint, resources.add(new S3Caller(who, endpoint.address()))));
                }
                judge(way, rates(way, entrants));
            }
            table.chart(
                    Table.Kind.BARS,
                    "Throughput, " + way,
                    List.of("Client"),
                    List.of("API"),
                    "MiB/s",
                    Map.of("Way", way));
        }
        return section;
    }

    private Map<Contender, double[]> rates(Way way, List<Entrant> entrants) {
        Map<Entrant, Costs> costs = new HashMap<>();
        entrants.forEach(entrant -> costs.put(entrant, new Costs(new ArrayList<>(), new ArrayList<>())));
        Map<Contender, double[]> rates = new HashMap<>();
        Rounds.measure(
                        entrants,
                        settling,
                        rounds,
                        entrant -> transfer(way, entrant.caller(), requireNonNull(costs.get(entrant))))
                .forEach((entrant, rate) -> {
                    Contender who = entrant.who();
                    new Claim(who + ", " + way, entrant.endpoint().counts())
                            .group(who.group())
                            .requests((long) settling + rounds);
                    Costs cost = requireNonNull(costs.get(entrant));
                    table.row(
                            way,
                            who.api(),
                            who.client(),
                            who.group(),
                            Estimate.mean(rate),
                            settled(cost.cpuMillis()),
                            settled(cost.heapPerByte()).value());
                    rates.put(who, rate);
                });
        return rates;
    }

    private double transfer(Way way, S3Caller caller, Costs costs) {
        Allocation heap = new Allocation();
        long cpu = Clocks.processCpuNanos();
        long start = System.nanoTime();
        if (way == Way.DOWNLOAD) {
            caller.download(object.length);
        } else {
            caller.upload(object);
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        costs.cpuMillis().add((Clocks.processCpuNanos() - cpu) / 1e6);
        costs.heapPerByte().add((double) heap.bytes() / object.length);
        return object.length / seconds / MIB;
    }

    private Estimate settled(List<Double> all) {
        return Estimate.mean(
                all.stream().skip(settling).mapToDouble(value -> value).toArray());
    }

    private void judge(Way way, Map<Contender, double[]> rates) {
        for (Api api : Api.values()) {
            Contender peer = Contender.sdkDefault(api);
            Function<Contender, double[]> of = who -> requireNonNull(rates.get(who));
            Estimate ratio = Estimate.ratio(of.apply(Contender.hybrid(Client.PQ_BORINGSSL, api)), of.apply(peer));
            section.targets()
                    .add(Target.atLeast(
                            "Throughput, " + way + ", BoringSSL engine ÷ " + peer.client() + ", " + api, 1.0, ratio));
            if (way == Way.DOWNLOAD) {
                section.targets()
                        .add(Target.atLeast(
                                "Throughput, download, CRT engine ÷ stock CRT, " + api,
                                0.8,
                                Estimate.ratio(
                                        of.apply(Contender.hybrid(Client.PQ_CRT, api)),
                                        of.apply(Contender.hybrid(Client.STOCK_CRT, api)))));
            }
            if (api == Api.SYNC) {
                section.answer("In a blocking " + way + " of a large object, pq-tls on BoringSSL "
                        + Wording.compare(ratio, "moves", "more bytes a second", "fewer bytes a second")
                        + " against the SDK's default client.");
            }
        }
    }
}
