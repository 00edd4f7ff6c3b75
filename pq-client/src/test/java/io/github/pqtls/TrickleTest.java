package io.github.pqtls;

import static io.github.pqtls.OddResponseTest.WHOLE;
import static io.github.pqtls.OddResponseTest.serving;
import static io.github.pqtls.OddResponseTest.write;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.support.ThisJdk;
import io.github.pqtls.testkit.TestEndpoint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Alone, since the server falls silent whenever another test pauses this JVM. The flavors overlap, to keep that short. */
@Isolated
class TrickleTest {
    @Test
    void everyByteRestartsTheReadTimeout() throws Exception {
        List<Driver> drivers = new ArrayList<>();
        try (TestEndpoint server = serving(e -> {
            boolean interim = e.target().equals("/interim");
            write(e, interim ? "" : "HTTP/1.1 200 OK\r\nX-Slow: ");
            for (int i = 0; i < 25; i++) {
                Thread.sleep(100);
                write(e, interim ? "HTTP/1.1 102 Processing\r\n\r\n" : "z");
            }
            write(e, interim ? WHOLE : "\r\nContent-Length: 2\r\n\r\nok");
        })) {
            for (Flavor flavor : Flavor.values()) {
                if (flavor.engine != TlsEngine.JDK || ThisJdk.HAS_HYBRID) {
                    Driver driver = new Driver(flavor, server, o -> o.readTimeout(Duration.ofMillis(1500)));
                    drivers.add(driver);
                    driver.client.warmUp(server.uri(), 2).join();
                }
            }
            List<CompletableFuture<Driver.Reply>> calls = new ArrayList<>();
            for (Driver driver : drivers) {
                calls.add(driver.start("/interim"));
                calls.add(driver.start("/headers"));
            }

            assertThat(calls).extracting(call -> call.join().text()).containsOnly("ok");
        } finally {
            drivers.forEach(Driver::close);
        }
    }
}
