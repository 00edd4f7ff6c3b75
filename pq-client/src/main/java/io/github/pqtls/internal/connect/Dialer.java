package io.github.pqtls.internal.connect;

import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.config.Proxy;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.http2.Trunk;
import io.github.pqtls.internal.net.IoThreads;
import io.github.pqtls.internal.net.Link;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.net.Tcp;
import io.github.pqtls.internal.text.Text;
import io.github.pqtls.internal.tls.Trust;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketOption;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import jdk.net.ExtendedSocketOptions;

/** Opens one client's sockets, directly or through a proxy, and closes whichever are left when the client closes. */
public final class Dialer implements AutoCloseable {
    /** Under the 350 s after which an AWS NAT gateway forgets a flow. Linux would wait two hours. */
    private static final int KEEP_ALIVE_SECONDS = 120;

    private final IoThreads threads;
    private final long timeout;
    private final Trust trust;
    private final Set<Tcp> sockets = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    /** The trust is for a proxy that is itself reached over TLS. */
    public Dialer(IoThreads threads, long timeout, Trust trust) {
        this.threads = threads;
        this.timeout = timeout;
        this.trust = trust;
    }

    /**
     * Blocks until there is a link to the route's endpoint.
     *
     * @param giveUp gets the failure instead, on another thread, if a trust manager holds this one past the timeout
     */
    public Link dial(Route route, Consumer<IOException> giveUp) throws ConnectException {
        Tcp socket = null;
        try {
            SocketChannel channel = SocketChannel.open();
            socket = track(new Tcp(channel, threads.nextLoop()));
            connect(channel, route.address());
            Proxy proxy = route.proxy();
            return proxy == null ? socket : tunnel(socket, route, proxy, giveUp);
        } catch (IOException | RuntimeException e) {
            if (socket != null) {
                socket.close();
            }
            throw failure(route, closed ? new IOException("the HTTP client is closed") : e);
        }
    }

    /** Blocks until a server without TLS, and with no proxy before it, has answered in HTTP/2. */
    public Wire dialHttp2(Route route) throws IOException {
        Link link = dial(route, late -> {});
        Deadline deadline = new Deadline(threads, timeout, link.socket(), () -> {});
        try (deadline) {
            return Trunk.over(link, false, threads, threads::offload);
        } catch (IOException e) {
            link.close();
            throw failure(route, deadline.expired() ? new SocketTimeoutException("no answer in HTTP/2") : e);
        }
    }

    public IoThreads threads() {
        return threads;
    }

    public List<Tcp> openSockets() {
        return List.copyOf(sockets);
    }

    public void closeSockets() {
        sockets.forEach(Tcp::close);
    }

    @Override
    public void close() {
        closed = true;
        closeSockets();
    }

    private Tcp track(Tcp socket) {
        sockets.add(socket);
        socket.onClose(() -> sockets.remove(socket));
        if (closed) {
            socket.close();
        }
        return socket;
    }

    private void connect(SocketChannel channel, InetSocketAddress address) throws IOException {
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
        // Found by name, since neither every system nor every runtime image has it.
        for (SocketOption<?> option : channel.supportedOptions()) {
            if (option.name().equals("TCP_KEEPIDLE")) {
                channel.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, KEEP_ALIVE_SECONDS);
            }
        }
        try {
            channel.socket().connect(address, (int)
                    Math.max(1, Math.min(Integer.MAX_VALUE, TimeUnit.NANOSECONDS.toMillis(timeout))));
        } catch (SocketTimeoutException e) {
            throw new SocketTimeoutException("no answer");
        }
    }

    private Link tunnel(Tcp socket, Route route, Proxy proxy, Consumer<IOException> giveUp) throws IOException {

        Deadline deadline = new Deadline(
                threads,
                timeout,
                socket,
                () -> giveUp.accept(failure(
                        route, new SocketTimeoutException("the check of the proxy's certificate did not end"))));
        try (deadline) {
            return ProxyTunnel.open(socket, route.endpoint(), proxy, trust);
        } catch (IOException e) {
            throw deadline.expired() ? new SocketTimeoutException("the proxy did not answer CONNECT") : e;
        } catch (Error e) {
            socket.close();
            throw e;
        }
    }

    private ConnectException failure(Route route, Exception cause) {
        String late = cause instanceof SocketTimeoutException
                ? " within the connectionTimeout of " + Text.duration(timeout)
                : "";
        return Failures.withCause(
                new ConnectException("Cannot connect to " + route + ": " + Text.reason(cause) + late + "."), cause);
    }
}
