package io.github.pqtls.bench.jmh;

import static io.github.pqtls.NamedGroup.SECP256R1;
import static io.github.pqtls.NamedGroup.SECP256R1_MLKEM768;
import static io.github.pqtls.NamedGroup.SECP384R1_MLKEM1024;
import static io.github.pqtls.NamedGroup.X25519;
import static io.github.pqtls.NamedGroup.X25519_KYBER768_DRAFT00;
import static io.github.pqtls.NamedGroup.X25519_MLKEM768;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.bench.client.Api;
import io.github.pqtls.bench.client.Client;
import io.github.pqtls.bench.client.Contender;
import io.github.pqtls.bench.client.Trial;
import io.github.pqtls.bench.client.Trial.Kind;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import io.github.pqtls.bench.run.Mode;
import io.github.pqtls.bench.run.Run;
import io.github.pqtls.internal.tls.JdkTls;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The suites that time KMS calls: by group, by requests on a connection, and by HTTP client. */
public final class CallSuites {
    private static final List<String> COLUMNS = List.of("Client", "Group", "Connection", "API");

    private CallSuites() {}

    public static Section latency(Run run) {
        boolean all = run.mode() != Mode.QUICK;
        Section section = new Section("Latency by group and engine");
        section.note("This section compares the groups on each engine of pq-tls. One operation is one KMS call on "
                + "loopback, either on a pooled connection or on a new one with a resumed or a full handshake.");
        if (all) {
            section.note("A server that wants a different group asks the client to start again, with a "
                    + "HelloRetryRequest (HRR). That costs a round trip and a wasted key. The CRT's first offer "
                    + "cannot be changed, so it reached the groups marked HRR only in that way.");
            section.note("The test server uses the slower BouncyCastle for SecP256r1MLKEM768 and SecP384r1MLKEM1024, "
                    + "and BoringSSL for the rest. For those two groups, compare the client's CPU time instead of "
                    + "the latency.");
        }
        List<Client> engines = new ArrayList<>(List.of(Client.PQ_BORINGSSL, Client.PQ_CRT, Client.PQ_BOUNCY_CASTLE));
        if (JdkTls.hasMlKem()) {
            engines.add(Client.PQ_JDK);
        }
        List<Trial> trials = new ArrayList<>();
        for (Api api : all ? List.of(Api.values()) : List.of(Api.SYNC)) {
            for (Client engine : engines) {
                for (NamedGroup group : all ? groups(engine) : List.of(engine.classicalGroup(), X25519_MLKEM768)) {
                    for (Kind kind : Kind.values()) {
                        // The server resumes only the groups that it speaks through BoringSSL.
                        boolean resumes = (engine == Client.PQ_BORINGSSL || engine == Client.PQ_JDK)
                                && groups(Client.PQ_BORINGSSL).contains(group);
                        boolean possible = kind != Kind.RESUMED || resumes;
                        if (possible && (all || kind == Kind.FULL || group.postQuantum())) {
                            trials.add(new Trial(new Contender(engine, group, api), kind));
                        }
                    }
                }
            }
        }
        CallRunner runner = new CallRunner(run, "latency", section, COLUMNS, CallSuites::labels);
        runner.measure(trials);
        Map<String, Object> full = Map.of("Connection", "full", "API", "sync");
        List<String> x = List.of("Client", "Group");
        runner.table()
                .chart(
                        Table.Kind.BARS,
                        "New connection and one request, sync",
                        x,
                        List.of("Connection"),
                        "p50 µs",
                        Map.of("Connection", List.of("full", "resumed"), "API", "sync"));
        runner.table()
                .chart(Table.Kind.BARS, "Pooled request", x, List.of("API"), "p50 µs", Map.of("Connection", "pooled"));
        runner.table().chart(Table.Kind.BARS, "Client CPU, full handshake, sync", x, List.of(), "CPU µs", full);
        runner.table().chart(Table.Kind.BARS, "Bytes sent, full handshake", x, List.of(), "Bytes sent", full);
        return section;
    }

    private static List<NamedGroup> groups(Client engine) {
        return engine == Client.PQ_BORINGSSL
                ? List.of(X25519, SECP256R1, X25519_MLKEM768, X25519_KYBER768_DRAFT00)
                : List.of(X25519, SECP256R1, X25519_MLKEM768, SECP256R1_MLKEM768, SECP384R1_MLKEM1024);
    }

