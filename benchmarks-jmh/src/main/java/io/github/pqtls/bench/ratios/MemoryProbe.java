package io.github.pqtls.bench.ratios;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.bench.client.Caller;
import io.github.pqtls.bench.client.Client;
import io.github.pqtls.bench.run.Clocks;
import io.github.pqtls.bench.run.Resources;
import io.github.pqtls.bench.server.Address;
import io.github.pqtls.bench.server.Claim;
import io.github.pqtls.bench.server.Endpoint;
import io.github.pqtls.bench.server.EndpointSpec;
import io.github.pqtls.bench.server.Jvm;
import io.github.pqtls.bench.server.Server;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Weighs a client in a JVM of its own. That JVM's heap is fixed and touched beforehand, so a change in its resident
 * size is native memory: the TLS libraries' own, which no Java tool sees.
 */
final class MemoryProbe {
    private static final List<String> FLAGS = List.of(
            "-Xms256m",
            "-Xmx256m",
            "-XX:+AlwaysPreTouch",
            "-XX:+UseSerialGC",
            "-XX:-UseTLAB",
            "-XX:MarkSweepAlwaysCompactCount=1",
            "-XX:TieredStopAtLevel=1");

    /** KiB in each round. */
    @SuppressWarnings("ArrayRecordComponent")
    record Reading(double[] few, double[] many) {}

    private MemoryProbe() {}

    static Reading measure(Server server, Client engine, int few, int many, int rounds) {
        EndpointSpec spec = new EndpointSpec();
        // Long enough that each call of a volley needs a connection of its own.
        spec.serviceMillis = many;
        try (Endpoint endpoint = server.open(spec)) {
            Address address = endpoint.address();
            String json = Jvm.output(
                    Jvm.command(
                            List.of(),
                            FLAGS,
                            MemoryProbe.class,
                            engine.name(),
                            address.uri().toString(),
                            String.valueOf(address.caFile()),
                            address.keyId(),
                            "" + few,
                            "" + many,
                            "" + rounds),
                    "measuring memory");
            new Claim("memory of " + engine, endpoint.counts()).group(NamedGroup.X25519_MLKEM768);
            return new GsonBuilder().create().fromJson(json, Reading.class);
        }
    }

    public static void main(String[] arguments) throws IOException, JMException {
        Jvm.exitWithParent();
        Client engine = Client.valueOf(arguments[0]);
        Address address = new Address(URI.create(arguments[1]), Path.of(arguments[2]), arguments[3]);
        int few = Integer.parseInt(arguments[4]);
        int many = Integer.parseInt(arguments[5]);
        int rounds = Integer.parseInt(arguments[6]);
        Reading reading = new Reading(new double[rounds], new double[rounds]);
        try (Resources resources = new Resources()) {
            // Nothing is closed until the end, or its memory would leave during a later weighing.
            // The first two put code, shared threads and buffers into the baseline.
            weigh(resources, engine, address, many);
            weigh(resources, engine, address, few);
            for (int round = 0; round < rounds; round++) {
                reading.few()[round] = weigh(resources, engine, address, few);
                reading.many()[round] = weigh(resources, engine, address, many);
            }
        }
        System.out.println(new Gson().toJson(reading));
        System.exit(0);
    }

    private static double weigh(Resources resources, Client engine, Address address, int connections)
            throws IOException, JMException {
        long before = settledBytes();
        Caller caller = resources.add(ScalingSuite.connect(engine, address, connections));
        CompletableFuture.allOf(
                        Stream.generate(caller::start).limit(connections).toArray(CompletableFuture<?>[]::new))
                .join();
        return (settledBytes() - before) / 1024.0;
    }

    private static long settledBytes() throws IOException, JMException {
        // Some native memory goes only after a collection.
        for (int i = 0; i < 2; i++) {
            Clocks.sleepUntil(System.nanoTime() + Clocks.nanos(100));
            System.gc();
        }
        long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        // Freed native memory stays resident until malloc is told to give it back.
        ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        "systemTrimNativeHeap",
                        null,
                        null);
        return heap + residentBytes();
    }

    /** The process's resident memory that no file backs. */
    static long residentBytes() throws IOException {
        Path status = Path.of("/proc/self/status");
        if (!Files.exists(status)) {
            throw new IllegalStateException("Measuring memory needs Linux. Leave out the suites scaling and jsse.");
        }
        String resident = Files.readAllLines(status).stream()
                .filter(line -> line.startsWith("RssAnon:"))
                .findFirst()
                .orElseThrow();
        return 1024 * Long.parseLong(resident.replaceAll("\\D", ""));
    }
}
