package io.github.pqtls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.support.Keys;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestCertificate;
import io.github.pqtls.testkit.TestEndpoint;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A client certificate changes while the client runs. */
class RenewalTest {
    private static final TestCa CLIENTS = TestCa.create();

    private final AtomicReference<KeyManager[]> current = new AtomicReference<>();
    private final Map<X509Certificate, LongAdder> requests = new ConcurrentHashMap<>();

    @AutoClose
    final TestEndpoint server = TestEndpoint.builder()
            .certificate(TestCa.create().issue(KeyType.EC_P256, "localhost"))
            .requireClientCertificate(CLIENTS)
            .maxRequestsPerConnection(50)
            .handler(exchange -> {
                requests.computeIfAbsent(
                                exchange.connection().clientCertificate().orElseThrow(), unused -> new LongAdder())
                        .increment();
                exchange.respond(200, Map.of(), new byte[0]);
            })
            .start();

    private X509Certificate renew(KeyType type) {
        TestCertificate next = CLIENTS.issue(type, "client");
        current.set(Keys.ofTheJdk(next));
        return next.certificate();
    }

    private Driver driver(Flavor flavor, TlsEngine engine) {
        return new Driver(
                flavor,
                server,
                o -> o.engine(engine)
                        .sessionResumption(engine == TlsEngine.BOUNCY_CASTLE ? null : true)
                        .tlsKeyManagersProvider(() -> Keys.following(current::get)));
    }

    /** Each call is one attempt, so no retry hides a failure. */
    @ParameterizedTest
    @EnumSource(names = {"BORINGSSL_ASYNC", "BOUNCY_CASTLE_ASYNC", "JDK_ASYNC"})
    @EnabledIfSystemProperty(named = "tests.full", matches = "true")
    void tenThousandCallsSurviveFiveRenewalsAndTheServerSeesEach(Flavor flavor) throws Exception {
        List<X509Certificate> issued = new CopyOnWriteArrayList<>(List.of(renew(KeyType.EC_P256)));
        AtomicInteger calls = new AtomicInteger();
        try (Driver driver = driver(flavor, flavor.engine)) {
            Callable<Void> caller = () -> {
                for (int call = calls.incrementAndGet(); call <= 10_000; call = calls.incrementAndGet()) {
                    if (call % 1700 == 0) {
                        issued.add(renew(call == 3400 ? KeyType.RSA_2048 : KeyType.EC_P256));
                    }
                    assertThat(driver.get("/").head().statusCode()).isEqualTo(200);
                }
                return null;
            };
            Stream.generate(() -> Driver.onThread(caller)).limit(4).toList().forEach(CompletableFuture::join);
        }

        assertThat(issued).hasSize(6);
        assertThat(requests).containsOnlyKeys(issued);
        // Only the connections that were open at a renewal go on with the old certificate.
        assertThat(requests.values()).allMatch(count -> count.sum() > 1000);
        assertThat(server.counts().requestsByGroup()).isEqualTo(Map.of("X25519MLKEM768", 10_000L));
        assertThat(server.counts().resumed() > 0).isEqualTo(flavor.engine != TlsEngine.BOUNCY_CASTLE);
    }

    @Test
    void theDefaultClientFollowsARenewalAndANamedCrtSaysThatItCannot() throws Exception {
        renew(KeyType.EC_P256);
        try (Driver driver = new Driver(
                Flavor.CRT_SYNC,
                server,
                o -> o.engine(null).tlsKeyManagersProvider(() -> Keys.following(current::get)))) {
            X509Certificate renewed = renew(KeyType.EC_P256);
            driver.get("/");

            assertThat(requests).containsOnlyKeys(renewed);
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Driver(
                        Flavor.CRT_SYNC, server, o -> o.tlsKeyManagersProvider(() -> Keys.following(current::get))))
                .withMessageContainingAll("CRT cannot be used", "renewed certificate", "BORINGSSL");
    }

    @Test
    void aManagerThatDeclinesIsObeyedByTheDefaultClient() {
        // The JDK's manager declines, because the server names another CA.
        KeyManager[] keys = Keys.ofTheJdk(TestCa.create().issue(KeyType.EC_P256, "stranger"));
        try (Driver driver =
                new Driver(Flavor.CRT_SYNC, server, o -> o.engine(null).tlsKeyManagersProvider(() -> keys))) {
            assertThatThrownBy(() -> driver.get("/")).hasMessageContaining("none was sent");
            assertThat(server.counts().accepted()).isOne();
        }
    }

    @Test
    void aRenewalBetweenTwoCallsOfTheManagerMixesNoKeys() throws Exception {
        KeyManager[] old = Keys.ofTheJdk(CLIENTS.issue(KeyType.EC_P256, "old"));
        renew(KeyType.EC_P256);
        for (int swapAfter = 0; swapAfter < 5; swapAfter++) {
            AtomicInteger left = new AtomicInteger(Integer.MAX_VALUE);
            try (Driver driver = new Driver(
                    Flavor.BORINGSSL_SYNC,
                    server,
                    o -> o.tlsKeyManagersProvider(
                            () -> Keys.following(() -> left.getAndDecrement() > 0 ? old : current.get())))) {
                left.set(swapAfter);

                assertThat(driver.get("/").head().statusCode()).isEqualTo(200);
            }
        }
    }
}
