package io.github.pqtls.bench.jmh;

import io.github.pqtls.bench.run.Clocks;
import java.util.List;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;

/** The whole process's CPU time for an operation, since much of a call's work is on I/O threads and in native code. */
public final class CpuProfiler implements InternalProfiler {
    static final String LABEL = "cpu.norm";
    private long before;

    @Override
    public String getDescription() {
        return "Process CPU time for an operation";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        before = Clocks.processCpuNanos();
    }

    @Override
    public List<ScalarResult> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        double micros =
                (Clocks.processCpuNanos() - before) / 1e3 / result.getMetadata().getAllOps();
        return List.of(new ScalarResult(LABEL, micros, "us/op", AggregationPolicy.AVG));
    }
}
