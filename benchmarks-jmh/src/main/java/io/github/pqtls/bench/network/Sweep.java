package io.github.pqtls.bench.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.bench.report.Estimate;
import io.github.pqtls.bench.report.Numbers;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import io.github.pqtls.bench.report.Wording;
import io.github.pqtls.bench.run.Mode;
import io.github.pqtls.bench.run.Progress;
import io.github.pqtls.bench.run.Resources;
import io.github.pqtls.bench.server.Claim;
import io.github.pqtls.bench.server.Endpoint;
import io.github.pqtls.bench.server.EndpointSpec;
import io.github.pqtls.bench.server.Jvm;
import io.github.pqtls.bench.server.Server;
import io.github.pqtls.bench.server.ServerProcess;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The client's side of the network sweep. It runs in the client's namespace, and prints its section as JSON. */
final class Sweep {
    private static final List<NamedGroup> GROUPS = List.of(NamedGroup.X25519, NamedGroup.X25519_MLKEM768);

    private record Cell(int roundTrip, int loss, NamedGroup group, Endpoint endpoint) {}

    /** So many downloads of a size in each cell, started at a rate that leaves two cores mostly idle. */
    private record Batch(int kilobytes, int samples, int perSecond) {
        long seconds(int cells) {
            return (long) samples * cells / perSecond;
        }
    }

    private final Mode mode;
    private final Duration deadline;
    private final List<Integer> roundTrips;
    private final List<Integer> losses;
    private final List<Cell> cells = new ArrayList<>();
    private final Section section = new Section("Delay and packet loss");

    private Sweep(Mode mode) {
        this.mode = mode;
        deadline = Duration.ofSeconds(mode.pick(5, 10, 15));
        roundTrips = mode.pick(List.of(6, 200), List.of(6, 70), Testbed.ROUND_TRIPS);
        losses = mode.pick(List.of(0, 10), List.of(0, 3, 10, 20), Testbed.LOSSES);
    }

    public static void main(String[] arguments) {
        Jvm.exitWithParent();
        int status = 1;
        try (ServerProcess server = new ServerProcess(Testbed.inside(arguments[1]))) {
            System.out.println(new Gson().toJson(new Sweep(Mode.valueOf(arguments[0])).run(server)));
            status = 0;
        } catch (IOException | RuntimeException e) {
            e.printStackTrace(System.err);
        }
        System.exit(status);
    }

    private Section run(Server server) throws IOException {
        open(server);
        section.note("ML-KEM makes a handshake larger, so more of its packets can be lost. This section shows what"
                + " that costs on slow and lossy networks. Each sample is a new connection of pq-tls on "
                + "BoringSSL, which makes a full handshake and downloads a response of the stated size in kB.");
        List<Batch> batches = List.of(
                new Batch(1, mode.pick(3, 100, 160), mode.pick(10, 60, 60)),
                new Batch(10, mode.pick(2, 20, 25), mode.pick(10, 60, 60)),
                new Batch(100, mode.pick(2, 15, 25), mode.pick(10, 30, 30)),
                new Batch(1000, mode.pick(1, 5, 7), 4));
        Function<Batch, Long> seconds = batch -> batch.seconds(cells.size()) + deadline.toSeconds();
        Progress progress = new Progress(
                new PrintWriter(System.err, true, UTF_8),
                batches.stream().mapToLong(seconds::apply).sum());
        Table handshakes = section.table(
                "TLS handshake, without TCP's",
                "RTT ms",
                "Loss %",
                "Group",
                "p50 ms",
                "± p50",
                "p95 ms",
                "± p95",
                "Samples",
                "Timed out");
        Table lastBytes = section.table(
                "Time to the last byte, with both handshakes",
                "kB",
                "RTT ms",
                "Loss %",
                "Group",
                "p50 ms",
                "± p50",
                "p95 ms",
                "± p95",
                "Samples",
                "Timed out");
        try (Resources resources = new Resources()) {
            // Keeps the library's threads alive between samples.
            resources.add(Download.client(cells.get(0).endpoint().address(), NamedGroup.X25519)
                    .build());
            progress.step("network: warming up");
            download(
                    cells.stream()
                            .filter(cell -> cell.loss() == 0 && cell.roundTrip() == roundTrips.get(0))
                            .toList(),
                    new Batch(10, mode.pick(5, 400, 600), mode.pick(10, 80, 80)),
                    progress);
            section.note("The round trips were measured as " + measuredRoundTrips()
                    + " ms, and TCP used the congestion control "
                    + Files.readAllLines(Path.of("/proc/sys/net/ipv4/tcp_congestion_control"))
                            .get(0) + ".");
            for (Batch batch : batches) {
                progress.begin("network", seconds.apply(batch));
                Map<Cell, List<Download>> results = download(cells, batch, progress);
                results.forEach((cell, downloads) ->
                        row(lastBytes, List.of(batch.kilobytes()), cell, times(downloads, Download::lastByteMillis)));
                if (batch.kilobytes() == 1) {
                    results.forEach((cell, downloads) ->
                            row(handshakes, List.of(), cell, times(downloads, Download::handshakeMillis)));
                    answer(results);
                }
            }
        }
        for (Cell cell : cells) {
            new Claim(
                            cell.group() + " at " + cell.roundTrip() + " ms and " + cell.loss() + "% loss",
                            cell.endpoint().counts())
                    .group(cell.group())
                    .resumed(false)
                    .helloRetries(false);
        }
        section.note("A sample times out after " + deadline.toSeconds()
                + " s, and a cell is empty if its value or its error lies beyond that. With fewer than 20 "
                + "samples, p95 is simply the slowest one.");
        charts(handshakes, lastBytes);
        return section;
    }

