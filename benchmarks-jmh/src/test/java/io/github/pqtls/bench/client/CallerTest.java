package io.github.pqtls.bench.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.PqEvidence;
import io.github.pqtls.bench.server.Address;
import io.github.pqtls.testkit.TestEndpoint;
import java.net.URI;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CallerTest {
    @Test
    void aStockClientDoesNotPayForOurGuardAndOursDoes() {
        try (TestEndpoint server = TestEndpoint.start()) {
            Address address = new Address(uriOf(server), server.caFile(), server.createKey());
            try (Caller stock =
                            new Caller(Contender.classical(Client.APACHE5, Api.SYNC), address, new ClientSettings());
                    Caller ours =
                            new Caller(Contender.hybrid(Client.PQ_BORINGSSL, Api.SYNC), address, new ClientSettings());
                    Caller bare = ours.withoutGuard()) {
                stock.call(false);
                bare.call(false);
                assertThat(PqEvidence.snapshot().uncovered()).isEmpty();
                assertThat(servicesAt(server)).isEmpty();

                ours.call(false);
                assertThat(servicesAt(server)).containsExactly("Kms");
            }
        }
    }

    /** The evidence is the whole JVM's, and another test may have had this port under the name localhost. */
    private static URI uriOf(TestEndpoint server) {
        return URI.create("https://127.0.0.1:" + server.port());
    }

    private static Stream<String> servicesAt(TestEndpoint server) {
        return PqEvidence.snapshot().endpoints().stream()
                .filter(seen -> seen.endpoint().equals(uriOf(server).toString()))
                .flatMap(seen -> seen.services().stream());
    }
}
