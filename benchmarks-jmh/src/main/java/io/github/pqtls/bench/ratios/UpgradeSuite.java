package io.github.pqtls.bench.ratios;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.bench.report.Estimate;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import io.github.pqtls.bench.report.Target;
import io.github.pqtls.bench.run.Resources;
import io.github.pqtls.bench.run.Run;
import io.github.pqtls.bench.server.Claim;
import io.github.pqtls.bench.server.Endpoint;
import io.github.pqtls.bench.server.EndpointSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the agent's upgrade costs, against the JDK's classical TLS and beside BouncyCastle's own provider. */
@SuppressWarnings("EnumOrdinal") // The sides index the results.
public final class UpgradeSuite {
    private enum Side {
        JDK,
        UPGRADE,
        BOUNCY_CASTLE
    }

    /** One thing to time, as in {@link AgentSuite}. A target of 0 is none. */
    private record Case(
            String title,
            double target,
            String command,
            int count,
            int maxRequests,
            boolean tickets,
            int settling,
            int rounds) {}

    private final Run run;
    private final Section section = new Section("The agent's upgrade");
    private final Path jar;
    private final Path evidence;

    private UpgradeSuite(Run run, Path jar, Path evidence) {
        this.run = run;
        this.jar = jar;
        this.evidence = evidence;
    }

    public static Section run(Run run) {
        return AgentChild.withTheAgent((jar, evidence) -> {
            UpgradeSuite suite = new UpgradeSuite(run, jar, evidence);
            suite.section.note(
                    "The upgrade makes a JVM's TLS clients post-quantum. In this section, OkHttp calls a server on"
                            + " loopback from three JVMs. One has the JDK's TLS with X25519. One has the agent, which upgrades and watches."
                            + " One has BouncyCastle's own provider put first. Those two use X25519MLKEM768.");
            suite.calls();
            suite.firstAnswer();
            return suite.section;
        });
    }

    private AgentChild start(Side side) throws IOException {
        if (side == Side.UPGRADE) {
            // It would keep the last JVM's file under another name.
            Files.deleteIfExists(evidence);
        }
        List<String> flags = new ArrayList<>(List.of("-Xms256m", "-Xmx256m"));
        flags.addAll(
                switch (side) {
                    case JDK -> List.of();
                    case UPGRADE -> List.of("-javaagent:" + jar + "=upgrade", "-Dpqtls.evidenceFile=" + evidence);
                    case BOUNCY_CASTLE ->
                        List.of(
                                "-D" + AgentWorker.PEER + "=true",
                                "-Djdk.tls.namedGroups=X25519MLKEM768,x25519,secp256r1",
                                "-Dorg.bouncycastle.jsse.client.earlyKeyShares=X25519MLKEM768,x25519");
                });
        return new AgentChild(flags);
    }

    private static NamedGroup group(Side side) {
        return side == Side.JDK ? NamedGroup.X25519 : NamedGroup.X25519_MLKEM768;
    }

    private Endpoint server(Side side, int maxRequests, boolean tickets) {
        EndpointSpec spec = new EndpointSpec();
        spec.servesBytes = true;
        spec.tickets = tickets;
        spec.maxRequests = maxRequests;
        spec.onlyGroup = group(side).ianaName();
        return run.server().open(spec);
    }

