package io.github.pqtls.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class EnginesTest {
    @Test
    void listsEachEngineAndTheAutomaticChoice() {
        Run run = Run.of("engines");

        assertThat(run.exit()).isZero();
        assertThat(run.out())
                .containsPattern("BORINGSSL +yes +yes +X25519MLKEM768")
                .containsPattern("BOUNCY_CASTLE +yes +no +X25519MLKEM768 SecP256r1MLKEM768")
                .containsPattern("JDK +yes +yes +X25519MLKEM768|JDK: the TLS of JDK .* has no ML-KEM")
                .contains("Automatic choice: CRT", "With a tuner:     BORINGSSL");
    }
}
