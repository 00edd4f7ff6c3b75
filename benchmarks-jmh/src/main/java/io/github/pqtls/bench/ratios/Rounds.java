package io.github.pqtls.bench.ratios;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.bench.report.Estimate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Measures contenders in short blocks, each once a round, in a new order every round. */
public final class Rounds {
    private Rounds() {}

    /** Each contender's result for each round. The first rounds only settle, and are left out. */
    public static <K> Map<K, double[]> measure(
            List<K> contenders, int settling, int rounds, ToDoubleFunction<K> block) {
        Map<K, double[]> results = new LinkedHashMap<>();
        contenders.forEach(contender -> results.put(contender, new double[rounds]));
        List<K> order = new ArrayList<>(contenders);
        Random random = new Random(1);
        for (int round = -settling; round < rounds; round++) {
            Collections.shuffle(order, random);
            for (K contender : order) {
                double result = block.applyAsDouble(contender);
                if (round >= 0) {
                    requireNonNull(results.get(contender))[round] = result;
                }
            }
        }
        return results;
    }

    /** The median of this many operations, in microseconds. */
    static double medianMicros(int count, Runnable operation) {
        double[] micros = new double[count];
        for (int i = 0; i < count; i++) {
            long start = System.nanoTime();
            operation.run();
            micros[i] = (System.nanoTime() - start) / 1e3;
        }
        return Estimate.percentile(micros, 50);
    }

    /** Each contender's result in each set. The first sets only settle, and are left out. */
    static <K> Function<K, double[]> sets(int settling, int sets, Supplier<Map<K, Double>> set) {
        List<Map<K, Double>> results =
                Stream.generate(set).limit(settling + sets).toList().subList(settling, settling + sets);
        return who -> results.stream()
                .mapToDouble(each -> requireNonNull(each.get(who)))
                .toArray();
    }
}
