package io.github.pqtls.internal.crt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.connect.Dialer;
import io.github.pqtls.internal.gate.Gate;
import io.github.pqtls.internal.net.IoThreads;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.tls.Trust;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Base64;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Another process on the machine gets nothing from the relay. */
class RelayTest {
    private final IoThreads threads = IoThreads.SHARED.acquire();
    private final Dialer dialer = new Dialer(threads, TimeUnit.SECONDS.toNanos(30), Trust.fromJvm());
    private final Relay relay = new Relay();

    @AfterEach
    void close() {
        relay.close();
        dialer.close();
        IoThreads.SHARED.release();
    }

    private Bridge dial(ServerSocket server) throws IOException {
        Route route = new Route(Endpoint.of("https", "localhost", server.getLocalPort()), null, (InetSocketAddress)
                server.getLocalSocketAddress());
        return new Bridge(dialer.dial(route, stuck -> {}), new Gate(CipherPreference.requirePostQuantum()), threads);
    }

    /** Returns the relay's answer, and if it is a yes sends the text. */
    private static String knock(Relay.Entry entry, String token, String text) throws IOException {
        try (Socket socket =
                new Socket(entry.address().getAddress(), entry.address().getPort())) {
            String credential = Base64.getEncoder().encodeToString((Relay.USER + ":" + token).getBytes(UTF_8));
            String header = token == null ? "" : "Proxy-Authorization: Basic " + credential + "\r\n";
            socket.getOutputStream().write(("CONNECT other.test:1 HTTP/1.1\r\n" + header + "\r\n").getBytes(UTF_8));
            String answer = new String(socket.getInputStream().readNBytes(19), UTF_8).strip();
            if (!answer.isEmpty()) {
                socket.getOutputStream().write(text.getBytes(UTF_8));
            }
            return answer;
        }
    }

    @Test
    void aTokenAdmitsOneConnectionToItsOwnDialOnly() throws Exception {
        try (ServerSocket first = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                ServerSocket second = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Relay.Entry one = relay.expect(dial(first), threads);
            Relay.Entry two = relay.expect(dial(second), threads);
            Bridge abandoned = dial(first);
            Relay.Entry expired = relay.expect(abandoned, threads);
            abandoned.close();

            assertThat(one.address().getAddress().isLoopbackAddress()).isTrue();
            assertThat(knock(one, null, "stranger")).isEmpty();
            assertThat(knock(one, "0".repeat(32), "stranger")).isEmpty();
            assertThat(knock(expired, expired.token(), "late")).isEmpty();
            assertThat(knock(two, two.token(), "two")).isEqualTo("HTTP/1.1 200 OK");
            assertThat(knock(one, one.token(), "one")).isEqualTo("HTTP/1.1 200 OK");
            assertThat(knock(one, one.token(), "again")).isEmpty();

            try (Socket toFirst = first.accept();
                    Socket toSecond = second.accept()) {
                assertThat(toFirst.getInputStream()).hasContent("one");
                assertThat(toSecond.getInputStream()).hasContent("two");
            }
        }
    }
}
