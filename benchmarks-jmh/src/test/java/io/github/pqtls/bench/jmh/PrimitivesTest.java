package io.github.pqtls.bench.jmh;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PrimitivesTest {
    @Test
    void everyAlgorithmWorks() {
        // Each throws if its two sides disagree.
        Kem.NAMES.forEach(name -> assertThat(KemBenchmark.sizes(name)).allMatch(size -> size >= 32));
        Scheme.NAMES.forEach(name -> assertThat(SignatureBenchmark.sizes(name)).allMatch(size -> size >= 32));
    }

    @Test
    void sizesAreThoseOfTheStandards() {
        assertThat(KemBenchmark.sizes("ML-KEM-768")).containsExactly(1184, 1088);
        assertThat(SignatureBenchmark.sizes("ML-DSA-65")).containsExactly(1952, 3309);
    }
}
