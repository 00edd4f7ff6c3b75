package io.github.pqtls.bench.ratios;

import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.bench.report.Estimate;
import io.github.pqtls.bench.report.Numbers;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import io.github.pqtls.bench.report.Target;
import io.github.pqtls.bench.run.Run;
import io.github.pqtls.bench.server.Claim;
import io.github.pqtls.bench.server.Endpoint;
import io.github.pqtls.bench.server.EndpointSpec;
import io.github.pqtls.bench.server.Jvm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** What the agent costs a JVM that it watches, against the same JVM without it. */
public final class AgentSuite {
    private static final List<Boolean> WITHOUT_AND_WITH = List.of(false, true);

    /** One thing to time. The server closes a connection after this many requests, or never if that is 0. */
    private record Case(
            String title, double target, String command, int count, int maxRequests, int settling, int rounds) {}

    private final Run run;
    private final Section section = new Section("The agent");
    private final Path jar;
    private final Path evidence;

    private AgentSuite(Run run, Path jar, Path evidence) {
        this.run = run;
        this.jar = jar;
        this.evidence = evidence;
    }

    public static Section run(Run run) {
        return AgentChild.withTheAgent((jar, evidence) -> {
            AgentSuite suite = new AgentSuite(run, jar, evidence);
            suite.section.note(
                    "The agent watches all of a JVM's connections. In this section, OkHttp calls a server on"
                            + " loopback over the JDK's classical TLS, from a JVM with the agent and an evidence file, and from one without.");
            suite.calls();
            suite.start();
            suite.memory();
            return suite.section;
        });
    }

    private List<String> flags(boolean agent) {
        List<String> flags = new ArrayList<>(List.of("-Xms256m", "-Xmx256m"));
        if (agent) {
            flags.addAll(List.of("-javaagent:" + jar, "-Dpqtls.guard=off", "-Dpqtls.evidenceFile=" + evidence));
        }
        return flags;
    }

    private Endpoint server(int maxRequests) {
        EndpointSpec spec = new EndpointSpec();
        spec.servesBytes = true;
        spec.tickets = false;
        spec.maxRequests = maxRequests;
        spec.onlyGroup = NamedGroup.X25519.ianaName();
        return run.server().open(spec);
    }

    /** One JVM can be faster than the next for as long as it lives. So each set has new ones, and the error is that between sets. */
    private void calls() throws IOException {
        int sets = run.mode().pick(2, 2, 6);
        int scale = run.mode().pick(1, 10, 20);
        List<Case> cases = List.of(
                new Case("Pooled call", 1.02, "call", 200, 0, 10 * scale, 5 * scale),
                new Case("New connection", 1.05, "call", 10, 1, 3 * scale, 2 * scale),
                new Case("128 MiB download", 1.02, "download", 1, 0, scale / 5, 1 + scale / 2));
        double[][][] micros = new double[cases.size()][2][sets];
        for (int set = 0; set < sets; set++) {
            run.step("set " + (set + 1) + " of " + sets);
            try (AgentChild without = new AgentChild(flags(false));
                    AgentChild with = new AgentChild(flags(true))) {
                for (int i = 0; i < cases.size(); i++) {
                    Map<AgentChild, double[]> rounds = measure(cases.get(i), List.of(without, with));
                    micros[i][0][set] = Estimate.percentile(requireNonNull(rounds.get(without)), 50);
                    micros[i][1][set] = Estimate.percentile(requireNonNull(rounds.get(with)), 50);
                }
            }
            takeEvidence("\"group\": \"x25519\"");
        }
        Table table = section.table("Median time", "Case", "Without, µs", "±", "With the agent, µs", "±", "Ratio");
        for (int i = 0; i < cases.size(); i++) {
            Estimate ratio = Estimate.ratio(micros[i][1], micros[i][0]);
            table.row(cases.get(i).title, Estimate.mean(micros[i][0]), Estimate.mean(micros[i][1]), ratio.value());
            section.targets()
                    .add(Target.atMost(cases.get(i).title + ", with the agent ÷ without", cases.get(i).target, ratio));
        }
        section.note("The times come from " + sets
                + " pairs of new JVMs, which took turns. Each turn had a new connection.");
    }

