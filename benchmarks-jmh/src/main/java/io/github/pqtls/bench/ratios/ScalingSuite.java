package io.github.pqtls.bench.ratios;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.bench.client.Api;
import io.github.pqtls.bench.client.Caller;
import io.github.pqtls.bench.client.Client;
import io.github.pqtls.bench.client.ClientSettings;
import io.github.pqtls.bench.client.Contender;
import io.github.pqtls.bench.client.Trial;
import io.github.pqtls.bench.report.Estimate;
import io.github.pqtls.bench.report.Numbers;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import io.github.pqtls.bench.report.Target;
import io.github.pqtls.bench.run.Clocks;
import io.github.pqtls.bench.run.Resources;
import io.github.pqtls.bench.run.Run;
import io.github.pqtls.bench.server.Address;
import io.github.pqtls.bench.server.Claim;
import io.github.pqtls.bench.server.Counts;
import io.github.pqtls.bench.server.Endpoint;
import io.github.pqtls.bench.server.EndpointSpec;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** What ten times the connections cost in memory, and the target for CPU for a request. */
public final class ScalingSuite {
    /** With a service time of 1 ms for each connection, this keeps nine in ten of them busy. */
    private static final int CALLS_PER_SECOND = 900;

    private record Pool(Client engine, int size, Endpoint endpoint, Caller caller) {}

    private ScalingSuite() {}

    public static Section run(Run run) {
        int few = run.mode().pick(5, 50, 50);
        int many = 10 * few;
        int rounds = run.mode().pick(2, 3, 8);
        int calls = run.mode().pick(100, 700, 1200);
        int memoryRounds = run.mode().pick(2, 3, 5);
        Section section = new Section("From " + few + " to " + many + " connections");
        section.note("This section shows how the cost of pq-tls grows with its pool of connections. CPU time comes"
                + " from " + rounds + " rounds of " + Numbers.format(calls) + " async calls, made at "
                + CALLS_PER_SECOND
                + " a second. The server delays its answers enough to keep nine in ten connections busy.");
        section.note("Memory is what a client and its used connections add to the live heap and to the resident "
                + "memory outside it. It was measured " + memoryRounds
                + " times in a separate JVM, and leaves out the kernel's socket buffers.");
        section.note(run.warmUp(RatioSuite.ENGINES.stream()
                .map(engine -> new Trial(Contender.hybrid(engine, Api.ASYNC), Trial.Kind.POOLED))
                .toList()));
        Table table = section.table(
                "Cost by pool size", "Client", "Connections", "Used", "CPU µs a call", "± µs", "Memory KiB", "± KiB");
        for (Client engine : RatioSuite.ENGINES) {
            run.step(engine.toString());
            MemoryProbe.Reading memory = MemoryProbe.measure(run.server(), engine, few, many, memoryRounds);
            try (Resources resources = new Resources()) {
                Pool small = open(run, resources, engine, few);
                Pool large = open(run, resources, engine, many);
                Map<Pool, double[]> cpu = Rounds.measure(
                        List.of(small, large), run.mode().pick(0, 1, 1), rounds, pool -> cpuMicros(pool, calls));
                cpu.forEach((pool, micros) -> {
                    Counts seen = pool.endpoint().counts();
                    new Claim(engine + ", " + pool.size() + " connections", seen)
                            .group(NamedGroup.X25519_MLKEM768)
                            .newConnections(1, pool.size());
                    Estimate time = Estimate.mean(micros);
                    Estimate kib = Estimate.mean(pool.size() == few ? memory.few() : memory.many());
                    table.row(engine, pool.size(), seen.used(), time, kib);
                });
                String sizes = many + " ÷ " + few + " connections, " + engine;
                section.targets()
                        .add(Target.atMost(
                                "CPU for a request, " + sizes,
                                1.2,
                                Estimate.ratio(requireNonNull(cpu.get(large)), requireNonNull(cpu.get(small)))));
            }
        }
        return section;
    }

    private static Pool open(Run run, Resources resources, Client engine, int size) {
        EndpointSpec spec = new EndpointSpec();
        spec.serviceMillis = size;
        Endpoint endpoint = resources.add(run.server().open(spec));
        Caller caller = resources.add(connect(engine, endpoint.address(), size));
        return new Pool(engine, size, endpoint, caller);
    }

    /** A client with this many open connections. */
    static Caller connect(Client engine, Address address, int connections) {
        ClientSettings settings = ClientSettings.keepingConnections();
        settings.maxConcurrency = connections;
        Caller caller = new Caller(Contender.hybrid(engine, Api.ASYNC), address, settings);
        // In steps, so that no handshake times out behind hundreds of others.
        for (int open = 0; open < connections; open += 25) {
            caller.pqClient()
                    .orElseThrow()
                    .warmUp(address.uri(), Math.min(connections, open + 25))
                    .join();
        }
        return caller;
    }

    private static double cpuMicros(Pool pool, int calls) {
        CompletableFuture<?>[] answers = new CompletableFuture<?>[calls];
        long cpu = Clocks.processCpuNanos();
        long start = System.nanoTime();
        for (int i = 0; i < calls; i++) {
            Clocks.sleepUntil(start + i * 1_000_000_000L / CALLS_PER_SECOND);
            answers[i] = pool.caller().start();
        }
        CompletableFuture.allOf(answers).join();
        return (Clocks.processCpuNanos() - cpu) / 1e3 / calls;
    }
}
