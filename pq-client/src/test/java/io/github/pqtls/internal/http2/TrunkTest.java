package io.github.pqtls.internal.http2;

import static io.github.pqtls.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.http.RequestHead;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.net.IoThreads;
import io.github.pqtls.internal.net.Tcp;
import io.github.pqtls.internal.pool.CloseReason;
import io.github.pqtls.support.FakeClock;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.http.SdkHttpMethod;

/** A connection's health on a fake clock, against a server that is only bytes. */
class TrunkTest {
    private static final int DATA = 0;
    private static final int HEADERS = 1;
    private static final int PING = 6;
    private static final int SETTINGS = 4;
    private static final int GOAWAY = 7;

    private final FakeClock clock = new FakeClock();
    private final IoThreads threads = IoThreads.SHARED.acquire();

    @AutoClose
    final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());

    @AutoClose
    final Tcp link = new Tcp(SocketChannel.open(listener.getLocalSocketAddress()), threads.nextLoop());

    @AutoClose
    final Socket server = listener.accept();

    TrunkTest() throws IOException {}

    @AfterEach
    void release() {
        IoThreads.SHARED.release();
    }

    private Wire open() throws IOException {
        send(SETTINGS, 0, 0);
        Wire lane = Trunk.over(link, false, clock, Runnable::run);
        server.getInputStream().skipNBytes("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".length());
        return lane;
    }

    private void send(int type, int flags, int size) throws IOException {
        server.getOutputStream()
                .write(ByteBuffer.allocate(9 + size)
                        .putInt(size << 8 | type)
                        .put((byte) flags)
                        .array());
    }

    /** Returns that frame's flags. */
    private int skipTo(int type) throws IOException {
        DataInputStream in = new DataInputStream(server.getInputStream());
        while (true) {
            int sizeAndType = in.readInt();
            int flags = in.read();
            in.skipNBytes(4L + (sizeAndType >>> 8));
            if ((sizeAndType & 0xFF) == type) {
                return flags;
            }
        }
    }

    @Test
    void aSilentServerIsPingedAndGivenUpIfItDoesNotAnswer() throws Exception {
        Wire lane = open();
        clock.advance(5_000);
        assertThat(skipTo(PING)).isZero();

        clock.advance(4_999);
        assertThat(lane.isOpen()).isTrue();
        clock.advance(1);

        skipTo(GOAWAY);
        eventually(() -> assertThat(link.isOpen()).isFalse());
    }

    @Test
    void aServerThatAnswersStaysAndItsOwnPingsAreAnswered() throws Exception {
        Wire lane = open();
        for (int i = 0; i < 3; i++) {
            clock.advance(5_000);
            assertThat(skipTo(PING)).isZero();
            send(PING, 1, 8);
            send(PING, 0, 8);
            assertThat(skipTo(PING)).isOne();
        }
        assertThat(lane.isOpen()).isTrue();
    }

    @Test
    void aConnectionOutlivesACancelledLastCallOnlyBriefly() throws Exception {
        Wire lane = open();
        lane.close(CloseReason.REQUEST_ABANDONED);
        assertThat(lane.shared().takesRequests()).isTrue();

        clock.advance(5_000);

        eventually(() -> assertThat(link.isOpen()).isFalse());
    }

    /** On stream 0, DATA breaks the rules. */
    @ParameterizedTest
    @ValueSource(ints = {GOAWAY, DATA})
    void itTakesNoRetryByTheTimeThatItFailsACall(int lastFrame) throws Exception {
        Wire lane = open();
        CompletableFuture<Boolean> takesTheRetry = new CompletableFuture<>();
        Wire.Listener caller = (Wire.Listener) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Wire.Listener.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("onFailure")) {
                        takesTheRetry.complete(lane.shared().takesRequests());
                    }
                    return null;
                });
        RequestHead get = new RequestHead(
                Endpoint.of("https", "localhost", 443), SdkHttpMethod.GET, "/", List.of(), 0, false, false);
        lane.open(get, caller, false).write(new byte[0], true);
        skipTo(HEADERS);

        send(lastFrame, 0, 8);

        assertThat(takesTheRetry.get()).isFalse();
    }

    @Test
    void aServerThatFloodsAndDoesNotReadIsCutOff() throws Exception {
        open();
        byte[] pings = new byte[17 * 1000];
        for (int at = 0; at < pings.length; at += 17) {
            ByteBuffer.wrap(pings).putInt(at, 8 << 8 | PING);
        }

        assertThatThrownBy(() -> {
                    for (int i = 0; i < 10_000; i++) {
                        server.getOutputStream().write(pings);
                    }
                })
                .isInstanceOf(SocketException.class);
    }
}
