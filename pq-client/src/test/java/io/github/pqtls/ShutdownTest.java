package io.github.pqtls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.github.pqtls.support.ChildJvm;
import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.testkit.TestEndpoint;
import java.net.URI;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A service drains in a shutdown hook, beside the CRT's own. */
@EnabledIfSystemProperty(named = "tests.full", matches = "true")
class ShutdownTest {
    /** The arguments are the URL, the CA file, the engine, and when the client is built and closed. */
    static final class Drains {
        public static void main(String[] arguments) {
            Supplier<Driver> build = () -> new Driver(
                    Flavor.CRT_SYNC,
                    URI.create(arguments[0]),
                    o -> o.trustedCertificates(Path.of(arguments[1]))
                            .engine(arguments[2].equals("null") ? null : TlsEngine.valueOf(arguments[2])));
            Driver early = build.get();
            if (arguments[3].equals("builtLate")) {
                early.close();
            }
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                try {
                    Thread.sleep(1500);
                    Driver driver = arguments[3].equals("builtLate") ? build.get() : early;
                    driver.kms(2);
                    System.out.println("drained on " + driver.handshakes.get(0).engine());
                    if (arguments[3].equals("closed")) {
                        driver.close();
                    }
                } catch (Exception e) {
                    System.out.println(e);
                }
            }));
        }
    }

    @ParameterizedTest
    @CsvSource({
        ", closed, CRT",
        ", leftOpen, CRT",
        ", builtLate, BORINGSSL",
        "BORINGSSL, leftOpen, BORINGSSL",
        "BOUNCY_CASTLE, closed, BOUNCY_CASTLE"
    })
    void aHookCanStillCallAndTheJvmStillExits(TlsEngine named, String life, TlsEngine serving) throws Exception {
        try (TestEndpoint server = TestEndpoint.start()) {
            String output = new ChildJvm().run(Drains.class, server.uri(), server.caFile(), named, life);

            assertThat(output).contains("drained on " + serving);
            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 2L));
        }
    }
}