    private Map<AgentChild, double[]> measure(Case what, List<AgentChild> workers) {
        try (Endpoint server = server(what.maxRequests)) {
            Map<AgentChild, double[]> rounds = Rounds.measure(
                    workers,
                    what.settling,
                    what.rounds,
                    worker -> Double.parseDouble(worker.ask(what.command, what.count, server)));
            long turns = (long) workers.size() * (what.settling + what.rounds);
            long connections = what.maxRequests == 0 ? turns : turns * (what.count + 1);
            new Claim(what.title, server.counts())
                    .group(NamedGroup.X25519)
                    .requests(turns * (what.count + 1))
                    .newConnections(connections, connections);
            return rounds;
        }
    }

    private void start() {
        run.step("new JVMs");
        int rounds = run.mode().pick(2, 10, 40);
        Map<Boolean, List<Double>> untilEnd = Map.of(false, new ArrayList<>(), true, new ArrayList<>());
        Map<Boolean, double[]> untilMain = Rounds.measure(WITHOUT_AND_WITH, 1, rounds, agent -> {
            long launched = System.currentTimeMillis();
            String started = Jvm.output(Jvm.command(List.of(), flags(agent), AgentWorker.Empty.class), "a start");
            requireNonNull(untilEnd.get(agent)).add((double) (System.currentTimeMillis() - launched));
            if (agent) {
                takeEvidence("\"wholeProcess\": true");
            }
            return (double) (Long.parseLong(started.strip()) - launched);
        });
        Table table = section.table("An empty program", "Agent", "To its main method, ms", "±", "To its end, ms", "±");
        for (boolean agent : WITHOUT_AND_WITH) {
            double[] ends = requireNonNull(untilEnd.get(agent)).stream()
                    .skip(1)
                    .mapToDouble(Double::doubleValue)
                    .toArray();
            table.row(
                    agent ? "with" : "without",
                    Estimate.mean(requireNonNull(untilMain.get(agent))),
                    Estimate.mean(ends));
        }
        Estimate added = Estimate.difference(requireNonNull(untilMain.get(true)), requireNonNull(untilMain.get(false)));
        section.targets().add(Target.atMost("Milliseconds that the agent adds before the main method", 150, added));
    }

    private void memory() throws IOException {
        int connections = run.mode().pick(2_000, 50_000, 1_000_000);
        run.step("memory over " + Numbers.format((double) connections) + " connections");
        List<String> flags = flags(true);
        // The JDK would keep the sessions of 20,480 connections, which would look like a leak.
        flags.add("-Djavax.net.ssl.sessionCacheSize=100");
        double[] heap;
        try (Endpoint server = server(1);
                AgentChild worker = new AgentChild(flags)) {
            heap = new Gson().fromJson(worker.ask("churn", connections, server), double[].class);
        }
        long kibibytes = takeEvidence("(others)") / 1024;
        double[] second = Arrays.copyOfRange(heap, heap.length / 4, heap.length / 2);
        double[] last = Arrays.copyOfRange(heap, 3 * heap.length / 4, heap.length);
        Table table = section.table("Live heap", "Quarter of the connections", "MiB", "±");
        table.row("second", Estimate.mean(second));
        table.row("last", Estimate.mean(last));
        section.targets()
                .add(Target.atMost(
                        "Live heap with the agent, last quarter of the connections ÷ second",
                        1.05,
                        Estimate.ratio(last, second)));
        section.note(
                "The last table checks for a leak, over " + Numbers.format((double) connections) + " connections to "
                        + Numbers.format((double) AgentWorker.HOSTS) + " host names. One in " + AgentWorker.TLS_EVERY
                        + " had TLS. The evidence file then had " + kibibytes + " KiB.");
    }

    /** An agent that saw nothing would be cheap. Returns the file's size. */
    private long takeEvidence(String expected) {
        try {
            String text = Files.readString(evidence);
            Files.delete(evidence);
            if (!text.contains(expected) || !text.contains("\"doubts\": []")) {
                throw new IllegalStateException("The agent's evidence has a doubt, or lacks " + expected + ".");
            }
            return text.length();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