    /** One JVM can be faster than the next for as long as it lives. So each set has new ones, and the error is that between sets. */
    private void calls() throws IOException {
        int sets = run.mode().pick(2, 2, 5);
        int scale = run.mode().pick(1, 10, 15);
        List<Case> cases = List.of(
                new Case("Pooled call", 1.05, "call", 200, 0, false, 10 * scale, 5 * scale),
                new Case("New connection", 1.5, "call", 10, 1, false, 3 * scale, 2 * scale),
                new Case("New connection, where the JDK can resume", 0, "call", 10, 1, true, scale, scale),
                new Case("128 MiB download", 1.11, "download", 1, 0, false, scale / 5, 1 + scale / 2));
        double[][][] micros = new double[cases.size()][Side.values().length][sets];
        for (int set = 0; set < sets; set++) {
            run.step("set " + (set + 1) + " of " + sets);
            try (AgentChild jdk = start(Side.JDK);
                    AgentChild ours = start(Side.UPGRADE);
                    AgentChild peer = start(Side.BOUNCY_CASTLE)) {
                for (int i = 0; i < cases.size(); i++) {
                    Map<Side, double[]> rounds = measure(cases.get(i), List.of(jdk, ours, peer));
                    for (Side side : Side.values()) {
                        micros[i][side.ordinal()][set] = Estimate.percentile(requireNonNull(rounds.get(side)), 50);
                    }
                }
            }
        }
        Table table = section.table(
                "Median time",
                "Case",
                "The JDK, µs",
                "±",
                "Upgraded, µs",
                "±",
                "÷ the JDK",
                "BouncyCastle's, µs",
                "±",
                "That ÷ the JDK");
        for (int i = 0; i < cases.size(); i++) {
            double[][] times = micros[i];
            Estimate ratio = Estimate.ratio(times[1], times[0]);
            table.row(
                    cases.get(i).title,
                    Estimate.mean(times[0]),
                    Estimate.mean(times[1]),
                    ratio.value(),
                    Estimate.mean(times[2]),
                    Estimate.ratio(times[2], times[0]).value());
            if (cases.get(i).target > 0) {
                section.targets()
                        .add(Target.atMost(
                                cases.get(i).title + ", upgraded ÷ the JDK's time", cases.get(i).target, ratio));
            }
        }
        section.note(
                "The times come from " + sets + " sets of new JVMs, which took turns. Each turn had a new connection.");
    }

    private Map<Side, double[]> measure(Case what, List<AgentChild> children) {
        try (Resources resources = new Resources()) {
            List<Endpoint> servers = Stream.of(Side.values())
                    .map(side -> server(side, what.maxRequests, what.tickets))
                    .toList();
            servers.forEach(resources::add);
            Map<Side, double[]> rounds = Rounds.measure(
                    List.of(Side.values()),
                    what.settling,
                    what.rounds,
                    side -> Double.parseDouble(
                            children.get(side.ordinal()).ask(what.command, what.count, servers.get(side.ordinal()))));
            long turns = (long) what.settling + what.rounds;
            long connections = what.maxRequests == 0 ? turns : turns * (what.count + 1);
            for (Side side : Side.values()) {
                new Claim(what.title + ", " + side, servers.get(side.ordinal()).counts())
                        .group(group(side))
                        .requests(turns * (what.count + 1))
                        .newConnections(connections, connections)
                        .helloRetries(false);
            }
            return rounds;
        }
    }

    private void firstAnswer() {
        run.step("new JVMs");
        Map<Side, double[]> millis =
                Rounds.measure(List.of(Side.values()), 1, run.mode().pick(2, 8, 20), side -> {
                    try (Endpoint server = server(side, 0, false)) {
                        long launched = System.currentTimeMillis();
                        try (AgentChild child = start(side)) {
                            long answered = Long.parseLong(child.ask("now", 0, server));
                            new Claim("First answer, " + side, server.counts())
                                    .group(group(side))
                                    .requests(1);
                            return (double) (answered - launched);
                        }
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                });
        Table table = section.table("From a JVM's launch to its first answer", "TLS", "ms", "±");
        table.row("The JDK", Estimate.mean(requireNonNull(millis.get(Side.JDK))));
        table.row("Upgraded", Estimate.mean(requireNonNull(millis.get(Side.UPGRADE))));
        table.row("BouncyCastle's provider", Estimate.mean(requireNonNull(millis.get(Side.BOUNCY_CASTLE))));
        section.targets()
                .add(Target.atMost(
                        "Milliseconds that the upgrade adds before the first answer",
                        400,
                        Estimate.difference(
                                requireNonNull(millis.get(Side.UPGRADE)), requireNonNull(millis.get(Side.JDK)))));
    }
}
