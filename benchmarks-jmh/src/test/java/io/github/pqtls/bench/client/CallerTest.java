package io.github.pqtls.bench.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.PqEvidence;
import io.github.pqtls.bench.server.Address;
import io.github.pqtls.testkit.TestEndpoint;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CallerTest {
    @Test
    void aStockClientDoesNotPayForOurGuardAndOursDoes() {
        try (TestEndpoint server = TestEndpoint.start()) {
            Address address = new Address(server.uri(), server.caFile(), server.createKey());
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

    private static Stream<String> servicesAt(TestEndpoint server) {
        return PqEvidence.snapshot().endpoints().stream()
                .filter(seen -> seen.endpoint().equals(server.uri().toString()))
                .flatMap(seen -> seen.services().stream());
    }
}
