package io.github.pqtls.bench.ratios;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.bench.client.Api;
import io.github.pqtls.bench.client.Client;
import io.github.pqtls.bench.client.Contender;
import io.github.pqtls.bench.report.Estimate;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import io.github.pqtls.bench.report.Target;
import io.github.pqtls.bench.report.Wording;
import io.github.pqtls.bench.run.Resources;
import io.github.pqtls.bench.run.Run;
import io.github.pqtls.bench.server.Address;
import io.github.pqtls.bench.server.Claim;
import io.github.pqtls.bench.server.Endpoint;
import io.github.pqtls.bench.server.EndpointSpec;
import io.github.pqtls.bench.server.Jvm;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/** The targets for a cold start: the time and the CPU time that a new JVM takes to its first answer. */
public final class StartupSuite {
    private static final Contender APACHE = Contender.sdkDefault(Api.SYNC);
    private static final Contender TUNED = Contender.hybrid(Client.PQ_AUTOMATIC, Api.SYNC);
    private static final Contender STOCK_CRT = Contender.hybrid(Client.STOCK_CRT, Api.SYNC);
    private static final Contender UNTUNED = Contender.hybrid(Client.PQ_CRT, Api.SYNC);

    /** The queue has the CPU time of each of its starts, the settling ones first. */
    private record Entrant(Contender who, Endpoint endpoint, UsualTrust trust, Queue<Double> cpuMillis) {}

    private StartupSuite() {}

    public static Section run(Run run) {
        Section section = new Section("From the JVM's start to the first answer");
        int settling = run.mode().pick(0, 1, 1);
        int rounds = run.mode().pick(2, 5, 20);
        section.note(
                "This section measures a cold start. A new JVM builds a KmsClient and makes one call. The CPU time is what"
                        + " all its threads have used by then. The clients took turns in " + rounds
                        + " rounds, and each trusted the"
                        + " JDK's usual CAs and the server's.");
        Table table = section.table("To the first answer", "Client", "Group", "ms", "±", "CPU ms", "± CPU ms");
        table.chart(Table.Kind.BARS, "Time to the first answer", List.of("Client"), List.of(), "ms", Map.of());
        run.step("new JVMs");
        Map<Contender, double[]> millis = new HashMap<>();
        Map<Contender, double[]> cpu = new HashMap<>();
        try (Resources resources = new Resources()) {
            List<Entrant> entrants = new ArrayList<>();
            for (Contender who : List.of(APACHE, TUNED, STOCK_CRT, UNTUNED)) {
                Endpoint endpoint = resources.add(run.server().open(new EndpointSpec()));
                entrants.add(new Entrant(
                        who,
                        endpoint,
                        resources.add(new UsualTrust(endpoint.address().caFile())),
                        new ArrayDeque<>()));
            }
            Rounds.measure(entrants, settling, rounds, StartupSuite::start).forEach((entrant, times) -> {
                Contender who = entrant.who();
                new Claim(who.toString(), entrant.endpoint().counts())
                        .group(who.group())
                        .requests((long) settling + rounds);
                double[] used = entrant.cpuMillis().stream()
                        .skip(settling)
                        .mapToDouble(value -> value)
                        .toArray();
                millis.put(who, times);
                cpu.put(who, used);
                table.row(
                        who.equals(TUNED) ? "pq-tls with the tuner" : who.client(),
                        who.group(),
                        Estimate.mean(times),
                        Estimate.mean(used));
            });
        }
        section.targets()
                .add(Target.atMost(
                        "Time to the first answer, with the tuner ÷ Apache 5", 0.9, ratio(millis, TUNED, APACHE)));
        section.targets()
                .add(Target.atMost(
                        "CPU to the first answer, with the tuner ÷ Apache 5", 0.95, ratio(cpu, TUNED, APACHE)));
        section.targets()
                .add(Target.atMost(
                        "CPU to the first answer, CRT engine ÷ stock CRT", 1.15, ratio(cpu, UNTUNED, STOCK_CRT)));
        section.answer("From the start of a JVM to its first answer, default pq-tls "
                + Wording.speed(ratio(millis, UNTUNED, APACHE))
                + " against the SDK's default client, and pq-tls with the tuner "
                + Wording.speed(ratio(millis, TUNED, APACHE)) + ".");
        return section;
    }

    private static Estimate ratio(Map<Contender, double[]> rounds, Contender ours, Contender theirs) {
        return Estimate.ratio(requireNonNull(rounds.get(ours)), requireNonNull(rounds.get(theirs)));
    }

    private static double start(Entrant entrant) {
        Address address = entrant.endpoint().address();
        ProcessBuilder jvm = entrant.trust()
                .jvm(
                        FirstCall.class,
                        entrant.who().client().name(),
                        address.uri().toString(),
                        address.keyId());
        long launched = System.currentTimeMillis();
        List<Double> printed =
                Jvm.output(jvm, "a first call").lines().map(Double::valueOf).toList();
        entrant.cpuMillis().add(printed.get(1));
        return printed.get(0) - launched;
    }
}
