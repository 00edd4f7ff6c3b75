package io.github.pqtls.bench.quic;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.PqHttpClient;
import io.github.pqtls.bench.network.Download;
import io.github.pqtls.bench.ratios.Rounds;
import io.github.pqtls.bench.report.Estimate;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import io.github.pqtls.bench.report.Wording;
import io.github.pqtls.bench.run.Mode;
import io.github.pqtls.bench.run.Progress;
import io.github.pqtls.bench.run.Resources;
import io.github.pqtls.bench.server.Address;
import io.github.pqtls.bench.server.Endpoint;
import io.netty.util.Version;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** Connections one after another on loopback, in turns. */
final class OnLoopback {
    private static final Duration DEADLINE = Duration.ofSeconds(10);

    private record Block(double perSecond, double medianMicros) {}

    private final Map<Stack, Lane> lanes = new EnumMap<>(Stack.class);
    private final Map<Stack, List<Block>> blocks = new EnumMap<>(Stack.class);
    private final int settling;
    private final int rounds;
    private final int calls;

    private OnLoopback(Mode mode) {
        settling = mode.pick(1, 25, 80);
        rounds = mode.pick(3, 25, 100);
        calls = mode.pick(3, 50, 50);
    }

    public static void main(String[] arguments) {
        Child.run(List.of(), new OnLoopback(Mode.valueOf(arguments[0]))::run);
    }

    private Section run(Child child) {
        for (Stack stack : Stack.values()) {
            Endpoint endpoint = child.open(stack, Lane.spec(stack.group));
            lanes.put(stack, new Lane(stack, endpoint, caller(stack, endpoint.address(), child.resources())));
        }
        // Some 2 ms a connection.
        Progress progress = Child.progress("quic, loopback", (long) (settling + rounds) * calls * lanes.size() / 500);
        List<Stack> stacks = List.of(Stack.values());
        progress.step("warming up");
        Rounds.measure(stacks, settling, 0, stack -> block(stack).perSecond());
        progress.step("measuring");
        Rounds.measure(stacks, 0, rounds, stack -> {
            Block block = block(stack);
            blocks.computeIfAbsent(stack, unused -> new ArrayList<>()).add(block);
            return block.perSecond();
        });
        lanes.values().forEach(Lane::confirm);
        return report();
    }

    private static DoubleSupplier caller(Stack stack, Address address, Resources resources) {
        if (stack.quic) {
            Http3Caller caller = resources.add(new Http3Caller(address, stack.group, false));
            return () -> caller.call(DEADLINE);
        }
        PqHttpClient client =
                resources.add(Download.client(address, stack.group).build());
        return () -> {
            try {
                long start = System.nanoTime();
                return (Download.get(client, address, 1) - start) / 1e6;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    private Block block(Stack stack) {
        long start = System.nanoTime();
        double[] millis = DoubleStream.generate(requireNonNull(lanes.get(stack))::call)
                .limit(calls)
                .toArray();
        double seconds = (System.nanoTime() - start) / 1e9;
        if (Double.isInfinite(Estimate.percentile(millis, 100))) {
            throw new IllegalStateException("A call on " + stack + " timed out on loopback.");
        }
        return new Block(calls / seconds, Estimate.percentile(millis, 50) * 1000);
    }

    private double[] of(Stack stack, ToDoubleFunction<Block> measure) {
        return requireNonNull(blocks.get(stack)).stream().mapToDouble(measure).toArray();
    }

    private Estimate ratio(Stack.Pair pair, ToDoubleFunction<Block> measure) {
        return Estimate.ratio(of(pair.ours(), measure), of(pair.theirs(), measure));
    }

    private String rate(Stack.Pair pair) {
        return Wording.connectionRate(ratio(pair, Block::perSecond));
    }

    private Section report() {
        Section section = new Section("QUIC beside TLS over TCP");
        Table table = section.table(
                "One byte on each new connection, on loopback",
                "Transport",
                "Group",
                "Connections a second",
                "± rate",
                "First byte, median µs",
                "± µs",
                "Connections");
        for (Stack stack : Stack.values()) {
            Estimate rate = Estimate.mean(of(stack, Block::perSecond));
            Estimate micros = Estimate.mean(of(stack, Block::medianMicros));
            table.row(stack.transport(), stack.group, rate, micros, rounds * calls);
        }
        for (String column : List.of("Connections a second", "First byte, median µs")) {
            table.chart(Table.Kind.BARS, column, List.of("Transport"), List.of("Group"), column, Map.of());
        }
        Table ratios = section.table("Ratios on loopback", "Ratio", "Connections a second", "Time to the first byte");
        for (Stack.Pair pair : Stack.pairs()) {
            ratios.row(
                    pair.title(),
                    ratio(pair, Block::perSecond).withInterval(),
                    ratio(pair, Block::medianMicros).withInterval());
        }
        section.answer("For a caller who opens one connection after another to the same machine, ML-KEM "
                + rate(Stack.HYBRID_ON_QUIC)
                + " against ECDHE alone over QUIC, which is the transport of HTTP/3. Over TCP, it "
                + rate(Stack.HYBRID_ON_TCP) + ".");
        String netty = Version.identify().values().stream()
                .map(Version::artifactVersion)
                .distinct()
                .collect(Collectors.joining(" and "));
        section.note("QUIC is the transport of HTTP/3, and carries the TLS handshake over UDP instead of TCP. Here"
                + " each connection makes a full handshake with an ECDSA P-256 certificate, and fetches one "
                + "byte from a server that has only the stated group.");
        section.note("The QUIC rows use Netty's HTTP/3 client and server. The TCP rows use HTTP/1.1 from pq-tls on"
                + " BoringSSL to the test server, so comparing them compares two implementations as well as two"
                + " protocols. Both run on Netty " + netty + ".");
        section.note("On loopback, the four clients took turns in " + rounds + " rounds of " + calls
                + " connections, made one after another, after " + settling
                + " rounds to warm up. For comparison, AWS published 8% fewer connections a second for "
                + "Kyber-512, a smaller forerunner of ML-KEM, on its s2n-quic library.");
        return section;
    }
}
