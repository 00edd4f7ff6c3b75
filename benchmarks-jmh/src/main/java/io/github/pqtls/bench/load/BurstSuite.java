package io.github.pqtls.bench.load;

import io.github.pqtls.bench.client.Api;
import io.github.pqtls.bench.client.Client;
import io.github.pqtls.bench.client.ClientSettings;
import io.github.pqtls.bench.client.Contender;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import io.github.pqtls.bench.run.Run;
import io.github.pqtls.tuning.PqTuning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Bursts against a server that keeps its connections, so that only the client's idle time decides. */
public final class BurstSuite {
    private BurstSuite() {}

    public static Section run(Run run) {
        Section section = new Section("Ten threads every 5 s, by idle time");
        int bursts = run.mode().pick(2, 3, 10);
        section.note("A client closes a connection that has been unused for its idle time, so a short idle time "
                + "makes every burst of calls pay for new handshakes. The tuner is an optional part of pq-tls "
                + "that chooses such settings from the traffic it sees.");
        section.note("Each sync client made " + bursts
                + " bursts of ten calls, and the first burst, which has no connections yet, is included. The "
                + "round trip is 20 ms, and the server takes 2 ms for a call. The stock client has post-quantum"
                + " TLS off.");
        Contender stock = Contender.classical(Client.STOCK_CRT, Api.SYNC);
        Contender ours = Contender.hybrid(Client.PQ_AUTOMATIC, Api.SYNC);
        section.note(run.warmUp(
                TunerSuite.pooledAndNew(List.of(stock, ours, Contender.hybrid(Client.PQ_BORINGSSL, Api.SYNC)))));
        Traffic traffic = Traffic.bursts(10, 5000, bursts * 5000);
        List<Lane> lanes = new ArrayList<>();
        for (int idle : List.of(1, 10)) {
            for (Contender who : List.of(stock, ours)) {
                ClientSettings settings = new ClientSettings();
                settings.maxIdleTime = Duration.ofSeconds(idle);
                lanes.add(new Lane(idle + " s", who, settings, Scenario.distantServer(), traffic, 0));
            }
        }
        ClientSettings tuned = new ClientSettings();
        tuned.tuner = PqTuning.auto();
        lanes.add(new Lane("tuner", ours, tuned, Scenario.distantServer(), traffic, 0));

        run.step(lanes.size() + " clients side by side");
        Table table = Outcome.table(section, "Latency and handshakes", "Idle time");
        table.chart(Table.Kind.BARS, "Median latency", List.of("Idle time"), List.of("Client"), "p50 ms", Map.of());
        table.chart(Table.Kind.BARS, "Handshakes", List.of("Idle time"), List.of("Client"), "Handshakes", Map.of());
        OpenLoop.sideBySide(run.server(), lanes, 500).forEach(outcome -> outcome.addTo(table));
        return section;
    }
}
