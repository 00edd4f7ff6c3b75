package io.github.pqtls.bench.jmh;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.bench.report.Estimate;
import io.github.pqtls.bench.run.Run;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.format.ResultFormatFactory;
import org.openjdk.jmh.results.format.ResultFormatType;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs a suite's benchmarks one by one, and keeps their results in JMH's own JSON. */
final class Jmh {
    private final Path file;
    private final int warmUpMillis;
    private final int iterations;
    private final int iterationMillis;
    private final List<RunResult> results = new ArrayList<>();

    /** Times are in microseconds. The error is that of the iterations' medians. */
    record Timing(double p50, double error, double p90, double p99, long samples, double allocatedKib, double cpu) {}

    Jmh(Run run, String suite) {
        file = run.folder().resolve("jmh-" + suite + ".json");
        warmUpMillis = run.mode().pick(1, 350, 700);
        iterations = run.mode().pick(2, 3, 5);
        iterationMillis = run.mode().pick(10, 200, 350);
    }

    String method() {
        return "JMH samples each row for " + iterations + " iterations of " + iterationMillis + " ms, after "
                + warmUpMillis + " ms of its own warm-up. The ± is that of the iterations' medians.";
    }

    Timing measure(Class<?> benchmark, String method, String parameter, String value, boolean fork) {
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(benchmark.getName() + "\\." + method + "$")
                .param(parameter, value)
                .forks(fork ? 1 : 0)
                .mode(Mode.SampleTime)
                .timeUnit(TimeUnit.MICROSECONDS)
                .warmupIterations(1)
                // A fork starts cold.
                .warmupTime(TimeValue.milliseconds(fork ? 2L * warmUpMillis : warmUpMillis))
                .measurementIterations(iterations)
                .measurementTime(TimeValue.milliseconds(fork ? iterationMillis / 2 : iterationMillis))
                .addProfiler(CpuProfiler.class)
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
        RunResult result;
        try {
            result = new Runner(options.build()).runSingle();
        } catch (RunnerException e) {
            throw new IllegalStateException("JMH could not measure " + value + ": " + e.getMessage(), e);
        }
        results.add(result);
        ResultFormatFactory.getInstance(ResultFormatType.JSON, file.toString()).writeOut(results);
        return timing(result);
    }

    private static Timing timing(RunResult result) {
        var all = result.getPrimaryResult().getStatistics();
        double[] medians = result.getAggregatedResult().getIterationResults().stream()
                .mapToDouble(iteration ->
                        iteration.getPrimaryResult().getStatistics().getPercentile(50))
                .toArray();
        return new Timing(
                all.getPercentile(50),
                Estimate.mean(medians).error(),
                all.getPercentile(90),
                all.getPercentile(99),
                all.getN(),
                secondary(result, "gc.alloc.rate.norm") / 1024,
                secondary(result, CpuProfiler.LABEL));
    }

    private static double secondary(RunResult result, String label) {
        return requireNonNull(result.getSecondaryResults().get(label), label).getScore();
    }
}
