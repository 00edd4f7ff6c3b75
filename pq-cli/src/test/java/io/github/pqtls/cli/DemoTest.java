package io.github.pqtls.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.engine.Engines;
import org.junit.jupiter.api.Test;

class DemoTest {
    @Test
    void showsARoundTripOnTheCrtAndThenARefusal() {
        Run run = Run.of("demo");
        int dials = Engines.of(TlsEngine.JDK).groups().contains(NamedGroup.X25519_MLKEM768) ? 13 : 12;

        assertThat(run.exit()).isZero();
        assertThat(run.out())
                .containsPattern("Client saw: +TLS 1.3, X25519MLKEM768, .* on the CRT engine")
                .containsPattern("Server saw: +TLS 1.3, X25519MLKEM768, .*; 3 requests")
                .contains("PqPolicyException", dials + " connections, 0 requests");
    }

    @Test
    void anUnknownEngineListsTheValidOnes() {
        Run run = Run.of("demo", "--engine", "openssl");

        assertThat(run.exit()).isEqualTo(64);
        assertThat(run.err()).contains("CRT", "BORINGSSL", "BOUNCY_CASTLE");
    }
}
