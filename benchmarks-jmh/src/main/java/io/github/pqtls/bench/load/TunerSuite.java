package io.github.pqtls.bench.load;

import io.github.pqtls.bench.client.Api;
import io.github.pqtls.bench.client.Client;
import io.github.pqtls.bench.client.ClientSettings;
import io.github.pqtls.bench.client.Contender;
import io.github.pqtls.bench.client.Trial;
import io.github.pqtls.bench.report.Estimate;
import io.github.pqtls.bench.report.Numbers;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import io.github.pqtls.bench.report.Target;
import io.github.pqtls.bench.run.Run;
import io.github.pqtls.tuning.PqTuning;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** pq-tls with the tuner and post-quantum TLS required, beside the stock CRT client with post-quantum TLS off. */
public final class TunerSuite {
    private static final int SLOT_MILLIS = 125;
    private static final Contender STOCK = Contender.classical(Client.STOCK_CRT, Api.ASYNC);
    private static final List<Contender> TUNED =
            List.of(Contender.hybrid(Client.PQ_AUTOMATIC, Api.ASYNC), Contender.hybrid(Client.PQ_CRT, Api.ASYNC));

    private static final Contender UNTUNED = Contender.hybrid(Client.PQ_BORINGSSL, Api.ASYNC);

    private TunerSuite() {}

    public static Section run(Run run) {
        return run(
                run,
                run.mode()
                        .pick(
                                List.of(Scenario.basic(10, 1)),
                                List.of(Scenario.basic(60, 3)),
                                List.of(Scenario.basic(60, 9), Scenario.variations(), Scenario.overload())));
    }

    /** The bursts of one wave run side by side. Steady traffic would disturb them, so it runs alone afterwards. */
    public static Section run(Run run, List<List<Scenario>> waves) {
        Section section = new Section("The tuner");
        section.note(
                "The tuner, PqTuning.auto(), is an optional part of pq-tls that learns from the traffic and "
                        + "opens connections before calls need them. Here pq-tls has the tuner and requires "
                        + "post-quantum TLS, while the stock CRT client has it off. All clients are async and have the "
                        + "SDK's standard retries. On BoringSSL the tuner resumes sessions, which the stock client cannot. The round trip is 20 ms, and the server takes 2 ms for a call.");
        section.note("Each scenario names its traffic and then what the server does. \"10 every 3 s\" means bursts "
                + "of ten calls, \"200/s\" means steady calls, and \"≈\" or \"Poisson\" means that the gaps are "
                + "irregular. An idle limit is the time after which the server closes an unused connection.");
        section.note("In a silent drop, the network forgets an unused connection and tells neither side. There "
                + "every client gives up on 2 s of silence, which is the least that the stock client allows. A burst that needed a retry counts as having met a dead"
                + " connection.");
        section.note("The tuner needs time to learn, so the first third of a scenario is left out of all but the "
                + "last two columns. The exception is a slow server, which takes 400 ms for a call. There every"
                + " call is measured, and the row \"pq-tls BoringSSL\" has no tuner, for comparison.");
        section.note("The scenarios with bursts ran side by side, each in its own time slot, though one's "
                + "background handshakes can still coincide with another's calls. An unanswered call counts "
                + "with the time until its run ended.");
        section.note(run.warmUp(pooledAndNew(List.of(
                STOCK, Contender.hybrid(Client.PQ_BORINGSSL, Api.ASYNC), Contender.hybrid(Client.PQ_CRT, Api.ASYNC)))));
        Table table = Outcome.table(section, "Latency and handshakes", "Scenario");
        for (List<Scenario> wave : waves) {
            List<Lane> bursts = wave.stream()
                    .filter(scenario -> !scenario.traffic().steady())
                    .flatMap(TunerSuite::lanes)
                    .toList();
            run.step(bursts.size() + " bursting clients side by side");
            List<Outcome> together = OpenLoop.sideBySide(run.server(), bursts, SLOT_MILLIS);
            for (Scenario scenario : wave) {
                if (scenario.traffic().steady()) {
                    run.step(scenario.toString());
                }
                report(
                        section,
                        table,
                        scenario,
                        scenario.traffic().steady()
                                ? lanes(scenario)
                                        .map(lane -> OpenLoop.alone(run.server(), lane))
                                        .toList()
                                : together.stream()
                                        .filter(outcome ->
                                                outcome.lane().scenario().equals(scenario))
                                        .toList());
            }
        }
        chart(table, waves, "Median latency", "p50 ms", Scenario.Habit.CLOSES_IDLE);
        chart(table, waves, "Handshakes", "Handshakes", Scenario.Habit.CLOSES_IDLE);
        chart(table, waves, "Tail latency", "p99 ms", Scenario.Habit.CAPS_REQUESTS);
        chart(table, waves, "Latency where connections die in silence", "p90 ms", Scenario.Habit.DROPS_SILENTLY);
        return section;
    }

