package io.github.pqtls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.github.pqtls.support.ChildJvm;
import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.testkit.TestEndpoint;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("keeps every core busy")
class ColdBurstTest {
    /** With the default timeouts for connecting and no retry, on the engine whose handshakes cost the most. */
    static final class Burst {
        public static void main(String[] arguments) {
            try (Driver driver = new Driver(
                    Flavor.BOUNCY_CASTLE_ASYNC,
                    URI.create(arguments[0]),
                    o -> o.maxConcurrency(2000)
                            .trustedCertificates(Path.of(arguments[1]))
                            .connectionTimeout(null)
                            .tlsNegotiationTimeout(null))) {
                var calls = IntStream.range(0, 2000)
                        .mapToObj(i -> driver.start("/"))
                        .toList();

                assertThat(driver.stats().openingConnections()).isLessThanOrEqualTo(64);
                calls.forEach(CompletableFuture::join);
            }
        }
    }

    @Test
    void twoThousandCallsInAColdJvmAreAllServed() throws Exception {
        try (TestEndpoint server = TestEndpoint.builder()
                .serviceTime(Duration.ofMillis(50))
                .handler(e -> e.respond(200, Map.of(), new byte[0]))
                .start()) {
            new ChildJvm().flags("-XX:TieredStopAtLevel=4").run(Burst.class, server.uri(), server.caFile());

            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 2000L));
        }
    }
}
