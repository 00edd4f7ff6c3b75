package io.github.pqtls.bench.quic;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.bench.network.Download;
import io.github.pqtls.bench.network.Interleaved;
import io.github.pqtls.bench.network.Testbed;
import io.github.pqtls.bench.report.Estimate;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import io.github.pqtls.bench.report.Wording;
import io.github.pqtls.bench.run.Mode;
import io.github.pqtls.bench.run.Progress;
import io.github.pqtls.bench.server.Address;
import io.github.pqtls.bench.server.Endpoint;
import io.github.pqtls.bench.server.EndpointSpec;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** New connections under the network sweep's delay and loss. It runs in the client's namespace. */
final class UnderLoss {
    /** Leaves two cores mostly idle. */
    private static final int PER_SECOND = 80;

    private record Cell(int roundTrip, int loss, Stack stack) {}

    private final Map<Cell, Lane> lanes = new LinkedHashMap<>();
    private final List<Integer> roundTrips;
    private final List<Integer> losses;
    private final Duration deadline;
    private final int warmUp;
    private final int samples;
    private Map<Cell, List<Double>> millis = Map.of();

    private UnderLoss(Mode mode) {
        roundTrips = mode.pick(List.of(6, 70), List.of(6, 70), Testbed.ROUND_TRIPS);
        losses = mode.pick(List.of(0, 10), List.of(0, 10, 20), List.of(0, 5, 10, 20));
        deadline = Duration.ofSeconds(mode.pick(5, 10, 15));
        warmUp = mode.pick(2, 200, 500);
        samples = mode.pick(3, 80, 230);
    }

    public static void main(String[] arguments) {
        Child.run(Testbed.inside(arguments[1]), new UnderLoss(Mode.valueOf(arguments[0]))::run);
    }

    private Section run(Child child) {
        for (int roundTrip : roundTrips) {
            for (int loss : losses) {
                for (Stack stack : Stack.values()) {
                    Cell cell = new Cell(roundTrip, loss, stack);
                    lanes.put(cell, open(child, cell));
                }
            }
        }
        List<Cell> cells = List.copyOf(lanes.keySet());
        List<Cell> nearest = cells.subList(0, Stack.values().length);
        Progress progress = Child.progress(
                "quic, delay and loss",
                (warmUp * nearest.size() + samples * cells.size()) / PER_SECOND + deadline.toSeconds());
        Interleaved.sample(nearest, warmUp, PER_SECOND, step -> progress.step("warming up, " + step), this::call);
        millis = Interleaved.sample(cells, samples, PER_SECOND, progress::step, this::call);
        lanes.values().forEach(Lane::confirm);
        return report();
    }

    private Lane open(Child child, Cell cell) {
        Stack stack = cell.stack();
        EndpointSpec spec = Lane.spec(stack.group);
        spec.host = Testbed.serverAddress(cell.roundTrip());
        spec.port = Testbed.port(cell.loss(), stack.group.postQuantum());
        Endpoint endpoint = child.open(stack, spec);
        Address address = endpoint.address();
        if (stack.quic) {
            Http3Caller caller = child.resources().add(new Http3Caller(address, stack.group, false));
            return new Lane(stack, endpoint, () -> caller.call(deadline));
        }
        // Keeps the library's threads alive between samples.
        child.resources().add(Download.client(address, stack.group).build());
        return new Lane(
                stack,
                endpoint,
                () -> Download.fetch(address, stack.group, 1, deadline).firstByteMillis());
    }

    private double call(Cell cell) {
        return requireNonNull(lanes.get(cell)).call();
    }

    /** Samples are independent, so each is a block of its own. None is longer than the limit. */
    private List<double[]> times(Cell cell, double limit) {
        return requireNonNull(millis.get(cell)).stream()
                .map(time -> new double[] {Math.min(time, limit)})
                .toList();
    }

    private Estimate medianRatio(int roundTrip, int loss, Stack.Pair pair) {
        return Estimate.percentileRatio(
                times(new Cell(roundTrip, loss, pair.ours()), Double.POSITIVE_INFINITY),
                times(new Cell(roundTrip, loss, pair.theirs()), Double.POSITIVE_INFINITY),
                50);
    }

    /** A rate is the inverse of the mean time. */
    private Estimate rateRatio(int roundTrip, int loss, Stack.Pair pair) {
        return Estimate.meanRatio(
                times(new Cell(roundTrip, loss, pair.theirs()), (double) deadline.toMillis()),
                times(new Cell(roundTrip, loss, pair.ours()), (double) deadline.toMillis()));
    }

    private Section report() {
        Section section = new Section("QUIC under delay and loss");
        Table table = section.table(
                "Time to the first byte under delay and loss",
                "RTT ms",
                "Loss %",
                "Transport",
                "Group",
                "p50 ms",
                "± p50",
                "p95 ms",
                "± p95",
                "Connections a second",
                "± rate",
                "Timed out");
        lanes.keySet().forEach(cell -> row(table, cell));
        Table ratios = section.table(
                "Ratios under delay and loss",
                "RTT ms",
                "Loss %",
                "Ratio",
                "Connections a second",
                "Median time to the first byte");
        for (int roundTrip : roundTrips) {
            for (int loss : losses) {
                for (Stack.Pair pair : Stack.pairs()) {
                    ratios.row(
                            roundTrip,
                            loss,
                            pair.title(),
                            rateRatio(roundTrip, loss, pair).withInterval(),
                            medianRatio(roundTrip, loss, pair).withInterval());
                }
            }
            for (String column : List.of("p50 ms", "p95 ms")) {
                table.chart(
                        Table.Kind.LINES,
                        "First byte " + column.substring(0, 3) + " at a round trip of " + roundTrip + " ms",
                        List.of("Loss %"),
                        List.of("Transport", "Group"),
                        column,
                        Map.of("RTT ms", roundTrip));
            }
        }
        int roundTrip = roundTrips.get(1);
        section.answer("Over QUIC with a round trip of " + roundTrip + " ms, the first byte with ML-KEM "
                + Wording.speed(medianRatio(roundTrip, 0, Stack.HYBRID_ON_QUIC)) + " against ECDHE alone, and "
                + Wording.speed(medianRatio(roundTrip, 0, Stack.QUIC_TO_TCP))
                + " against ML-KEM over TCP. When 10% of the packets are lost, ML-KEM "
                + Wording.connectionRate(rateRatio(roundTrip, 10, Stack.HYBRID_ON_QUIC))
                + " against ECDHE alone.");
        section.note("Under delay and loss, each row has " + samples
                + " connections, which overlap, and all rows take turns. The rate is the inverse of their mean "
                + "time, which is what a caller would get by making them one after another. A connection that "
                + "timed out counts in the rate as " + deadline.toSeconds()
                + " s, and a cell is empty if its value or its error lies beyond that.");
        return section;
    }

    private void row(Table table, Cell cell) {
        List<double[]> times = times(cell, Double.POSITIVE_INFINITY);
        Estimate p50 = Estimate.percentile(times, 50);
        Estimate p95 = Estimate.percentile(times, 95);
        Estimate rate =
                Estimate.meanRatio(List.<double[]>of(new double[] {1000}), times(cell, (double) deadline.toMillis()));
        table.row(
                cell.roundTrip(),
                cell.loss(),
                cell.stack().transport(),
                cell.stack().group,
                p50,
                p95,
                rate,
                times.stream().filter(time -> Double.isInfinite(time[0])).count());
    }
}