    static List<Trial> pooledAndNew(List<Contender> clients) {
        return clients.stream()
                .flatMap(who -> Stream.of(new Trial(who, Trial.Kind.POOLED), new Trial(who, Trial.Kind.FULL)))
                .toList();
    }

    /** The lane that the tuned ones are judged against comes first. */
    private static Stream<Lane> lanes(Scenario scenario) {
        boolean slow = scenario.habit().slow();
        Stream<Contender> clients =
                slow ? Stream.of(UNTUNED, STOCK, TUNED.get(0)) : Stream.concat(Stream.of(STOCK), TUNED.stream());
        return clients.map(who -> {
            ClientSettings settings = new ClientSettings();
            settings.retries = true;
            settings.tuner = TUNED.contains(who) ? PqTuning.auto() : null;
            settings.readTimeout = scenario.habit() == Scenario.Habit.DROPS_SILENTLY ? Duration.ofSeconds(2) : null;
            return new Lane(
                    scenario,
                    who,
                    settings,
                    scenario.server(),
                    scenario.traffic(),
                    slow ? 0 : scenario.traffic().count() / 3);
        });
    }

    private static void report(Section section, Table table, Scenario scenario, List<Outcome> outcomes) {
        outcomes.forEach(outcome -> outcome.addTo(table));
        Outcome baseline = outcomes.get(0);
        for (Outcome ours : outcomes.stream()
                .filter(outcome -> outcome.lane().settings().tuner != null)
                .toList()) {
            String name = ours.lane().toString();
            if (ours.lane().who().equals(TUNED.get(0))) {
                section.targets().addAll(judge(name + ": ", scenario, ours, baseline));
            }
            section.quotes().put("The tuner's explanation: " + name, ours.explanation());
        }
        if (scenario.goal() == Scenario.Goal.WARM_AND_FRUGAL) {
            section.answer(
                    "pq-tls has an optional tuner, which opens connections before calls need them. After it has learnt the traffic, for regular bursts of "
                            + "calls to a server that is 20 ms away and closes its connections between them, the median "
                            + "call takes " + Numbers.format(outcomes.get(1).millis(50))
                            + " ms with the tuner and ML-KEM, and " + Numbers.format(baseline.millis(50))
                            + " ms on the SDK's CRT client without ML-KEM.");
        }
    }

    private static List<Target> judge(String name, Scenario scenario, Outcome ours, Outcome baseline) {
        Target median = Target.atMost(
                name + "median ÷ stock", 0.55, Estimate.percentileRatio(ours.blocks(), baseline.blocks(), 50));
        return switch (scenario.goal()) {
            case WARM -> List.of(median);
            case WARM_AND_FRUGAL ->
                List.of(
                        median,
                        Target.atMost(
                                name + "handshakes ÷ stock",
                                2,
                                Estimate.exact((double) ours.measured().accepted()
                                        / baseline.measured().accepted())));
            case SHORT_TAIL ->
                List.of(Target.atMost(
                        name + "p99 ÷ stock", 0.75, Estimate.percentileRatio(ours.blocks(), baseline.blocks(), 99)));
            case NO_DEAD_CONNECTION ->
                List.of(
                        Target.atMost(name + "unanswered calls", 0, Estimate.exact((double) ours.unanswered())),
                        // The first is only a guess, which the second confirms.
                        Target.atMost(name + "bursts that met a dead connection", 2, Estimate.exact((double)
                                ours.retriedBursts())));
            case FEW_CONNECTIONS ->
                List.of(Target.atMost(name + "connections", 12, Estimate.exact((double) ours.connections())));
            case NO_HARM ->
                List.of(
                        Target.atMost(name + "unanswered calls, beyond the untuned pool's", 0, Estimate.exact((double)
                                (ours.unanswered() - baseline.unanswered()))),
                        Target.atMost(
                                name + "p99 ÷ untuned",
                                1.1,
                                Estimate.percentileRatio(ours.blocks(), baseline.blocks(), 99)),
                        Target.atMost(
                                name + "connections ÷ untuned",
                                1.5,
                                Estimate.exact((double) ours.connections() / baseline.connections())));
            case LARGER_POOL ->
                List.of(Target.atMost(
                        name + "p99 ÷ untuned", 0.5, Estimate.percentileRatio(ours.blocks(), baseline.blocks(), 99)));
            case NONE -> List.of();
        };
    }

    private static void chart(
            Table table, List<List<Scenario>> waves, String title, String column, Scenario.Habit habit) {
        List<String> names = waves.stream()
                .flatMap(List::stream)
                .filter(scenario -> scenario.habit() == habit)
                .map(Scenario::toString)
                .toList();
        table.chart(Table.Kind.BARS, title, List.of("Scenario"), List.of("Client"), column, Map.of("Scenario", names));
    }
}
