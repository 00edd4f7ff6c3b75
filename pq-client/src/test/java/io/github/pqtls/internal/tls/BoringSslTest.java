package io.github.pqtls.internal.tls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.Engines;
import io.github.pqtls.internal.gate.Gate;
import io.github.pqtls.internal.gate.Records;
import io.github.pqtls.internal.net.IoThreads;
import io.github.pqtls.internal.net.Tcp;
import io.github.pqtls.internal.net.TlsLink;
import io.github.pqtls.support.ChildJvm;
import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.testkit.TestEndpoint;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The life of native objects. A mistake there would crash the JVM. */
class BoringSslTest {
    private static final CipherPreference PREFERENCE = CipherPreference.requirePostQuantum();
    private static final Target KMS = new Target("kms.test", 443, List.of(), true, null, null);

    private final Engine library = Engines.of(TlsEngine.BORINGSSL);
    private final ByteBuffer nothing = ByteBuffer.allocate(0);

    private TlsProvider provider() {
        assertThat(library.loadProblem()).isNull();
        return library.provider(setup(Trust.fromJvm()));
    }

    private TlsProvider.Setup setup(Trust trust) {
        return new TlsProvider.Setup(
                PREFERENCE,
                library.offer(PREFERENCE),
                new EngineConfig(Set.of(PREFERENCE), trust, null, true),
                List.of());
    }

    @Test
    void anEngineOutlivesItsProviderAndIsHarmlessOnceFreed() throws Exception {
        TlsProvider provider = provider();
        SSLEngine engine = provider.newEngine(KMS, 1);
        provider.close();
        assertThatThrownBy(() -> provider.newEngine(KMS, 1)).hasMessageContaining("closed");
        ByteBuffer hello = ByteBuffer.allocate(4096);
        assertThat(engine.wrap(nothing, hello).bytesProduced()).isGreaterThan(1184);

        provider.free(engine);
        provider.free(engine);
        provider.close();

        engine.beginHandshake();
        engine.closeOutbound();
        assertThat(engine.wrap(nothing, hello).getStatus()).isEqualTo(Status.CLOSED);
        assertThat(engine.unwrap(hello.flip(), ByteBuffer.allocate(4096)).getStatus())
                .isEqualTo(Status.CLOSED);
        assertThat(engine.getHandshakeStatus()).isEqualTo(HandshakeStatus.NOT_HANDSHAKING);
    }

    @Test
    void aTargetThatIsTooSmallLosesNothing() throws Exception {
        try (TlsProvider provider = provider()) {
            SSLEngine engine = provider.newEngine(KMS, 1);
            assertThat(engine.wrap(nothing, ByteBuffer.allocate(100)).getStatus())
                    .isEqualTo(Status.BUFFER_OVERFLOW);

            ByteBuffer hello = ByteBuffer.allocateDirect(4096);
            assertThat(engine.wrap(nothing, hello).getHandshakeStatus()).isEqualTo(HandshakeStatus.NEED_UNWRAP);
            assertThat(Records.nextSize(hello.flip())).isEqualTo(hello.remaining());
            provider.free(engine);
        }
    }

    @Test
    void aTicketIsUsedForFiveMinutes() throws Exception {
        AtomicLong now = new AtomicLong();
        BoringSslLibrary.load();
        try (TestEndpoint server = TestEndpoint.builder()
                .handler(e -> e.respond(200, Map.of(), new byte[1]))
                .start()) {
            Trust trust = Trust.fromFile(server.caFile(), null);
            try (BoringSsl provider = new BoringSsl(setup(trust), now::get)) {
                Sessions sessions = new Sessions(trust);
                List<Long> resumed = new ArrayList<>();
                for (long pause : new long[] {0, BoringSslTickets.LIFE, BoringSslTickets.LIFE + 1}) {
                    now.addAndGet(pause);
                    TlsLink link = connect(provider, sessions, server.port());
                    link.write(UTF_8.encode("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"));
                    link.socket().flush(true);
                    assertThat(link.read(true)).isNotNull();
                    link.close();
                    resumed.add(server.counts().resumed());
                }
                assertThat(resumed).containsExactly(0L, 1L, 1L);
            }
        }
    }

    private static TlsLink connect(TlsProvider provider, Sessions sessions, int port) throws Exception {
        Target target = new Target("localhost", port, List.of(), true, null, null);
        GatedEngine engine = new GatedEngine(provider, sessions.lineTo(target), target, new Gate(PREFERENCE));
        SocketChannel channel = SocketChannel.open(new InetSocketAddress("localhost", port));
        TlsLink link = new TlsLink(new Tcp(channel, IoThreads.SHARED.acquire().nextLoop()), engine, () -> {
            engine.releaser().run();
            IoThreads.SHARED.release();
        });
        while (!link.advanceHandshake()) {
            link.awaitHandshakeBytes();
        }
        return link;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @EnabledOnOs(OS.LINUX)
    void theClientAndTheTestkitShareOneCopyOfTheNativeCode(boolean clientFirst) throws Exception {
        assertThat(new ChildJvm().run(Both.class, clientFirst)).contains("copies=1");
    }

    public static class Both {
        public static void main(String[] arguments) throws Exception {
            if (Boolean.parseBoolean(arguments[0])) {
                BoringSslLibrary.load();
            }
            try (TestEndpoint server = TestEndpoint.start();
                    Driver driver = new Driver(Flavor.BORINGSSL_SYNC, server)) {
                driver.kms(1);
            }
            System.out.println("copies="
                    + Files.readAllLines(Path.of("/proc/self/maps")).stream()
                            .filter(line -> line.contains("tcnative"))
                            .map(line -> line.substring(line.indexOf('/')))
                            .distinct()
                            .count());
        }
    }
}
