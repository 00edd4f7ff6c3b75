package io.github.pqtls;

import static io.github.pqtls.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.support.TestProxy;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestCertificate;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.NullSource;

/** An endpoint whose nodes are not all upgraded. */
class FleetTest {
    private static final TestCa CA = TestCa.create();
    private static final TestCertificate CERTIFICATE = CA.issue(KeyType.EC_P256, "localhost", "two.test", "eight.test");

    private final List<TestEndpoint> nodes = new ArrayList<>();

    @AfterEach
    void stop() {
        nodes.forEach(TestEndpoint::close);
    }

    private TestEndpoint node(String address, String group) throws IOException {
        TestEndpoint node = TestEndpoint.builder()
                .certificate(CERTIFICATE)
                .groups(group)
                .bindAddress(InetAddress.getByName(address))
                .port(
                        nodes.isEmpty() || address.equals("127.0.0.1")
                                ? 0
                                : nodes.get(0).port())
                .handler(e -> e.respond(
                        200, Map.of("Connection", e.target().equals("/last") ? "close" : "keep-alive"), new byte[0]))
                .start();
        nodes.add(node);
        return node;
    }

    private Driver client(TlsEngine engine, String host, int port) {
        return new Driver(
                Flavor.CRT_ASYNC,
                URI.create("https://" + host + ":" + port),
                o -> o.engine(engine).trustedCertificates(nodes.get(0).caFile()));
    }

    private long dials() {
        return nodes.stream().mapToLong(node -> node.counts().accepted()).sum();
    }

    @ParameterizedTest
    @EnumSource
    void theFirstCallFindsTheOneUpgradedAddressOfEight(TlsEngine engine) throws Exception {
        for (int i = 1; i <= 8; i++) {
            node("127.0.1." + i, i == 8 ? "X25519MLKEM768" : "secp256r1");
        }
        try (Driver driver = client(engine, "eight.test", nodes.get(0).port())) {
            driver.get("/last");
            driver.get("/");

            assertThat(nodes.get(7).counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 2L));
            assertThat(dials()).as("the classical ones are then avoided").isEqualTo(9);
        }
    }

    @ParameterizedTest
    @EnumSource
    void coldCallsAreServedWhenABalancerPicksAClassicalNodeHalfTheTime(TlsEngine engine) throws Exception {
        TestEndpoint hybrid = node("127.0.0.1", "X25519MLKEM768");
        TestEndpoint classical = node("127.0.0.1", "secp256r1");
        Random random = new Random(2);
        try (TestProxy balancer = TestProxy.balancing(() -> (random.nextBoolean() ? hybrid : classical).port())) {
            for (int i = 0; i < 25; i++) {
                try (Driver cold = client(engine, "localhost", balancer.port())) {
                    cold.get("/");
                }
            }
            assertThat(hybrid.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 25L));
            assertThat(classical.counts().accepted()).isGreaterThan(15);
        }
    }

    @ParameterizedTest
    @EnumSource
    void anEndpointThatHasServedIsTriedHarderUntilItProvesClassical(TlsEngine engine) throws Exception {
        TestEndpoint hybrid = node("127.0.0.1", "X25519MLKEM768");
        TestEndpoint classical = node("127.0.0.1", "secp256r1");
        AtomicInteger dial = new AtomicInteger();
        try (TestProxy balancer = TestProxy.balancing(
                        () -> (Set.of(0, 30).contains(dial.getAndIncrement()) ? hybrid : classical).port());
                Driver driver = client(engine, "localhost", balancer.port())) {
            driver.get("/last");
            driver.get("/last");
            assertThat(hybrid.counts().requests()).isEqualTo(2);

            for (int i = 0; i < 2; i++) {
                assertThatThrownBy(() -> driver.get("/")).isInstanceOf(PqPolicyException.class);
            }
            assertThat(dial).hasValue(31 + 64 + 1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aClassicalEndpointIsRefusedAfterTenDialsAndThenGetsOneForEachCall(TlsEngine engine) throws Exception {
        node("127.0.0.2", "secp256r1");
        node("127.0.0.3", "secp256r1");
        try (Driver driver = client(engine, "two.test", nodes.get(0).port())) {
            assertThatThrownBy(() -> driver.get("/"))
                    .isInstanceOf(PqPolicyException.class)
                    .hasMessageContaining("10 dials to 127.0.0.2, 127.0.0.3");

            var calls = IntStream.range(0, 40).mapToObj(i -> driver.start("/")).toList();

            calls.forEach(call -> assertThatThrownBy(call::join).hasCauseInstanceOf(PqPolicyException.class));
            assertThat(dials()).isEqualTo(10 + 40);
        }
    }

    @ParameterizedTest
    @EnumSource
    @NullSource
    void aDeadAddressBesideAClassicalOneLeavesAnErrorThatTheSdkRetries(TlsEngine engine) throws Exception {
        TestEndpoint classical = node("127.0.0.3", "secp256r1");
        try (Driver driver = client(engine, "two.test", classical.port())) {
            for (int i = 0; i < 3; i++) {
                assertThatThrownBy(() -> driver.get("/"))
                        .isInstanceOf(IOException.class)
                        .hasMessageContainingAll(
                                "Cannot connect", "127.0.0.2", "the preference refused", "to 127.0.0.3");
            }
            TestEndpoint recovered = node("127.0.0.2", "X25519MLKEM768");

            driver.get("/");

            assertThat(recovered.counts().requests()).isEqualTo(1);
            assertThat(classical.counts().requests()).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aCallThatIsRefusedANewConnectionGetsTheBusyOne(TlsEngine engine) throws Exception {
        CountDownLatch refused = new CountDownLatch(1);
        TestEndpoint classical = node("127.0.0.1", "secp256r1");
        AtomicInteger dial = new AtomicInteger();
        try (TestEndpoint hybrid = TestEndpoint.builder()
                        .certificate(CERTIFICATE)
                        .handler(e -> {
                            refused.await();
                            e.respond(200, Map.of(), new byte[0]);
                        })
                        .start();
                TestProxy balancer =
                        TestProxy.balancing(() -> (dial.getAndIncrement() == 0 ? hybrid : classical).port());
                Driver driver = client(engine, "localhost", balancer.port())) {
            var slow = driver.start("/");
            eventually(() -> assertThat(hybrid.counts().requests()).isEqualTo(1));
            var waiting = driver.start("/");
            eventually(() -> assertThat(driver.stats().refusedHandshakes()).isGreaterThan(64));

            refused.countDown();

            CompletableFuture.allOf(slow, waiting).join();
            assertThat(hybrid.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 2L));
        }
    }
}
