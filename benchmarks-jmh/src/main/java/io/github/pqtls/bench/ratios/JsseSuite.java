package io.github.pqtls.bench.ratios;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.bench.client.OkHttpCaller;
import io.github.pqtls.bench.report.Estimate;
import io.github.pqtls.bench.report.Numbers;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import io.github.pqtls.bench.report.Target;
import io.github.pqtls.bench.run.Resources;
import io.github.pqtls.bench.run.Run;
import io.github.pqtls.bench.server.Address;
import io.github.pqtls.bench.server.Claim;
import io.github.pqtls.bench.server.Endpoint;
import io.github.pqtls.bench.server.EndpointSpec;
import io.github.pqtls.jsse.PqSslContext;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** {@link PqSslContext} against the JDK's own TLS under OkHttp, and whether it gives its native memory back. */
public final class JsseSuite {
    private record Lane(String name, NamedGroup group, Endpoint server, OkHttpCaller caller) {}

    private JsseSuite() {}

    public static Section run(Run run) {
        Section section = new Section("PqSslContext, for other clients");
        Table table = section.table(
                "Median latency through OkHttp", "Connection", "TLS", "Group", "Median µs", "±", "÷ the JDK");
        latency(run, true, section, table);
        latency(run, false, section, table);
        memory(run, section);
        return section;
    }

    private static void latency(Run run, boolean pooled, Section section, Table table) {
        String kind = pooled ? "pooled" : "full handshake";
        int rounds = pooled ? run.mode().pick(2, 400, 2000) : run.mode().pick(2, 40, 200);
        int calls = pooled ? 25 : 5;
        int settling = pooled ? run.mode().pick(1, 800, 1600) : rounds;
        run.step("OkHttp, " + kind);
        EndpointSpec spec = new EndpointSpec();
        spec.servesBytes = true;
        spec.tickets = false;
        spec.maxRequests = pooled ? 0 : 1;
        try (Resources resources = new Resources()) {
            Lane jdk = lane(run, resources, spec, "JDK", NamedGroup.X25519, OkHttpCaller::onTheJdk);
            Lane boringSsl =
                    lane(run, resources, spec, "pq-tls BoringSSL", NamedGroup.X25519_MLKEM768, on(TlsEngine.BORINGSSL));
            Lane bouncyCastle = lane(
                    run,
                    resources,
                    spec,
                    "pq-tls BouncyCastle",
                    NamedGroup.X25519_MLKEM768,
                    on(TlsEngine.BOUNCY_CASTLE));
            List<Lane> lanes = List.of(jdk, boringSsl, bouncyCastle);
            Map<Lane, double[]> micros =
                    Rounds.measure(lanes, settling, rounds, lane -> Rounds.medianMicros(calls, lane.caller()::call));
            long requests = (long) (settling + rounds) * calls;
            for (Lane lane : lanes) {
                long connections = pooled ? 1 : requests;
                new Claim(
                                "OkHttp on " + lane.name() + ", " + kind,
                                lane.server().counts())
                        .group(lane.group())
                        .requests(requests)
                        .newConnections(connections, connections)
                        .resumed(false);
                double[] ours = requireNonNull(micros.get(lane));
                Estimate median = Estimate.mean(ours);
                Estimate ratio = Estimate.ratio(ours, requireNonNull(micros.get(jdk)));
                table.row(kind, lane.name(), lane.group().ianaName(), median.value(), median.error(), ratio.value());
                if (pooled && lane.equals(boringSsl)) {
                    section.targets()
                            .add(Target.atMost("Pooled through OkHttp, PqSslContext ÷ the JDK's TLS", 1.05, ratio));
                }
            }
        }
        section.notes()
                .add("For each " + kind + " row, the clients took turns in " + rounds + " rounds of " + calls
                        + " calls, after " + settling + " rounds of warm-up.");
    }

    private static Lane lane(
            Run run,
            Resources resources,
            EndpointSpec spec,
            String name,
            NamedGroup group,
            Function<Address, OkHttpCaller> caller) {
        // A JDK that has ML-KEM would otherwise choose it.
        spec.onlyGroup = group.ianaName();
        Endpoint server = resources.add(run.server().open(spec));
        return new Lane(name, group, server, resources.add(caller.apply(server.address())));
    }

    private static Function<Address, OkHttpCaller> on(TlsEngine engine) {
        return address -> OkHttpCaller.on(
                PqSslContext.builder()
                        .engine(engine)
                        .trustedCertificates(address.caFile())
                        .build(),
                address);
    }

    private static void memory(Run run, Section section) {
        int connections = run.mode().pick(120, 12_000, 100_000);
        run.step("native memory over " + Numbers.format((double) connections) + " connections");
        double[] readings = ChurnProbe.measure(run.server(), connections);
        Table table = section.table("Memory outside the heap", "Connections so far", "MiB", "±");
        double[][] quarters = new double[4][];
        for (int i = 0; i < 4; i++) {
            quarters[i] = Arrays.copyOfRange(readings, i * readings.length / 4, (i + 1) * readings.length / 4);
            Estimate mean = Estimate.mean(quarters[i]);
            table.row(
                    Numbers.format(i * connections / 4.0) + " to " + Numbers.format((i + 1) * connections / 4.0),
                    mean.value(),
                    mean.error());
        }
        section.targets()
                .add(Target.atMost(
                        "Memory outside the heap, last quarter of the connections ÷ second",
                        1.05,
                        Estimate.ratio(quarters[3], quarters[1])));
        section.notes()
                .add(
                        "For memory, a third of the connections are OkHttp's sockets, which it closes. A third are the engines of the "
                                + "JDK's HttpClient, which it never releases, and a third are sockets that are dropped without being closed.");
    }
}
