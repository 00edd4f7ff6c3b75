package io.github.pqtls.internal.crt;

import io.github.pqtls.internal.concurrent.Scheduler;
import io.github.pqtls.internal.engine.CrtDescriptor;
import io.github.pqtls.internal.net.EventLoop;
import io.github.pqtls.internal.net.Tcp;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * The loopback listeners at which the CRT arrives. A CONNECT with a random, single-use token joins its socket to the
 * one dial that the token was made for. Any other caller is cut off, and chooses no destination in any case.
 */
final class Relay {
    static final String USER = "pqtls";

    private static final String CREDENTIAL_HEADER = "\r\nProxy-Authorization: Basic ";
    private static final long ADMISSION_TIME = TimeUnit.SECONDS.toNanos(5);
    private static final int LARGEST_CONNECT = 1024;
    private static final int BACKLOG = 4096;

    /** Where the CRT should connect, and its password. */
    record Entry(InetSocketAddress address, String token) {}

    private final SecureRandom random = new SecureRandom();
    private final Map<String, Bridge> expected = new ConcurrentHashMap<>();

    /** One for each loop, so that both sockets of a bridge share a thread. */
    private final Map<EventLoop, ServerSocketChannel> listeners = new HashMap<>();

    private boolean closed;

    /** Admits one connection to the bridge, until its handshake ends. */
    Entry expect(Bridge bridge, Scheduler clock) throws IOException {
        InetSocketAddress address = listenOn(bridge.loop(), clock);
        byte[] secret = new byte[16];
        random.nextBytes(secret);
        String token = HexFormat.of().formatHex(secret);
        String credential =
                Base64.getEncoder().encodeToString((USER + ":" + token).getBytes(StandardCharsets.US_ASCII));
        expected.put(credential, bridge);
        var unused = bridge.handshake.whenComplete((wire, failure) -> expected.remove(credential));
        return new Entry(address, token);
    }

    synchronized void close() {
        closed = true;
        listeners.forEach(Relay::stopListening);
    }

    private synchronized InetSocketAddress listenOn(EventLoop loop, Scheduler clock) throws IOException {
        if (closed) {
            throw new IOException("the HTTP client is closed");
        }
        ServerSocketChannel known = listeners.get(loop);
        if (known != null && known.isOpen()) {
            return (InetSocketAddress) known.getLocalAddress();
        }
        ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.INET);
        try {
            listener.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), BACKLOG);
            listener.configureBlocking(false);
            loop.register(listener, SelectionKey.OP_ACCEPT, () -> accept(listener, loop, clock));
        } catch (IOException e) {
            listener.close();
            throw new IOException(
                    "the CRT engine cannot listen on 127.0.0.1 (" + e + "). " + CrtDescriptor.useAnother());
        }
        listeners.put(loop, listener);
        return (InetSocketAddress) listener.getLocalAddress();
    }

    private void accept(ServerSocketChannel listener, EventLoop loop, Scheduler clock) {
        try {
            for (SocketChannel next = listener.accept(); next != null; next = listener.accept()) {
                new Admission(next, loop, clock).run();
            }
        } catch (IOException e) {
            // Out of descriptors, most likely, and it would stay ready for ever. The next dial listens anew.
            stopListening(loop, listener);
        }
    }

    private static void stopListening(EventLoop loop, ServerSocketChannel listener) {
        try {
            listener.close();
        } catch (IOException e) {
            // The descriptor is gone either way.
        }
        loop.wake();
    }

    private final class Admission implements Runnable {
        private final SocketChannel channel;
        private final Tcp socket;
        private final Runnable cancelTimeout;
        private final StringBuilder request = new StringBuilder();

        Admission(SocketChannel channel, EventLoop loop, Scheduler clock) {
            this.channel = channel;
            this.socket = new Tcp(channel, loop);
            this.cancelTimeout = clock.at(clock.now() + ADMISSION_TIME, socket::close);
        }

        @Override
        public void run() {
            try {
                ByteBuffer bytes = socket.read(false);
                if (bytes == null || request.length() + bytes.remaining() > LARGEST_CONNECT) {
                    throw new ProtocolException();
                }
                request.append(StandardCharsets.ISO_8859_1.decode(bytes));
                if (request.indexOf("\r\n\r\n") < 0) {
                    socket.watch(true, this);
                } else {
                    admit();
                }
            } catch (IOException e) {
                cancelTimeout.run();
                socket.close();
            }
        }

        private void admit() throws IOException {
            int header = request.indexOf(CREDENTIAL_HEADER);
            int start = header + CREDENTIAL_HEADER.length();
            int end = header < 0 ? -1 : request.indexOf("\r\n", start);
            Bridge bridge = end < 0 ? null : expected.remove(request.substring(start, end));
            if (bridge == null || !bridge.loop().equals(socket.loop())) {
                throw new ProtocolException();
            }
            cancelTimeout.run();
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
            socket.write(StandardCharsets.US_ASCII.encode("HTTP/1.1 200 OK\r\n\r\n"));
            socket.flush(false);
            bridge.join(socket);
        }
    }
}