    public static Section amortisation(Run run) {
        Section section = new Section("A handshake spread over its requests");
        section.note("A connection pays for its handshake once, so each further request makes it matter less. Here"
                + " one operation is a full handshake and all the sync requests on that connection, on "
                + "loopback. The first table divides its time and its bytes by the number of requests.");
        List<Trial> trials = new ArrayList<>();
        for (Client engine :
                run.mode() == Mode.FULL ? List.of(Client.PQ_BORINGSSL, Client.PQ_CRT) : List.of(Client.PQ_BORINGSSL)) {
            for (int requests : run.mode().pick(List.of(2), List.of(1, 10, 100), List.of(1, 2, 10, 25, 100))) {
                trials.add(new Trial(Contender.classical(engine, Api.SYNC), Kind.FULL, requests, null));
                trials.add(new Trial(Contender.hybrid(engine, Api.SYNC), Kind.FULL, requests, null));
            }
        }
        Table each = section.table("For each request", "Client", "Group", "Requests", "p50 µs", "±", "Bytes");
        each.chart(
                Table.Kind.LINES,
                "Time for each request",
                List.of("Requests"),
                List.of("Client", "Group"),
                "p50 µs",
                Map.of());
        each.chart(
                Table.Kind.LINES,
                "Bytes for each request",
                List.of("Requests"),
                List.of("Client", "Group"),
                "Bytes",
                Map.of());
        new CallRunner(
                        run,
                        "amortisation",
                        section,
                        List.of("Client", "Group", "Requests"),
                        trial -> List.of(trial.who().client(), trial.who().group(), trial.requests()))
                .measure(trials)
                .forEach((trial, measured) -> {
                    int n = trial.requests();
                    each.row(
                            trial.who().client(),
                            trial.who().group(),
                            n,
                            measured.timing().p50().times(1.0 / n),
                            measured.bytes() / n);
                });
        return section;
    }

    public static Section peers(Run run) {
        Section section = new Section("Beside the stock clients");
        section.note("This section puts pq-tls beside more of the stock clients. One operation is one KMS call on "
                + "loopback.");
        section.note("Apache 5 and plain Netty use the JDK's TLS, which has ML-KEM only if this JDK does. "
                + "\"Stock Netty BoringSSL\" is the Netty "
                + "client on BoringSSL, with ML-KEM turned on by jdk.tls.namedGroups=X25519MLKEM768. Those "
                + "three cannot be told not to resume, so for their full handshakes the server issues no "
                + "tickets.");
        List<Contender> peers = new ArrayList<>();
        for (Api api : Api.values()) {
            if (api == Api.SYNC || run.mode() == Mode.FULL) {
                peers.add(Contender.hybrid(Client.PQ_BORINGSSL, api));
                peers.add(Contender.hybrid(Client.PQ_CRT, api));
                peers.add(Contender.hybrid(Client.STOCK_CRT, api));
                peers.add(Contender.classical(Client.STOCK_CRT, api));
            }
            peers.add(Contender.sdkDefault(api));
        }
        peers.add(Contender.hybrid(Client.NETTY_BORINGSSL, Api.ASYNC));
        List<Trial> trials = new ArrayList<>();
        for (Contender who : peers) {
            trials.add(new Trial(who, Kind.POOLED));
            if (run.mode() != Mode.QUICK) {
                trials.add(new Trial(who, Kind.FULL));
            }
            if (run.mode() != Mode.QUICK && !who.client().onCrt()) {
                trials.add(new Trial(who, Kind.RESUMED));
            }
        }
        CallRunner runner = new CallRunner(run, "peers", section, COLUMNS, CallSuites::labels);
        runner.measure(trials);
        List<String> x = List.of("Client", "Group");
        runner.table()
                .chart(Table.Kind.BARS, "Pooled request", x, List.of("API"), "p50 µs", Map.of("Connection", "pooled"));
        runner.table()
                .chart(
                        Table.Kind.BARS,
                        "Full handshake and one request",
                        x,
                        List.of("API"),
                        "p50 µs",
                        Map.of("Connection", "full"));
        return section;
    }

    private static List<Object> labels(Trial trial) {
        Contender who = trial.who();
        return List.of(who.client(), who.group() + (who.needsHelloRetry() ? " (HRR)" : ""), trial.kind(), who.api());
    }
}
