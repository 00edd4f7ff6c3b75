package io.github.pqtls.bench.load;

import io.github.pqtls.bench.client.Api;
import io.github.pqtls.bench.client.Client;
import io.github.pqtls.bench.client.ClientSettings;
import io.github.pqtls.bench.client.Contender;
import io.github.pqtls.bench.report.Numbers;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import io.github.pqtls.bench.run.Mode;
import io.github.pqtls.bench.run.Run;
import io.github.pqtls.bench.server.Claim;
import io.github.pqtls.bench.server.EndpointSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Steady traffic while the pool's limit goes from too small to ample. */
public final class ConcurrencySuite {
    private ConcurrencySuite() {}

    public static Section run(Run run) {
        Section section = new Section("200 calls a second, by maxConcurrency");
        int millis = run.mode().pick(200, 1200, 2400);
        section.note("The option maxConcurrency limits how many connections a client opens, and this section shows"
                + " what too low a limit costs. One connection cannot keep up, so its calls wait in a queue "
                + "that grows for as long as the run lasts.");
        section.note("Each async client started with no connections, and ran for " + Numbers.format(millis)
                + " ms. The round trip is 6 ms, and the server takes 2 ms for a call. The stock client has "
                + "post-quantum TLS off.");
        List<Contender> clients = new ArrayList<>(
                List.of(Contender.classical(Client.STOCK_CRT, Api.ASYNC), Contender.hybrid(Client.PQ_CRT, Api.ASYNC)));
        if (run.mode() == Mode.FULL) {
            clients.add(Contender.hybrid(Client.PQ_BORINGSSL, Api.ASYNC));
        }
        section.note(run.warmUp(TunerSuite.pooledAndNew(clients)));
        Table table = Outcome.table(section, "Latency and handshakes", "maxConcurrency");
        table.chart(
                Table.Kind.LOG_LINES,
                "Median latency, on a log scale",
                List.of("maxConcurrency"),
                List.of("Client"),
                "p50 ms",
                Map.of());
        table.chart(
                Table.Kind.LINES, "Handshakes", List.of("maxConcurrency"), List.of("Client"), "Handshakes", Map.of());
        EndpointSpec server = new EndpointSpec();
        server.roundTripMillis = 6;
        server.serviceMillis = 2;
        for (int limit : run.mode().pick(List.of(1, 50), List.of(1, 3, 10, 50), List.of(1, 2, 3, 5, 10, 25, 50))) {
            run.step("maxConcurrency " + limit);
            for (Contender who : clients) {
                ClientSettings settings = new ClientSettings();
                settings.maxConcurrency = limit;
                Outcome outcome = OpenLoop.alone(
                        run.server(), new Lane(limit, who, settings, server, Traffic.steady(200, millis), 0));
                new Claim(who + ", maxConcurrency " + limit, outcome.measured())
                        .newConnections(1, limit)
                        .resumed(false);
                outcome.addTo(table);
            }
        }
        return section;
    }
}