    private void open(Server server) {
        for (int roundTrip : roundTrips) {
            for (int loss : losses) {
                for (NamedGroup group : GROUPS) {
                    EndpointSpec spec = new EndpointSpec();
                    spec.host = Testbed.serverAddress(roundTrip);
                    spec.port = Testbed.port(loss, group.postQuantum());
                    spec.servesBytes = true;
                    cells.add(new Cell(roundTrip, loss, group, server.open(spec)));
                }
            }
        }
    }

    /** The median time of a TCP connect on each link's lossless port. */
    private String measuredRoundTrips() throws IOException {
        List<String> medians = new ArrayList<>();
        for (int roundTrip : roundTrips) {
            double[] millis = new double[7];
            for (int i = 0; i < millis.length; i++) {
                try (Socket socket = new Socket(Proxy.NO_PROXY)) {
                    long start = System.nanoTime();
                    socket.connect(
                            new InetSocketAddress(
                                    InetAddress.getByName(Testbed.serverAddress(roundTrip)), Testbed.port(0, false)),
                            5000);
                    millis[i] = (System.nanoTime() - start) / 1e6;
                }
            }
            medians.add(Numbers.format(Estimate.percentile(millis, 50)));
        }
        return String.join(", ", medians);
    }

    private Map<Cell, List<Download>> download(List<Cell> among, Batch batch, Progress progress) {
        return Interleaved.sample(
                among,
                batch.samples(),
                batch.perSecond(),
                step -> progress.step(batch.kilobytes() + " kB, " + step),
                cell -> Download.fetch(cell.endpoint().address(), cell.group(), batch.kilobytes() * 1000, deadline));
    }

    /** Samples are independent, so each is a block of its own. */
    private static List<double[]> times(List<Download> downloads, ToDoubleFunction<Download> time) {
        return downloads.stream()
                .map(download -> new double[] {time.applyAsDouble(download)})
                .toList();
    }

    private static void row(Table table, List<Object> leading, Cell cell, List<double[]> times) {
        Estimate p50 = Estimate.percentile(times, 50);
        Estimate p95 = Estimate.percentile(times, 95);
        long timedOut =
                times.stream().filter(time -> Double.isInfinite(time[0])).count();
        table.row(Stream.concat(
                        leading.stream(),
                        Stream.<Object>of(
                                cell.roundTrip(), cell.loss(), cell.group(), p50, p95, times.size(), timedOut))
                .toArray());
    }

    private void answer(Map<Cell, List<Download>> results) {
        int roundTrip = roundTrips.get(1);
        IntFunction<String> speed = loss -> Wording.speed(Estimate.percentileRatio(
                handshakes(results, roundTrip, loss, NamedGroup.X25519_MLKEM768),
                handshakes(results, roundTrip, loss, NamedGroup.X25519),
                50));
        section.answer("Over a network with a round trip of " + roundTrip + " ms, the median TLS handshake with ML-KEM "
                + speed.apply(0) + " against ECDHE alone. When 10% of the packets are lost, it " + speed.apply(10)
                + ".");
    }

    private static List<double[]> handshakes(
            Map<Cell, List<Download>> results, int roundTrip, int loss, NamedGroup group) {
        return results.entrySet().stream()
                .filter(entry -> entry.getKey().roundTrip() == roundTrip
                        && entry.getKey().loss() == loss
                        && entry.getKey().group() == group)
                .flatMap(entry -> times(entry.getValue(), Download::handshakeMillis).stream())
                .toList();
    }

    private void charts(Table handshakes, Table lastBytes) {
        List<String> byLoss = List.of("Loss %");
        for (int roundTrip : roundTrips) {
            for (String column : List.of("p50 ms", "p95 ms")) {
                handshakes.chart(
                        Table.Kind.LINES,
                        "Handshake " + column.substring(0, 3) + " at a round trip of " + roundTrip + " ms",
                        byLoss,
                        List.of("Group"),
                        column,
                        Map.of("RTT ms", roundTrip));
            }
            lastBytes.chart(
                    Table.Kind.LOG_LINES,
                    "Median at a round trip of " + roundTrip + " ms, by kB and group, on a log scale",
                    byLoss,
                    List.of("kB", "Group"),
                    "p50 ms",
                    Map.of("RTT ms", roundTrip));
        }
    }
}
