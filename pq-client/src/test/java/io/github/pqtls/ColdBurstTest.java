package io.github.pqtls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.testkit.TestEndpoint;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("keeps every core busy")
class ColdBurstTest {
    /** With the default timeouts and no retry, on the engine whose handshakes cost the most. */
    @Test
    void twoThousandColdCallsAreAllServed() {
        try (TestEndpoint server = TestEndpoint.builder()
                        .handler(e -> e.respond(200, Map.of(), new byte[0]))
                        .start();
                Driver driver = new Driver(
                        Flavor.BOUNCY_CASTLE_ASYNC,
                        server,
                        o -> o.maxConcurrency(2000)
                                .connectionTimeout(null)
                                .tlsNegotiationTimeout(null)
                                .connectionAcquisitionTimeout(null))) {
            var calls =
                    IntStream.range(0, 2000).mapToObj(i -> driver.start("/")).toList();

            assertThat(driver.stats().openingConnections()).isLessThanOrEqualTo(64);
            calls.forEach(CompletableFuture::join);
            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 2000L));
        }
    }
}
