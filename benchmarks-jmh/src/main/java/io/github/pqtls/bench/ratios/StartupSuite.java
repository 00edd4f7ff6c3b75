package io.github.pqtls.bench.ratios;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.bench.client.Client;
import io.github.pqtls.bench.report.Estimate;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import io.github.pqtls.bench.report.Target;
import io.github.pqtls.bench.report.Wording;
import io.github.pqtls.bench.run.Run;
import io.github.pqtls.bench.server.Address;
import io.github.pqtls.bench.server.Claim;
import io.github.pqtls.bench.server.Endpoint;
import io.github.pqtls.bench.server.EndpointSpec;
import io.github.pqtls.bench.server.Jvm;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** The target for a cold start: the CPU time that a new JVM spends until its first answer. */
public final class StartupSuite {
    private static final List<Client> CLIENTS = List.of(Client.STOCK_CRT, Client.PQ_CRT, Client.PQ_BORINGSSL);

    private StartupSuite() {}

    public static Section run(Run run) {
        Section section = new Section("From the JVM's start to the first answer");
        int settling = run.mode().pick(0, 1, 1);
        int rounds = run.mode().pick(2, 5, 20);
        section.note("This section measures a cold start. A new JVM builds a KmsClient and makes one call, and the"
                + " figure is the CPU time that all its threads have used by then. The clients took turns in " + rounds
                + " rounds, and each read one trusted certificate from a PEM file.");
        Table table = section.table("CPU time", "Client", "CPU ms", "±");
        table.chart(Table.Kind.BARS, "CPU time to the first answer", List.of("Client"), List.of(), "CPU ms", Map.of());
        run.step("new JVMs");
        try (Endpoint endpoint = run.server().open(new EndpointSpec())) {
            Map<Client, double[]> millis =
                    Rounds.measure(CLIENTS, settling, rounds, client -> cpuMillis(client, endpoint.address()));
            new Claim("startup", endpoint.counts())
                    .group(NamedGroup.X25519_MLKEM768)
                    .requests((long) CLIENTS.size() * (settling + rounds));
            Function<Client, Estimate> ratio = client ->
                    Estimate.ratio(requireNonNull(millis.get(client)), requireNonNull(millis.get(Client.STOCK_CRT)));
            millis.forEach((client, cpu) -> {
                table.row(client, Estimate.mean(cpu));
                if (client.ours()) {
                    section.targets()
                            .add(Target.atMost(
                                    "CPU to the first answer, " + client + " ÷ stock CRT", 1.15, ratio.apply(client)));
                }
            });
            Function<Client, String> cost =
                    ratio.andThen(cpu -> Wording.compare(cpu, "uses", "more CPU time", "less CPU time"));
            section.answer("From the start of a JVM to its first answer, default pq-tls " + cost.apply(Client.PQ_CRT)
                    + " against the SDK's CRT client, and pq-tls on BoringSSL " + cost.apply(Client.PQ_BORINGSSL)
                    + ".");
        }
        return section;
    }

    private static double cpuMillis(Client client, Address address) {
        String caFile = String.valueOf(address.caFile());
        ProcessBuilder jvm = Jvm.command(
                List.of(),
                List.of(),
                FirstCall.class,
                Objects.toString(client.engine, FirstCall.STOCK),
                address.uri().toString(),
                caFile,
                address.keyId());
        // The stock client's cheapest way to a private CA. A Java trust store would add to its time.
        jvm.environment().put("SSL_CERT_FILE", caFile);
        return Double.parseDouble(Jvm.output(jvm, "a first call").strip());
    }
}
