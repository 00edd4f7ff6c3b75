package io.github.pqtls.cli;

import io.github.pqtls.testkit.TestCertificate;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.handler.codec.quic.BoringSSLContextOption;
import io.netty.handler.codec.quic.QuicChannel;
import io.netty.handler.codec.quic.QuicServerCodecBuilder;
import io.netty.handler.codec.quic.QuicSslContextBuilder;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A QUIC server with some groups, behind a path that may lose datagrams. */
@SuppressWarnings("FutureReturnValueIgnored")
final class QuicServer implements AutoCloseable {
    enum Path {
        CLEAR,
        BLOCKS_UDP,
        /** Of a client that sends two datagrams before it has had an answer, only the first gets through. */
        LOSES_THE_SECOND
    }

    final AtomicInteger handshakes = new AtomicInteger();
    private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final Channel socket;

    QuicServer(TestCertificate certificate, Path path, String... groups) {
        QuicServerCodecBuilder codec = new QuicServerCodecBuilder()
                .sslContext(QuicSslContextBuilder.forServer(certificate.privateKey(), null, certificate.certificate())
                        .applicationProtocols("h3")
                        .option(BoringSSLContextOption.GROUPS, groups)
                        .build())
                .maxIdleTimeout(30, TimeUnit.SECONDS)
                .streamHandler(new ChannelInboundHandlerAdapter())
                .handler(new ChannelInitializer<QuicChannel>() {
                    @Override
                    protected void initChannel(QuicChannel channel) {
                        channel.pipeline().addLast(new Counter());
                    }
                });
        socket = new Bootstrap()
                .group(loop)
                .channel(NioDatagramChannel.class)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline().addLast(new Firewall(path), codec.build());
                    }
                })
                .bind(InetAddress.getLoopbackAddress(), 0)
                .syncUninterruptibly()
                .channel();
    }

    String name() {
        return "localhost:" + port();
    }

    int port() {
        return ((InetSocketAddress) socket.localAddress()).getPort();
    }

    @Override
    public void close() {
        socket.close().syncUninterruptibly();
        loop.shutdownGracefully(0, 0, TimeUnit.SECONDS).syncUninterruptibly();
    }

    private final class Counter extends ChannelInboundHandlerAdapter {
        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event) {
            if (event instanceof SslHandshakeCompletionEvent ended && ended.isSuccess()) {
                handshakes.incrementAndGet();
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {}
    }

    private static final class Firewall extends ChannelInboundHandlerAdapter {
        private final Path path;
        /** By client: whether its first datagram is still held back. */
        private final Map<InetSocketAddress, Boolean> held = new HashMap<>();

        private final Set<InetSocketAddress> cut = new HashSet<>();

        Firewall(Path path) {
            this.path = path;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            DatagramPacket datagram = (DatagramPacket) message;
            InetSocketAddress client = datagram.sender();
            if (path == Path.LOSES_THE_SECOND && held.putIfAbsent(client, true) == null) {
                context.executor()
                        .schedule(
                                () -> {
                                    held.put(client, false);
                                    context.fireChannelRead(datagram).fireChannelReadComplete();
                                },
                                100,
                                TimeUnit.MILLISECONDS);
            } else if (path == Path.BLOCKS_UDP || held.getOrDefault(client, false) || cut.contains(client)) {
                cut.add(client);
                datagram.release();
            } else {
                context.fireChannelRead(datagram);
            }
        }
    }
}
