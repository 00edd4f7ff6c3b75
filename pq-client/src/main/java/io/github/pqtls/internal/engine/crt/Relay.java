package io.github.pqtls.internal.engine.crt;

import io.github.pqtls.internal.net.Channels;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The loopback listeners at which the CRT arrives. A CONNECT with a random, single-use token joins its socket to the
 * one dial that the token was made for. Any other caller is cut off, and chooses no destination in any case.
 */
final class Relay {
    static final String USER = "pqtls";

    private static final long ADMISSION_TIME = TimeUnit.SECONDS.toNanos(5);
    private static final int LARGEST_CONNECT = 1024;

    /** Where the CRT should connect, and its password. */
    record Entry(InetSocketAddress address, String token) {}

    private final SecureRandom random = new SecureRandom();
    private final Map<String, Bridge> expected = new ConcurrentHashMap<>();
    /** One for each loop, so that both sockets of a bridge share a thread. */
    private final Map<EventLoop, ChannelFuture> listeners = new HashMap<>();

    private boolean closed;

    /** Admits one connection to the bridge, until the handshake ends. */
    CompletableFuture<Entry> expect(Bridge bridge, CompletableFuture<?> handshake) {
        ChannelFuture listener = listenerOn(bridge.server().eventLoop());
        if (listener == null) {
            return CompletableFuture.failedFuture(new IOException("the HTTP client is closed"));
        }
        byte[] secret = new byte[16];
        random.nextBytes(secret);
        String token = HexFormat.of().formatHex(secret);
        String credential =
                "Basic " + Base64.getEncoder().encodeToString((USER + ":" + token).getBytes(StandardCharsets.US_ASCII));
        expected.put(credential, bridge);
        var unused = handshake.whenComplete((wire, failure) -> expected.remove(credential));
        CompletableFuture<Entry> entry = new CompletableFuture<>();
        listener.addListener(bound -> {
            if (listener.channel().localAddress() instanceof InetSocketAddress address && bound.isSuccess()) {
                entry.complete(new Entry(address, token));
            } else {
                entry.completeExceptionally(new IOException(
                        "the CRT engine cannot listen on 127.0.0.1 (" + bound.cause() + "). Use TlsEngine.BORINGSSL"));
            }
        });
        return entry;
    }

    synchronized void close() {
        closed = true;
        listeners.values().forEach(listener -> Channels.close(listener.channel()));
    }

    private synchronized @Nullable ChannelFuture listenerOn(EventLoop loop) {
        if (closed) {
            return null;
        }
        ChannelFuture listener = listeners.get(loop);
        if (listener == null || listener.cause() != null) {
            listener = new ServerBootstrap()
                    .group(loop, loop)
                    .channel(NioServerSocketChannel.class)
                    .childOption(ChannelOption.TCP_NODELAY, true)
                    .childHandler(new ChannelInitializer<>() {
                        @Override
                        protected void initChannel(Channel channel) {
                            Admission admission = new Admission(channel);
                            channel.pipeline().addLast(admission.decoder, admission);
                        }
                    })
                    .bind(NetUtil.LOCALHOST4, 0);
            listeners.put(loop, listener);
        }
        return listener;
    }

    private final class Admission extends SimpleChannelInboundHandler<HttpObject> {
        final HttpRequestDecoder decoder = new HttpRequestDecoder(LARGEST_CONNECT, LARGEST_CONNECT, LARGEST_CONNECT);
        private final Runnable cancelTimeout;
        private @Nullable Bridge bridge;

        Admission(Channel channel) {
            cancelTimeout = Channels.after(channel, ADMISSION_TIME, () -> Channels.close(channel));
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
            if (message instanceof HttpRequest request
                    && message.decoderResult().isSuccess()) {
                bridge = expected.remove(request.headers().get("Proxy-Authorization", ""));
            }
            if (bridge == null || !context.executor().equals(bridge.server().eventLoop())) {
                Channels.close(context.channel());
            } else if (message instanceof LastHttpContent) {
                cancelTimeout.run();
                context.pipeline().remove(this);
                context.pipeline().remove(decoder);
                var unused = context.channel()
                        .writeAndFlush(ByteBufUtil.writeAscii(context.alloc(), "HTTP/1.1 200 OK\r\n\r\n"));
                bridge.join(context.channel());
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            cancelTimeout.run();
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            Channels.close(context.channel());
        }
    }
}
