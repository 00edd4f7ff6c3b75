package io.github.pqtls.internal.restore;

import static io.github.pqtls.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.Handshake;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.support.ChildJvm;
import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.testkit.ServerConnection;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** No JVM with CRaC is at hand, so the hooks are called directly. They act on a whole process, hence the child JVMs. */
class RestoresTest {
    private static Driver client(String[] arguments, Consumer<Handshake> listener) {
        TlsEngine engine = TlsEngine.valueOf(arguments[2]);
        return new Driver(
                Flavor.sync(engine),
                URI.create(arguments[0]),
                o -> o.trustedCertificates(Path.of(arguments[1]))
                        .sessionResumption(engine == TlsEngine.BORINGSSL)
                        .handshakeListener(listener));
    }

    private static long sockets() throws IOException {
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            return descriptors.filter(RestoresTest::isSocket).count();
        }
    }

    private static boolean isSocket(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString().startsWith("socket:");
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }

    static final class Checkpoint {
        public static void main(String[] arguments) throws Exception {
            // The JDK keeps one socket of its own from the first use on.
            SocketChannel.open().close();
            long before = sockets();
            Set<Thread> handshakers = ConcurrentHashMap.newKeySet();
            try (Driver driver = client(arguments, handshake -> handshakers.add(Thread.currentThread()))) {
                driver.get("/");
                driver.client.warmUp(URI.create(arguments[0]), 3).join();
                var inFlight = driver.start("/stall");
                eventually(() -> assertThat(driver.stats().leasedConnections()).isEqualTo(1));
                Set<Thread> cloned = Set.copyOf(handshakers);
                handshakers.clear();

                CracHooks.INSTANCE.beforeCheckpoint(null);

                assertThat(sockets()).isEqualTo(before);
                assertThatThrownBy(inFlight::join).hasMessageContaining("snapshot");

                CracHooks.INSTANCE.afterRestore(null);

                eventually(() -> assertThat(driver.stats().idleConnections()).isEqualTo(3));
                driver.get("/");
                assertThat(handshakers).isNotEmpty().doesNotContainAnyElementsOf(cloned);
            }
        }
    }

    static final class Freeze {
        public static void main(String[] arguments) throws Exception {
            List<Thread> handshakers = new CopyOnWriteArrayList<>();
            try (Driver driver = client(arguments, handshake -> handshakers.add(Thread.currentThread()))) {
                driver.get("/");
                Restores.wallClock = () -> System.currentTimeMillis() + 5_000;
                driver.get("/last");
                driver.get("/");
                Restores.wallClock = () -> System.currentTimeMillis() + 600_000;
                driver.get("/");
                assertThat(handshakers).hasSize(3).doesNotHaveDuplicates();
            }
        }
    }

    private static TestEndpoint server() {
        return TestEndpoint.builder()
                .handler(e -> {
                    if (e.target().equals("/stall")) {
                        e.awaitDisconnect();
                    } else {
                        e.respond(
                                200,
                                e.target().equals("/last") ? Map.of("Connection", "close") : Map.of(),
                                new byte[0]);
                    }
                })
                .start();
    }

    @ParameterizedTest
    @EnumSource
    @EnabledOnOs(OS.LINUX)
    void aCheckpointLeavesNoSocketAndARestoreWarmsUpAgainOnNewThreads(TlsEngine engine) throws Exception {
        try (TestEndpoint server = server()) {
            new ChildJvm().run(Checkpoint.class, server.uri(), server.caFile(), engine);

            assertThat(server.counts().handshakes()).isEqualTo(6);
            assertThat(server.connections().get(3).resumed())
                    .as("the tickets are forgotten")
                    .isFalse();
            assertThat(server.counts().requestsByGroup()).containsOnlyKeys("X25519MLKEM768");
        }
    }

    @ParameterizedTest
    @EnumSource
    void withoutCracALongFreezeIsSeenOnTheWallClockAndAShortOneCostsNothing(TlsEngine engine) throws Exception {
        try (TestEndpoint server = server()) {
            new ChildJvm().without("crac-").run(Freeze.class, server.uri(), server.caFile(), engine);

            assertThat(server.connections())
                    .extracting(ServerConnection::requests)
                    .containsExactly(2L, 1L, 1L);
            assertThat(server.connections())
                    .extracting(ServerConnection::resumed)
                    .containsExactly(false, engine == TlsEngine.BORINGSSL, false);
        }
    }
}
