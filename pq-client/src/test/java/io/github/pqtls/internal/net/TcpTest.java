package io.github.pqtls.internal.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class TcpTest {
    /** The SDK's timeout interrupts a caller and aborts its call, which may be just as the caller starts to wait. */
    @Test
    void aCloseNeverDeadlocksWithAnInterruptedThreadThatStartsToWait() throws Exception {
        ExecutorService two = Executors.newFixedThreadPool(2);
        try (ServerSocketChannel server =
                ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            for (int round = 0; round < 3000; round++) {
                Tcp socket = new Tcp(SocketChannel.open(server.getLocalAddress()), new EventLoop(Thread::new));
                try (SocketChannel unused = server.accept()) {
                    socket.read(false);
                    AtomicInteger ready = new AtomicInteger();
                    int lag = round % 60;
                    var reader = two.submit(() -> {
                        Thread.currentThread().interrupt();
                        meet(ready, 30);
                        return catchThrowable(() -> socket.read(true));
                    });
                    var closer = two.submit(() -> {
                        meet(ready, lag);
                        socket.close();
                    });

                    assertThat(reader.get(30, TimeUnit.SECONDS)).isInstanceOf(ClosedChannelException.class);
                    closer.get(30, TimeUnit.SECONDS);
                }
            }
        } finally {
            two.shutdownNow();
        }
    }

    @SuppressWarnings("ThreadPriorityCheck")
    private static void meet(AtomicInteger ready, int spins) {
        ready.incrementAndGet();
        while (ready.get() < 2) {
            Thread.yield();
        }
        for (int i = 0; i < spins; i++) {
            Thread.onSpinWait();
        }
    }

    @Test
    void aDownloadGrowsTheBufferAndARestLetsItGo() throws Exception {
        try (ServerSocketChannel listener =
                        ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
                SocketChannel channel = SocketChannel.open(listener.getLocalAddress());
                SocketChannel peer = listener.accept()) {
            Tcp socket = new Tcp(channel, new EventLoop(Thread::new));
            ByteBuffer read = ByteBuffer.allocate(0);
            while (read.capacity() < 64 * 1024) {
                peer.write(ByteBuffer.allocate(32 * 1024));
                read = socket.read(true);
            }

            socket.rest();

            assertThat(socket.read(false).capacity()).isEqualTo(4 * 1024);
        }
    }
}
