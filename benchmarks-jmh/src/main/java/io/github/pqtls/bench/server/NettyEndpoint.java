package io.github.pqtls.bench.server;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestCertificate;
import io.github.pqtls.testkit.internal.tls.Tcnative;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import shaded.pqtls.io.netty.bootstrap.ServerBootstrap;
import shaded.pqtls.io.netty.channel.Channel;
import shaded.pqtls.io.netty.channel.ChannelHandler;
import shaded.pqtls.io.netty.channel.ChannelHandlerContext;
import shaded.pqtls.io.netty.channel.ChannelInboundHandlerAdapter;
import shaded.pqtls.io.netty.channel.ChannelInitializer;
import shaded.pqtls.io.netty.channel.EventLoopGroup;
import shaded.pqtls.io.netty.channel.MultiThreadIoEventLoopGroup;
import shaded.pqtls.io.netty.channel.nio.NioIoHandler;
import shaded.pqtls.io.netty.channel.socket.nio.NioServerSocketChannel;
import shaded.pqtls.io.netty.handler.ssl.OpenSslContextOption;
import shaded.pqtls.io.netty.handler.ssl.ReferenceCountedOpenSslEngine;
import shaded.pqtls.io.netty.handler.ssl.SslContext;
import shaded.pqtls.io.netty.handler.ssl.SslContextBuilder;
import shaded.pqtls.io.netty.handler.ssl.SslHandler;
import shaded.pqtls.io.netty.handler.ssl.SslProvider;
import shaded.pqtls.io.netty.internal.tcnative.SSL;

/** A server on Netty, for what the testkit lacks: HTTP/2, and large objects that cost it no memory. */
@SuppressWarnings("FutureReturnValueIgnored")
final class NettyEndpoint implements Endpoint {
    static final String KEY = "arn:aws:kms:us-east-1:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab";

    private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final Map<String, Long> requests = new ConcurrentHashMap<>();
    private final AtomicLong connections = new AtomicLong();
    private final Path caFile = Files.createTempFile("pqtls-bench-", ".pem");
    private final Address address;

    /** The function makes a connection's handlers, which run what it is given once for each request. */
    NettyEndpoint(TestCa ca, Function<Runnable, ChannelHandler[]> handlers) throws IOException {
        TestCertificate certificate = ca.issue(KeyType.RSA_2048, "localhost");
        Tcnative.load();
        SslContext tls = SslContextBuilder.forServer(certificate.privateKey(), certificate.certificate())
                .sslProvider(SslProvider.OPENSSL)
                .option(OpenSslContextOption.GROUPS, new String[] {"X25519MLKEM768", "X25519"})
                .build();
        Channel listener = new ServerBootstrap()
                .group(loop)
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        connections.incrementAndGet();
                        SslHandler handler = tls.newHandler(channel.alloc());
                        long ssl = ((ReferenceCountedOpenSslEngine) handler.engine()).sslPointer();
                        channel.pipeline()
                                .addLast(handler)
                                .addLast(handlers.apply(() -> requests.merge(group(ssl), 1L, Long::sum)))
                                .addLast(new Closer());
                    }
                })
                .bind(InetAddress.getLoopbackAddress(), 0)
                .syncUninterruptibly()
                .channel();
        int port = ((InetSocketAddress) listener.localAddress()).getPort();
        address = new Address(URI.create("https://localhost:" + port), ca.writePem(caFile), KEY);
    }

    @Override
    public Address address() {
        return address;
    }

    @Override
    public Counts counts() {
        return new Counts(Map.copyOf(requests), connections.get(), connections.get(), 0, 0, 0, 0);
    }

    @Override
    public void close() {
        loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
        caFile.toFile().delete();
    }

    private static String group(long ssl) {
        try {
            return NamedGroup.fromName(SSL.getGroupName(ssl)).ianaName();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private static final class Closer extends ChannelInboundHandlerAdapter {
        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            // A client has left without a goodbye. A failed call ends its trial anyway.
            context.close();
        }
    }
}
