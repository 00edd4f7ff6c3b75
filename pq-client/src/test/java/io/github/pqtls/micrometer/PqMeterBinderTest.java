package io.github.pqtls.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.internal.evidence.Sighting;
import io.github.pqtls.internal.evidence.Snapshot;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PqMeterBinderTest {
    @ParameterizedTest
    @CsvSource({
        "POST_QUANTUM, X25519MLKEM768, post-quantum, X25519MLKEM768",
        "POST_QUANTUM, MLKEM768, post-quantum, other",
        "CLASSICAL, x448, classical, other"
    })
    void eachConnectionThatTheAgentSawIsInOneSeries(Sighting.Kind kind, String group, String protection, String tag) {
        Sighting seen = new Sighting(kind, "db.test:5432", "", "TLS 1.3", group, "", Sighting.Cause.NONE, "", true);
        var entry = new Snapshot.SightingEntry(seen, 3, Instant.EPOCH, Instant.EPOCH);
        var agent = new Snapshot.AgentPart(null, List.of(entry), List.of());
        SimpleMeterRegistry registry = new SimpleMeterRegistry();

        new PqMeterBinder(() -> new Snapshot(Instant.EPOCH, Instant.EPOCH, true, List.of(), List.of(), agent))
                .bindTo(registry);

        for (String meter : List.of("pqtls.requests", "pqtls.handshakes")) {
            assertThat(registry.get(meter).functionCounters())
                    .filteredOn(counter -> counter.count() > 0)
                    .map(counter -> counter.getId().getTag("protection") + " "
                            + counter.getId().getTag("group") + " " + counter.count())
                    .containsExactly(protection + " " + tag + " 3.0");
        }
    }
}
