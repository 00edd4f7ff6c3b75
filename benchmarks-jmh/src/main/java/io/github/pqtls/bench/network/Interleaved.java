package io.github.pqtls.bench.network;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.bench.run.Clocks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;

/** Starts samples at a fixed rate, whether or not earlier ones have ended: one for each cell, in a new order every round. */
public final class Interleaved {
    private static final ExecutorService THREADS = Executors.newCachedThreadPool();

    private Interleaved() {}

    public static <C, R> Map<C, List<R>> sample(
            List<C> cells, int samples, int perSecond, Consumer<String> progress, Function<C, R> measure) {
        Map<C, List<CompletableFuture<R>>> started = new LinkedHashMap<>();
        cells.forEach(cell -> started.put(cell, new ArrayList<>()));
        List<C> order = new ArrayList<>(cells);
        Random random = new Random(1);
        long due = System.nanoTime();
        for (int sample = 0; sample < samples; sample++) {
            if (sample % Math.max(1, 15 * perSecond / cells.size()) == 0) {
                progress.accept("sample " + (sample + 1) + " of " + samples);
            }
            Collections.shuffle(order, random);
            for (C cell : order) {
                due += 1_000_000_000L / perSecond;
                Clocks.sleepUntil(due);
                requireNonNull(started.get(cell))
                        .add(CompletableFuture.supplyAsync(() -> measure.apply(cell), THREADS));
            }
        }
        Map<C, List<R>> results = new LinkedHashMap<>();
        started.forEach((cell, futures) ->
                results.put(cell, futures.stream().map(CompletableFuture::join).toList()));
        return results;
    }
}
