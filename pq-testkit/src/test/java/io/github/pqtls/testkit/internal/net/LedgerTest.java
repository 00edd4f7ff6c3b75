package io.github.pqtls.testkit.internal.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.testkit.ServerConnection;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LedgerTest {
    @Test
    void keepsTheNewestRecordsAndCountsThemAll() {
        Ledger ledger = new Ledger();
        for (int i = 0; i < 10_005; i++) {
            ledger.request(ledger.handshake(
                    new Negotiated(
                            "TLSv1.3",
                            "x25519",
                            "TLS_AES_128_GCM_SHA256",
                            false,
                            i % 5 == 0,
                            false,
                            List.of(),
                            Optional.of("host" + i),
                            Optional.empty()),
                    true));
        }
        List<ServerConnection> kept = ledger.connections();
        assertThat(kept).hasSize(10_000);
        assertThat(kept.get(0).serverName()).contains("host5");
        assertThat(kept.get(9_999).serverName()).contains("host10004");
        assertThat(ledger.counts().used()).isEqualTo(10_005);
        assertThat(ledger.counts().resumed()).isEqualTo(2_001);
    }
}
