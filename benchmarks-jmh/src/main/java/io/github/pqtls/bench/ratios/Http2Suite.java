package io.github.pqtls.bench.ratios;

import io.github.pqtls.bench.client.Api;
import io.github.pqtls.bench.client.Caller;
import io.github.pqtls.bench.client.Client;
import io.github.pqtls.bench.client.ClientSettings;
import io.github.pqtls.bench.client.Contender;
import io.github.pqtls.bench.report.Estimate;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import io.github.pqtls.bench.report.Target;
import io.github.pqtls.bench.run.Resources;
import io.github.pqtls.bench.run.Run;
import io.github.pqtls.bench.server.Claim;
import io.github.pqtls.bench.server.Endpoint;
import io.github.pqtls.bench.server.EndpointSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import software.amazon.awssdk.http.Protocol;

/** A pooled call over HTTP/2, against the SDK's Netty client on either of its TLS libraries. */
public final class Http2Suite {
    private static final Contender OURS = Contender.hybrid(Client.PQ_BORINGSSL, Api.ASYNC);
    private static final List<Contender> PEERS =
            List.of(Contender.sdkDefault(Api.ASYNC), Contender.hybrid(Client.NETTY_BORINGSSL, Api.ASYNC));
    private static final List<Contender> ALL =
            Stream.concat(Stream.of(OURS), PEERS.stream()).toList();

    private static final int ROUNDS = 10;
    private static final int CALLS = 25;

    private record Lane(Contender who, Endpoint server, Caller caller) {}

    private Http2Suite() {}

    public static Section run(Run run) {
        int sets = run.mode().pick(2, 20, 80);
        int settling = run.mode().pick(0, 20, 60);
        run.step("pooled calls over HTTP/2");
        Function<Contender, double[]> micros = Rounds.sets(settling, sets, () -> measureOneSet(run));

        Section section = new Section("HTTP/2");
        section.note(
                "This section times one asynchronous call on an HTTP/2 connection that is already open, on loopback."
                        + " Every client has the same settings. The figures come from " + sets
                        + " sets of new servers and"
                        + " connections, after " + settling
                        + " sets to warm up. In each set, the clients took turns in " + ROUNDS
                        + " rounds of " + CALLS + " calls.");
        Table table = section.table("Median latency over HTTP/2", "Client", "Group", "Median µs", "±");
        ALL.forEach(who -> table.row(who.client(), who.group(), Estimate.mean(micros.apply(who))));
        PEERS.forEach(peer -> section.targets()
                .add(Target.atMost(
                        "Pooled over HTTP/2, pq-tls ÷ " + peer.client(),
                        1.0,
                        Estimate.ratio(micros.apply(OURS), micros.apply(peer)))));
        return section;
    }

    /** One connection can be faster than the next for as long as it lives, so each set has new ones. */
    private static Map<Contender, Double> measureOneSet(Run run) {
        try (Resources resources = new Resources()) {
            List<Lane> lanes = new ArrayList<>();
            for (Contender who : ALL) {
                EndpointSpec spec = new EndpointSpec();
                spec.http2 = true;
                Endpoint server = resources.add(run.server().open(spec));
                ClientSettings settings = ClientSettings.keepingConnections();
                settings.protocol = Protocol.HTTP2;
                lanes.add(new Lane(who, server, resources.add(new Caller(who, server.address(), settings))));
            }
            Map<Contender, Double> means = new HashMap<>();
            Rounds.measure(
                            lanes,
                            1,
                            ROUNDS,
                            lane -> Rounds.medianMicros(
                                    CALLS, () -> lane.caller().call(false)))
                    .forEach((lane, micros) -> {
                        new Claim(lane.who().toString(), lane.server().counts())
                                .group(lane.who().group())
                                .requests((1L + ROUNDS) * CALLS)
                                .newConnections(1, 1);
                        means.put(lane.who(), Estimate.mean(micros).value());
                    });
            return means;
        }
    }
}
