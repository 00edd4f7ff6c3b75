package io.github.pqtls.bench.load;

import io.github.pqtls.bench.client.CallBudget;
import io.github.pqtls.bench.client.Caller;
import io.github.pqtls.bench.run.Clocks;
import io.github.pqtls.bench.run.Resources;
import io.github.pqtls.bench.server.Claim;
import io.github.pqtls.bench.server.Counts;
import io.github.pqtls.bench.server.Endpoint;
import io.github.pqtls.bench.server.Server;
import io.github.pqtls.tuning.PqTuning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** Starts a lane's calls on time whether or not earlier ones have ended, so a slow client cannot lighten its own load. */
final class OpenLoop implements AutoCloseable {
    private static final long PATIENCE = TimeUnit.SECONDS.toNanos(8);
    private static final int STEADY_BLOCK = 50;

    private final Lane lane;
    private final double[] startMillis;
    private final Endpoint endpoint;
    private final Caller caller;
    private final CallBudget attempts = new CallBudget(Long.MAX_VALUE);
    private long retries;
    private int retriedBursts;
    private final AtomicBoolean closed = new AtomicBoolean();

    private OpenLoop(Lane lane, double[] startMillis, Endpoint endpoint) {
        this.lane = lane;
        this.startMillis = startMillis;
        this.endpoint = endpoint;
        lane.settings().budget = attempts;
        this.caller = new Caller(lane.who(), endpoint.address(), lane.settings());
    }

    static Outcome alone(Server server, Lane lane) {
        return run(server, List.of(lane), List.of(lane.traffic().startMillis())).get(0);
    }

    /** For bursts, which mostly sleep. */
    static List<Outcome> sideBySide(Server server, List<Lane> lanes, double slotMillis) {
        Timetable timetable = new Timetable(slotMillis);
        List<Lane> ordered = lanes.stream()
                .sorted(Comparator.comparing(lane -> lane.traffic().irregular()))
                .toList();
        return run(
                server,
                ordered,
                ordered.stream().map(lane -> timetable.book(lane.traffic())).toList());
    }

    private static List<Outcome> run(Server server, List<Lane> lanes, List<double[]> starts) {
        ExecutorService threads = Executors.newCachedThreadPool();
        try (Resources resources = new Resources()) {
            List<OpenLoop> loops = IntStream.range(0, lanes.size())
                    .mapToObj(i -> resources.add(new OpenLoop(
                            lanes.get(i),
                            starts.get(i),
                            resources.add(server.open(lanes.get(i).server())))))
                    .toList();
            long origin = System.nanoTime() + Clocks.nanos(100);
            List<CompletableFuture<Outcome>> outcomes = loops.stream()
                    .map(loop -> CompletableFuture.supplyAsync(() -> loop.drive(origin, threads), threads))
                    .toList();
            return outcomes.stream().map(CompletableFuture::join).toList();
        } finally {
            threads.shutdown();
        }
    }

    private Outcome drive(long origin, ExecutorService threads) {
        int width = lane.traffic().width();
        long[] due = Arrays.stream(startMillis)
                .mapToLong(millis -> origin + (long) (millis * 1e6))
                .toArray();
        // The measured part is a whole number of gaps, so that it holds its share of background handshakes.
        long lead = Clocks.nanos(20);
        CompletableFuture<Counts> first = countsAt(due[lane.learning()] - lead, threads);
        long end = due[due.length - 1] + (long) (lane.traffic().gapMillis() * 1e6) - lead;
        List<CompletableFuture<Long>> answers = new ArrayList<>();
        long waitedBefore = 0;
        for (int i = 0; i < due.length; i++) {
            Clocks.sleepUntil(due[i]);
            noteRetries(answers.size());
            if (i == lane.learning()) {
                waitedBefore = waited();
            }
            for (int call = 0; call < width; call++) {
                answers.add(caller.start().thenApply(answer -> System.nanoTime()));
            }
        }
        CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
                .exceptionally(failure -> null)
                .completeOnTimeout(null, PATIENCE, TimeUnit.NANOSECONDS)
                .join();
        String explanation = lane.settings().tuner instanceof PqTuning tuning ? tuning.explain() : "";
        Clocks.sleepUntil(end);
        noteRetries(answers.size());
        Counts all = endpoint.counts();
        long waited = waited() - waitedBefore;
        // Or its tuner would go on shaking hands beside the lanes that still run.
        close();
        new Claim(lane.toString(), all).group(lane.who().group()).helloRetries(false);
        return outcome(due, answers, waited, all, all.since(first.join()), explanation);
    }

    private Outcome outcome(
            long[] due,
            List<CompletableFuture<Long>> answers,
            long waited,
            Counts all,
            Counts measured,
            String explanation) {
        int width = lane.traffic().width();
        long gaveUp = System.nanoTime();
        double[] millis = new double[answers.size()];
        long unanswered = 0;
        for (int i = 0; i < millis.length; i++) {
            long answered = answers.get(i).exceptionally(failure -> gaveUp).getNow(gaveUp);
            unanswered += answered == gaveUp ? 1 : 0;
            millis[i] = (answered - due[i / width]) / 1e6;
        }
        int from = lane.learning() * width;
        Histogram micros = new Histogram(3);
        Arrays.stream(millis, from, millis.length).forEach(value -> micros.recordValue(Math.round(value * 1e3)));
        int size = lane.traffic().steady() ? STEADY_BLOCK : width;
        List<double[]> blocks = IntStream.iterate(from, i -> i < millis.length, i -> i + size)
                .mapToObj(i -> Arrays.copyOfRange(millis, i, Math.min(millis.length, i + size)))
                .toList();
        double ready =
                lane.who().client().ours() ? Math.max(0, 1 - (double) waited / (millis.length - from)) : Double.NaN;
        return new Outcome(
                lane, micros, blocks, ready, measured, all.accepted(), unanswered, retriedBursts, explanation);
    }

    /** Attempts beyond the calls are retries, and new ones belong to the burst just past. */
    private void noteRetries(int calls) {
        long now = attempts.spent() - calls;
        if (now > retries) {
            retries = now;
            retriedBursts++;
        }
    }

    /** On another thread, since asking the server would make a call late. */
    private CompletableFuture<Counts> countsAt(long time, ExecutorService threads) {
        return CompletableFuture.supplyAsync(
                () -> {
                    Clocks.sleepUntil(time);
                    return endpoint.counts();
                },
                threads);
    }

    private long waited() {
        return caller.pqClient().map(client -> client.stats().waitedRequests()).orElse(0L);
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            caller.close();
        }
    }
}
