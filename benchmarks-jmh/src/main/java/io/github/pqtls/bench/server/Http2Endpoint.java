package io.github.pqtls.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestCertificate;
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
import shaded.pqtls.io.netty.bootstrap.ServerBootstrap;
import shaded.pqtls.io.netty.buffer.Unpooled;
import shaded.pqtls.io.netty.channel.Channel;
import shaded.pqtls.io.netty.channel.ChannelHandlerContext;
import shaded.pqtls.io.netty.channel.ChannelInitializer;
import shaded.pqtls.io.netty.channel.EventLoopGroup;
import shaded.pqtls.io.netty.channel.MultiThreadIoEventLoopGroup;
import shaded.pqtls.io.netty.channel.SimpleChannelInboundHandler;
import shaded.pqtls.io.netty.channel.nio.NioIoHandler;
import shaded.pqtls.io.netty.channel.socket.nio.NioServerSocketChannel;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2Headers;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2WindowUpdateFrame;
import shaded.pqtls.io.netty.handler.codec.http2.Http2DataFrame;
import shaded.pqtls.io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import shaded.pqtls.io.netty.handler.codec.http2.Http2Headers;
import shaded.pqtls.io.netty.handler.ssl.OpenSslContextOption;
import shaded.pqtls.io.netty.handler.ssl.ReferenceCountedOpenSslEngine;
import shaded.pqtls.io.netty.handler.ssl.SslContext;
import shaded.pqtls.io.netty.handler.ssl.SslContextBuilder;
import shaded.pqtls.io.netty.handler.ssl.SslHandler;
import shaded.pqtls.io.netty.handler.ssl.SslProvider;
import shaded.pqtls.io.netty.internal.tcnative.SSL;

/** Speaks HTTP/2 by prior knowledge, as Kinesis does, and answers every request as KMS answers GenerateDataKey. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Http2Endpoint implements Endpoint {
    private static final String KEY = "arn:aws:kms:us-east-1:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab";
    private static final byte[] ANSWER = ("{\"KeyId\":\"" + KEY + "\",\"Plaintext\":\"" + "A".repeat(43)
                    + "=\",\"CiphertextBlob\":\"" + "A".repeat(248) + "\"}")
            .getBytes(UTF_8);

    private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final Map<String, Long> requests = new ConcurrentHashMap<>();
    private final AtomicLong connections = new AtomicLong();
    private final Path caFile = Files.createTempFile("pqtls-bench-", ".pem");
    private final Address address;

    Http2Endpoint(TestCa ca) throws IOException {
        TestCertificate certificate = ca.issue(KeyType.RSA_2048, "localhost");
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
                        channel.pipeline()
                                .addLast(
                                        handler,
                                        Http2FrameCodecBuilder.forServer()
                                                .gracefulShutdownTimeoutMillis(0)
                                                .build(),
                                        new Answers((ReferenceCountedOpenSslEngine) handler.engine()));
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

    private final class Answers extends SimpleChannelInboundHandler<Http2DataFrame> {
        private final ReferenceCountedOpenSslEngine engine;

        Answers(ReferenceCountedOpenSslEngine engine) {
            this.engine = engine;
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, Http2DataFrame data) throws Exception {
            if (data.initialFlowControlledBytes() > 0) {
                context.write(
                        new DefaultHttp2WindowUpdateFrame(data.initialFlowControlledBytes()).stream(data.stream()));
            }
            if (data.isEndStream()) {
                requests.merge(
                        NamedGroup.fromName(SSL.getGroupName(engine.sslPointer()))
                                .ianaName(),
                        1L,
                        Long::sum);
                Http2Headers headers = new DefaultHttp2Headers().status("200").setInt("content-length", ANSWER.length);
                context.write(new DefaultHttp2HeadersFrame(headers).stream(data.stream()));
                context.write(new DefaultHttp2DataFrame(Unpooled.wrappedBuffer(ANSWER), true).stream(data.stream()));
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            // A client has left without a goodbye. A failed call ends its trial anyway.
            context.close();
        }
    }
}
