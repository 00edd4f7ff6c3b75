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

    /** Times are in microseconds. The errors are those between iterations. */
    record Timing(Estimate p50, double p90, double p99, long samples, double allocatedKib, Estimate cpu) {}

    Jmh(Run run, String suite) {
        file = run.folder().resolve("jmh-" + suite + ".json");
        warmUpMillis = run.mode().pick(1, 350, 700);
        iterations = run.mode().pick(2, 3, 5);
        iterationMillis = run.mode().pick(10, 200, 350);
    }

    String method() {
        return "JMH, the Java benchmark harness, timed each row in " + iterations + " stretches of " + iterationMillis
                + " ms, after " + warmUpMillis
                + " ms of warm-up. Each ± comes from the differences between those stretches.";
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
        double[] cpu = result.getAggregatedResult().getIterationResults().stream()
                .mapToDouble(iteration -> requireNonNull(
                                iteration.getSecondaryResults().get(CpuProfiler.LABEL))
                        .getScore())
                .toArray();
        return new Timing(
                Estimate.around(all.getPercentile(50), Estimate.mean(medians).error()),
                all.getPercentile(90),
                all.getPercentile(99),
                all.getN(),
                requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
                                .getScore()
                        / 1024,
                Estimate.mean(cpu));
    }
}
