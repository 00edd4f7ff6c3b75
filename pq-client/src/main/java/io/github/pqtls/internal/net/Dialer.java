package io.github.pqtls.internal.net;

import io.github.pqtls.internal.Failures;
import io.github.pqtls.internal.Text;
import io.github.pqtls.internal.config.Proxy;
import io.github.pqtls.internal.config.Trust;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.ConnectTimeoutException;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.ConnectException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import jdk.net.ExtendedSocketOptions;

/** Opens one client's sockets, directly or through a proxy, and closes whichever are left when the client closes. */
public final class Dialer implements AutoCloseable {
    /** Under the 350 s after which an AWS NAT gateway forgets a flow. Linux would wait two hours. */
    private static final int KEEP_ALIVE_SECONDS = 120;

    private static final boolean CAN_TIME_KEEP_ALIVE =
            ModuleLayer.boot().findModule("jdk.net").isPresent();

    private final IoThreads threads;
    private final long timeout;
    private final Trust trust;
    private final Set<Channel> channels = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    /** The trust is for a proxy that is itself reached over TLS. */
    public Dialer(IoThreads threads, long timeout, Trust trust) {
        this.threads = threads;
        this.timeout = timeout;
        this.trust = trust;
    }

    /**
     * Passes a connected channel to the next step, on its event loop and before anything is read from it.
     * A failure to connect is a {@link ConnectException}, so that the caller can try another address.
     */
    public <T> CompletableFuture<T> dial(Route route, NextStep<T> next) {
        CompletableFuture<T> result = new CompletableFuture<>();
        ChannelFuture registered = bootstrap().register();
        registered.addListener(ignored -> {
            Channel channel = registered.channel();
            if (!registered.isSuccess() || !track(channel)) {
                result.completeExceptionally(
                        failure(route, registered.isSuccess() ? closedFailure() : registered.cause()));
                return;
            }
            channel.connect(route.address()).addListener(connected -> {
                if (connected.isSuccess()) {
                    proceed(channel, route, next, result);
                } else {
                    Channels.close(channel);
                    result.completeExceptionally(failure(route, connected.cause()));
                }
            });
        });
        return result;
    }

    /** What to do with a connected channel: it must complete the future. If that fails, the channel is closed. */
    public interface NextStep<T> {
        void start(Channel channel, CompletableFuture<T> result);
    }

    @Override
    public void close() {
        closed = true;
        channels.forEach(Channels::close);
    }

    private <T> void proceed(Channel channel, Route route, NextStep<T> next, CompletableFuture<T> result) {
        var unused = result.whenComplete((value, failure) -> {
            if (failure != null) {
                Channels.close(channel);
            }
        });
        Runnable step = () -> {
            try {
                next.start(channel, result);
            } catch (RuntimeException | LinkageError e) {
                result.completeExceptionally(e);
            }
        };
        Proxy proxy = route.proxy();
        if (proxy == null) {
            step.run();
        } else {
            ProxyTunnel.open(
                    channel,
                    route.endpoint(),
                    proxy,
                    trust,
                    timeout,
                    step,
                    problem -> result.completeExceptionally(failure(route, problem)));
        }
    }

    private boolean track(Channel channel) {
        channels.add(channel);
        channel.closeFuture().addListener(ignored -> channels.remove(channel));
        if (closed) {
            Channels.close(channel);
            return false;
        }
        if (CAN_TIME_KEEP_ALIVE) {
            // Returns false, and does nothing, on a system without the option.
            channel.config().setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE), KEEP_ALIVE_SECONDS);
        }
        return true;
    }

    private Bootstrap bootstrap() {
        long millis = Math.max(1, Math.min(Integer.MAX_VALUE, TimeUnit.NANOSECONDS.toMillis(timeout)));
        return new Bootstrap()
                .group(threads.nextLoop())
                .channel(NioSocketChannel.class)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int) millis)
                // A server may reject an upload and hang up. Its answer must still be read after a write has failed.
                .option(ChannelOption.AUTO_CLOSE, false)
                .option(ChannelOption.TCP_NODELAY, true)
                .option(ChannelOption.SO_KEEPALIVE, true)
                .handler(new ChannelInboundHandlerAdapter());
    }

    private static ConnectException closedFailure() {
        return new ConnectException("the HTTP client is closed");
    }

    private ConnectException failure(Route route, Throwable cause) {
        String reason = cause instanceof ConnectTimeoutException
                ? "no answer within the connectionTimeout of " + Text.duration(timeout)
                : Text.reason(cause);
        return Failures.withCause(new ConnectException("Cannot connect to " + route + ": " + reason + "."), cause);
    }
}
