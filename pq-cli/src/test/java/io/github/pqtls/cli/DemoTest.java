package io.github.pqtls.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DemoTest {
    @Test
    void showsARoundTripOnTheCrtAndThenARefusal() {
        Run run = Run.of("demo");

        assertThat(run.exit()).isZero();
        assertThat(run.out())
                .containsPattern("Client saw: +TLS 1.3, X25519MLKEM768, .* on the CRT engine")
                .containsPattern("Server saw: +TLS 1.3, X25519MLKEM768, .*; 3 requests")
                .contains("PqPolicyException", "12 connections, 0 requests");
    }

    @Test
    void anUnknownEngineListsTheValidOnes() {
        Run run = Run.of("demo", "--engine", "openssl");

        assertThat(run.exit()).isEqualTo(64);
        assertThat(run.err()).contains("CRT", "BORINGSSL", "BOUNCY_CASTLE");
    }
}
