package io.github.pqtls.bench.ratios;

import io.github.pqtls.bench.client.Api;
import io.github.pqtls.bench.client.Client;
import io.github.pqtls.bench.client.Contender;
import io.github.pqtls.bench.client.Session;
import io.github.pqtls.bench.client.Trial;
import io.github.pqtls.bench.client.Trial.Kind;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Target;
import io.github.pqtls.bench.report.Wording;
import io.github.pqtls.bench.run.Resources;
import io.github.pqtls.bench.run.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The targets for latency against the stock clients, and the times of hybrid and classical for the report's opening. */
public final class RatioSuite {
    static final List<Client> ENGINES = List.of(Client.PQ_BORINGSSL, Client.PQ_CRT);

    private RatioSuite() {}

    public static Section run(Run run) {
        Section section = new Section("Latency against the stock clients");
        int rounds = run.mode().pick(2, 16, 40);
        int pooledCalls = run.mode().pick(3, 100, 150);
        int newCalls = run.mode().pick(2, 15, 20);
        section.note("This section times one KMS call through pq-tls and through the stock clients, on loopback. "
                + "The clients took turns in " + rounds + " rounds of " + pooledCalls + " pooled calls, and then in "
                + rounds + " rounds of " + newCalls
                + " calls that each opened a connection. Each figure is the average of the rounds' medians.");
        section.note("The CRT's classical group is secp256r1, so there the hybrid changes the curve as well as "
                + "adding ML-KEM. On BoringSSL, ML-KEM is the only change.");
        section.note("The stock CRT client cannot resume a session, so a resumed connection is compared with its full"
                + " handshake. Apache 5 can, and has a row for that.");
        section.note(run.warmUp(Stream.concat(trials(Kind.POOLED).stream(), trials(Kind.FULL).stream())
                .toList()));
        Medians medians = new Medians(section);
        measure(run, Kind.POOLED, rounds, pooledCalls, medians);
        measure(run, Kind.FULL, rounds, newCalls, medians);
        for (Api api : Api.values()) {
            judge(section.targets(), medians, api);
        }
        section.answer("For asynchronous calls on a reused connection, default pq-tls "
                + asyncSpeed(medians, Client.PQ_CRT) + " against the SDK's CRT client, and pq-tls on BoringSSL "
                + asyncSpeed(medians, Client.PQ_BORINGSSL) + ".");
        return section;
    }

    private static String asyncSpeed(Medians medians, Client engine) {
        return Wording.speed(medians.ratio(
                hybrid(engine, Api.ASYNC, Kind.POOLED), hybrid(Client.STOCK_CRT, Api.ASYNC, Kind.POOLED)));
    }

    private static List<Trial> trials(Kind kind) {
        List<Trial> trials = new ArrayList<>(List.of(apache(kind)));
        for (Api api : Api.values()) {
            trials.add(hybrid(Client.STOCK_CRT, api, kind));
            for (Client engine : ENGINES) {
                trials.add(hybrid(engine, api, kind));
                trials.add(new Trial(Contender.classical(engine, api), kind));
            }
            if (kind == Kind.FULL) {
                trials.add(hybrid(Client.PQ_BORINGSSL, api, Kind.RESUMED));
            }
        }
        if (kind == Kind.FULL) {
            trials.add(apache(Kind.RESUMED));
        }
        return trials;
    }

    private static void measure(Run run, Kind kind, int rounds, int calls, Medians medians) {
        run.step(kind == Kind.POOLED ? "pooled requests" : "new connections");
        try (Resources resources = new Resources()) {
            List<Session> sessions = trials(kind).stream()
                    .map(trial -> resources.add(new Session(run.server(), trial)))
                    .toList();
            Rounds.measure(
                            sessions,
                            run.mode().pick(0, 2, 4),
                            rounds,
                            session -> Rounds.medianMicros(calls, session::operate))
                    .forEach((session, micros) -> {
                        session.verify();
                        medians.add(session.trial(), micros, calls);
                    });
        }
    }

    private static void judge(List<Target> targets, Medians medians, Api api) {
        Trial stock = hybrid(Client.STOCK_CRT, api, Kind.POOLED);
        Trial pooled = hybrid(Client.PQ_BORINGSSL, api, Kind.POOLED);
        boolean sync = api == Api.SYNC;
        targets.add(
                sync
                        ? Target.atMost(
                                "Pooled, BoringSSL engine ÷ Apache 5, sync",
                                0.75,
                                medians.ratio(pooled, apache(Kind.POOLED)))
                        : Target.atMost(
                                "Pooled, BoringSSL engine ÷ stock CRT, async", 1.0, medians.ratio(pooled, stock)));
        targets.add(Target.atMost(
                "Pooled, CRT engine ÷ stock CRT, " + api,
                sync ? 1.10 : 1.15,
                medians.ratio(hybrid(Client.PQ_CRT, api, Kind.POOLED), stock)));
        Trial stockFull = hybrid(Client.STOCK_CRT, api, Kind.FULL);
        targets.add(Target.atMost(
                "New connection, BoringSSL ÷ stock CRT hybrid, " + api,
                1.05,
                medians.ratio(hybrid(Client.PQ_BORINGSSL, api, Kind.FULL), stockFull)));
        if (sync) {
            targets.add(Target.atMost(
                    "New connection, BoringSSL resumed ÷ stock CRT hybrid, sync",
                    0.5,
                    medians.ratio(hybrid(Client.PQ_BORINGSSL, api, Kind.RESUMED), stockFull)));
        }
    }

    private static Trial apache(Kind kind) {
        return new Trial(Contender.sdkDefault(Api.SYNC), kind);
    }

    private static Trial hybrid(Client client, Api api, Kind kind) {
        return new Trial(Contender.hybrid(client, api), kind);
    }
}
