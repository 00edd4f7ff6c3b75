package io.github.pqtls.bench.jmh;

import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import io.github.pqtls.bench.run.Run;
import java.util.List;
import java.util.Map;

/** The time and size of the algorithms themselves. */
public final class PrimitiveSuite {
    private PrimitiveSuite() {}

    public static Section run(Run run) {
        Section section = new Section("The algorithms by themselves");
        section.note("This section measures the algorithms without TLS around them, in BouncyCastle's Java code. "
                + "The other engines have native code of their own, whose times differ.");
        section.note("A key exchange has three steps. The client generates a key pair, the server encapsulates a "
                + "secret for it, and the client decapsulates that secret. For ECDHE, encapsulating means "
                + "making a key pair and agreeing on the secret. A signature has two steps, and verifying "
                + "reuses one public key.");
        section.note("JMH, the Java benchmark harness, timed each row in a new JVM, in a few short stretches. Each"
                + " ± comes from the differences between those stretches.");
        Table sizes = section.table("Size in bytes", "Algorithm", "Public key", "Ciphertext or signature", "Together");
        sizes.chart(
                Table.Kind.LOG_BARS, "Bytes, on a log scale", List.of("Algorithm"), List.of(), "Together", Map.of());
        Kem.NAMES.forEach(name -> sizeRow(sizes, name, KemBenchmark.sizes(name)));
        Scheme.NAMES.forEach(name -> sizeRow(sizes, name, SignatureBenchmark.sizes(name)));

        Table times =
                section.table("Time", "Algorithm", "Step", "p50 µs", "±", "p90 µs", "p99 µs", "Alloc. KiB", "Samples");
        Jmh jmh = new Jmh(run, "primitives");
        measure(
                run,
                jmh,
                times,
                "Key exchange",
                KemBenchmark.class,
                List.of("generate", "encapsulate", "decapsulate"),
                run.mode().pick(List.of("ML-KEM-768"), List.of("X25519", "ML-KEM-768"), Kem.NAMES));
        measure(
                run,
                jmh,
                times,
                "Signatures",
                SignatureBenchmark.class,
                List.of("sign", "verify"),
                run.mode().pick(List.of("ML-DSA-65"), List.of("ECDSA-P256", "ML-DSA-65"), Scheme.NAMES));
        return section;
    }

    private static void sizeRow(Table table, String name, List<Integer> bytes) {
        table.row(name, bytes.get(0), bytes.get(1), bytes.get(0) + bytes.get(1));
    }

    private static void measure(
            Run run,
            Jmh jmh,
            Table table,
            String title,
            Class<?> benchmark,
            List<String> steps,
            List<String> algorithms) {
        table.chart(
                Table.Kind.LOG_BARS,
                title + ", on a log scale",
                List.of("Algorithm"),
                List.of("Step"),
                "p50 µs",
                Map.of("Step", steps));
        for (String algorithm : algorithms) {
            run.step(algorithm);
            for (String step : steps) {
                Jmh.Timing t = jmh.measure(benchmark, step, "algorithm", algorithm, true);
                table.row(algorithm, step, t.p50(), t.p90(), t.p99(), t.allocatedKib(), t.samples());
            }
        }
    }
}
