package io.github.pqtls.bench.ratios;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.Handshake;
import io.github.pqtls.bench.client.Api;
import io.github.pqtls.bench.client.Caller;
import io.github.pqtls.bench.client.Client;
import io.github.pqtls.bench.client.Contender;
import io.github.pqtls.bench.client.Trial;
import io.github.pqtls.bench.report.Estimate;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import io.github.pqtls.bench.report.Target;
import io.github.pqtls.bench.run.Run;
import io.github.pqtls.bench.server.Counts;
import io.github.pqtls.bench.server.Endpoint;
import io.github.pqtls.internal.evidence.ProcessRecord;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the guard and the evidence cost the fastest call that there is. */
public final class EvidenceSuite {
    private EvidenceSuite() {}

    public static Section run(Run run) {
        Section section = new Section("The cost of the evidence");
        int rounds = run.mode().pick(2, 200, 1000);
        int calls = run.mode().pick(3, 25, 25);
        section.note("pq-tls counts every request by how it was protected, and calls that record the evidence. Its"
                + " guard is an SDK interceptor that notices calls which leave through another HTTP client. "
                + "This section shows what the two add to a pooled call on BoringSSL.");
        section.note("Two KMS clients shared one connection, and took turns in " + rounds + " rounds of " + calls
                + " calls. Only one of them had the guard. The counting cannot be switched off, so that client "
                + "also counted each request a second time, and the two differ by the whole cost.");
        List<Trial> trials = Stream.of(Api.values())
                .map(api -> new Trial(Contender.hybrid(Client.PQ_BORINGSSL, api), Trial.Kind.POOLED))
                .toList();
        section.note(run.warmUp(trials));
        Table table = section.table("Median latency", "API", "Without µs", "With µs", "Difference µs", "±");
        for (Trial trial : trials) {
            run.step(trial.toString());
            measure(run, trial, rounds, calls, section, table);
        }
        return section;
    }

    private static void measure(Run run, Trial trial, int rounds, int calls, Section section, Table table) {
        AtomicReference<@Nullable Handshake> latest = new AtomicReference<>();
        var settings = trial.settings();
        settings.listener = latest::set;
        try (Endpoint server = run.server().open(trial.endpoint());
                Caller guarded = new Caller(trial.who(), server.address(), settings);
                Caller bare = guarded.withoutGuard()) {
            guarded.call(false);
            Counts start = server.counts();
            Handshake handshake = requireNonNull(latest.get());
            var endpoint = io.github.pqtls.internal.address.Endpoint.of(handshake.endpoint());
            Runnable with = () -> {
                guarded.call(false);
                ProcessRecord.SHARED.request(endpoint, handshake);
            };
            Runnable without = () -> bare.call(false);
            int settling = rounds / 4;
            Map<Runnable, double[]> micros =
                    Rounds.measure(List.of(with, without), settling, rounds, call -> Rounds.medianMicros(calls, call));
            trial.verify(server.counts().since(start), 2L * (settling + rounds) * calls);

            double[] ours = requireNonNull(micros.get(with));
            double[] base = requireNonNull(micros.get(without));
            Estimate difference = Estimate.difference(ours, base);
            table.row(
                    trial.who().api(),
                    Estimate.mean(base).value(),
                    Estimate.mean(ours).value(),
                    difference);
            section.targets()
                    .add(Target.atMost(
                            "Pooled, with evidence ÷ without, BoringSSL engine, "
                                    + trial.who().api(),
                            1.02,
                            Estimate.ratio(ours, base)));
        }
    }
}
