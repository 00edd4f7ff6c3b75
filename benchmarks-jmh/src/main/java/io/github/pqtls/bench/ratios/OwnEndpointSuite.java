package io.github.pqtls.bench.ratios;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.PqStats;
import io.github.pqtls.bench.client.Api;
import io.github.pqtls.bench.client.CallBudget;
import io.github.pqtls.bench.client.Caller;
import io.github.pqtls.bench.client.Client;
import io.github.pqtls.bench.client.ClientSettings;
import io.github.pqtls.bench.client.Contender;
import io.github.pqtls.bench.client.Trial;
import io.github.pqtls.bench.client.Trial.Kind;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import io.github.pqtls.bench.run.Mode;
import io.github.pqtls.bench.run.Progress;
import io.github.pqtls.bench.run.Resources;
import io.github.pqtls.bench.server.Address;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.regions.Region;

/** Hybrid against classical on a user's endpoint. It counts calls, not seconds, so its cost is known beforehand. */
public final class OwnEndpointSuite {
    private static final List<Client> CLIENTS = List.of(Client.PQ_BORINGSSL, Client.PQ_CRT, Client.STOCK_CRT);
    private static final int SETTLING_ROUNDS = 2;

    private final List<Trial> trials = new ArrayList<>();
    private final int rounds;
    private final int callsPerRound;

    public OwnEndpointSuite(Mode mode) {
        rounds = mode.pick(2, 10, 40);
        callsPerRound = mode.pick(1, 10, 15);
        for (Kind kind : List.of(Kind.POOLED, Kind.FULL)) {
            for (Client client : CLIENTS) {
                trials.add(new Trial(Contender.hybrid(client, Api.SYNC), kind));
                trials.add(new Trial(Contender.classical(client, Api.SYNC), kind));
            }
        }
        trials.add(new Trial(Contender.hybrid(Client.PQ_BORINGSSL, Api.SYNC), Kind.RESUMED));
    }

    public long mostCalls() {
        return (long) trials.size() * (SETTLING_ROUNDS + rounds) * callsPerRound;
    }

    public Section run(Progress progress, Address address, Region region, AwsCredentialsProvider credentials) {
        Section section = new Section("Your endpoint: " + address.uri());
        CallBudget budget = new CallBudget(mostCalls());
        Medians medians = new Medians(section);
        Table negotiated =
                section.table("What pq-tls says that it negotiated", "Trial", "Calls", "Handshakes", "Resumed");
        try (Resources resources = new Resources()) {
            Map<Trial, Caller> callers = new HashMap<>();
            for (Trial trial : trials) {
                ClientSettings settings = trial.settings();
                settings.region = region;
                settings.credentials = credentials;
                settings.budget = budget;
                callers.put(trial, resources.add(new Caller(trial.who(), address, settings)));
            }
            AtomicInteger blocks = new AtomicInteger();
            Rounds.measure(trials, SETTLING_ROUNDS, rounds, trial -> {
                        if (blocks.getAndIncrement() % trials.size() == 0) {
                            progress.step(budget.spent() + " of " + mostCalls() + " calls made");
                        }
                        return Rounds.medianMicros(
                                callsPerRound, () -> trial.perform(requireNonNull(callers.get(trial))));
                    })
                    .forEach((trial, micros) -> {
                        medians.add(trial, micros, callsPerRound);
                        requireNonNull(callers.get(trial))
                                .pqClient()
                                .ifPresent(client -> account(trial, client.stats(), negotiated, section));
                    });
        }

        section.note("This section times one KMS call to your endpoint, with and without ML-KEM. The clients took "
                + "turns in " + rounds + " rounds of " + callsPerRound + " calls, and made " + budget.spent()
                + " GenerateDataKey calls in all. That is too few for the JVM to finish optimising its code, "
                + "which slows all clients alike.");
        section.note("Nothing could be checked from the server's side, such as the group, the kind of handshake or"
                + " the bytes. For pq-tls, the second table gives the client's own account. The stock client "
                + "gives none, so its rows say only what was asked of it.");
        return section;
    }

    private void account(Trial trial, PqStats stats, Table table, Section section) {
        long calls = mostCalls() / trials.size();
        table.row(
                trial,
                stats.requestsByGroup().entrySet().stream()
                        .map(entry -> entry.getValue() + " on " + entry.getKey())
                        .collect(Collectors.joining(", ")),
                stats.handshakes(),
                stats.resumedHandshakes());
        // Medians are reported, so a row stands if most of its calls were of its kind.
        long ofItsKind = switch (trial.kind()) {
            case POOLED -> calls - stats.handshakes();
            case RESUMED -> stats.resumedHandshakes();
            case FULL -> stats.handshakes() - stats.resumedHandshakes();
        };
        if (2 * ofItsKind <= calls
                || !stats.requestsByGroup().keySet().equals(Set.of(trial.who().group()))) {
            section.answer("The endpoint did not give the trial \"" + trial
                    + "\" what its name says, so do not rely on its figures. The table of what pq-tls negotiated "
                    + "shows what happened instead.");
        }
    }
}
