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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@link PqSslContext} against the JDK's own TLS under OkHttp, and whether it gives its native memory back. */
public final class JsseSuite {
    private enum Tls {
        JDK("JDK", NamedGroup.X25519, null),
        BORINGSSL("pq-tls BoringSSL", NamedGroup.X25519_MLKEM768, TlsEngine.BORINGSSL),
        BOUNCY_CASTLE("pq-tls BouncyCastle", NamedGroup.X25519_MLKEM768, TlsEngine.BOUNCY_CASTLE);

        final String title;
        final NamedGroup group;
        final @Nullable TlsEngine engine;

        Tls(String title, NamedGroup group, @Nullable TlsEngine engine) {
            this.title = title;
            this.group = group;
            this.engine = engine;
        }

        OkHttpCaller caller(Address address) {
            return engine == null
                    ? OkHttpCaller.onTheJdk(address)
                    : OkHttpCaller.on(
                            PqSslContext.builder()
                                    .engine(engine)
                                    .trustedCertificates(address.caFile())
                                    .build(),
                            address);
        }
    }

    private record Lane(Tls tls, Endpoint server, OkHttpCaller caller) {}

    private static final int ROUNDS = 10;

    private JsseSuite() {}

    public static Section run(Run run) {

        Section section = new Section("PqSslContext, for other clients");
        section.note("PqSslContext is an SSLContext that gives post-quantum TLS to HTTP clients outside the AWS "
                + "SDK. In this section, OkHttp fetches " + OkHttpCaller.BYTES
                + " bytes on loopback, both with it and with the JDK's own classical TLS. The last column "
                + "divides each time by the JDK's.");
        Table table = section.table(
                "Median latency through OkHttp", "Connection", "TLS", "Group", "Median µs", "±", "÷ the JDK");
        latency(run, true, section, table);
        latency(run, false, section, table);
        memory(run, section);
        return section;
    }

    private static void latency(Run run, boolean pooled, Section section, Table table) {
        String kind = pooled ? "pooled" : "full handshake";
        int sets = pooled ? run.mode().pick(2, 60, 300) : run.mode().pick(2, 5, 20);
        int settling = pooled ? run.mode().pick(0, 80, 150) : run.mode().pick(0, 5, 20);
        int calls = pooled ? 25 : 5;
        run.step("OkHttp, " + kind);
        Function<Tls, double[]> micros = Rounds.sets(settling, sets, () -> measureOneSet(run, pooled, calls));
        for (Tls tls : Tls.values()) {
            double[] ours = micros.apply(tls);
            Estimate median = Estimate.mean(ours);
            Estimate ratio = Estimate.ratio(ours, micros.apply(Tls.JDK));
            table.row(kind, tls.title, tls.group.ianaName(), median, ratio.value());
            if (pooled && tls == Tls.BORINGSSL) {
                section.targets()
                        .add(Target.atMost("Pooled through OkHttp, PqSslContext ÷ the JDK's TLS", 1.05, ratio));
            }
        }
        section.note("The " + kind + " rows come from " + sets + " sets of new servers and connections, after "
                + settling + " sets to warm up. In each set, the clients took turns in " + ROUNDS + " rounds of "
                + calls + " calls.");
    }

    /**
     * One connection can be a tenth faster than the next for as long as it lives, whatever its TLS. So each set has new
     * endpoints and connections, and the error is that between sets.
     */
    private static Map<Tls, Double> measureOneSet(Run run, boolean pooled, int calls) {
        try (Resources resources = new Resources()) {
            List<Lane> lanes = new ArrayList<>();
            for (Tls tls : Tls.values()) {
                EndpointSpec spec = new EndpointSpec();
                spec.servesBytes = true;
                spec.tickets = false;
                spec.maxRequests = pooled ? 0 : 1;
                // A JDK that has ML-KEM would otherwise choose it.
                spec.onlyGroup = tls.group.ianaName();
                Endpoint server = resources.add(run.server().open(spec));
                lanes.add(new Lane(tls, server, resources.add(tls.caller(server.address()))));
            }
            Map<Lane, double[]> micros =
                    Rounds.measure(lanes, 1, ROUNDS, lane -> Rounds.medianMicros(calls, lane.caller()::call));
            long requests = (1L + ROUNDS) * calls;
            for (Lane lane : lanes) {
                new Claim("OkHttp on " + lane.tls().title, lane.server().counts())
                        .group(lane.tls().group)
                        .requests(requests)
                        .newConnections(pooled ? 1 : requests, pooled ? 1 : requests)
                        .resumed(false);
            }
            return lanes.stream()
                    .collect(Collectors.toMap(
                            Lane::tls,
                            lane -> Estimate.mean(requireNonNull(micros.get(lane)))
                                    .value()));
        }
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
                    Numbers.format(i * connections / 4.0) + " to " + Numbers.format((i + 1) * connections / 4.0), mean);
        }
        section.targets()
                .add(Target.atMost(
                        "Memory outside the heap, last quarter of the connections ÷ second",
                        1.05,
                        Estimate.ratio(quarters[3], quarters[1])));
        section.note("The second table checks for a leak of native memory, which would show as a rising figure. A "
                + "third of its connections come from OkHttp, which closes them. A third come from the JDK's "
                + "HttpClient, which never releases their TLS state, and a third are sockets that are dropped "
                + "without being closed.");
    }
}
