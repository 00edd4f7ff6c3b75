package io.github.pqtls.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCertificate;
import io.github.pqtls.testkit.internal.tls.Tcnative;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import javax.net.ssl.SSLException;
import shaded.pqtls.io.netty.bootstrap.ServerBootstrap;
import shaded.pqtls.io.netty.buffer.Unpooled;
import shaded.pqtls.io.netty.channel.Channel;
import shaded.pqtls.io.netty.channel.ChannelHandlerContext;
import shaded.pqtls.io.netty.channel.ChannelInboundHandlerAdapter;
import shaded.pqtls.io.netty.channel.ChannelInitializer;
import shaded.pqtls.io.netty.channel.ChannelOption;
import shaded.pqtls.io.netty.channel.EventLoopGroup;
import shaded.pqtls.io.netty.channel.MultiThreadIoEventLoopGroup;
import shaded.pqtls.io.netty.channel.SimpleChannelInboundHandler;
import shaded.pqtls.io.netty.channel.group.ChannelGroup;
import shaded.pqtls.io.netty.channel.group.DefaultChannelGroup;
import shaded.pqtls.io.netty.channel.nio.NioIoHandler;
import shaded.pqtls.io.netty.channel.socket.nio.NioServerSocketChannel;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2Headers;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2ResetFrame;
import shaded.pqtls.io.netty.handler.codec.http2.Http2DataFrame;
import shaded.pqtls.io.netty.handler.codec.http2.Http2Error;
import shaded.pqtls.io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import shaded.pqtls.io.netty.handler.codec.http2.Http2HeadersFrame;
import shaded.pqtls.io.netty.handler.codec.http2.Http2MultiplexHandler;
import shaded.pqtls.io.netty.handler.codec.http2.Http2Settings;
import shaded.pqtls.io.netty.handler.codec.http2.Http2StreamFrame;
import shaded.pqtls.io.netty.handler.ssl.OpenSslContextOption;
import shaded.pqtls.io.netty.handler.ssl.ReferenceCountedOpenSslEngine;
import shaded.pqtls.io.netty.handler.ssl.SslContext;
import shaded.pqtls.io.netty.handler.ssl.SslContextBuilder;
import shaded.pqtls.io.netty.handler.ssl.SslHandler;
import shaded.pqtls.io.netty.handler.ssl.SslProvider;
import shaded.pqtls.io.netty.internal.tcnative.SSL;
import shaded.pqtls.io.netty.util.concurrent.DefaultThreadFactory;

/** The fleet's faults over HTTP/2. It has no ALPN, like Kinesis. Netty closes a connection with GOAWAY, and then waits for its streams. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Http2Node implements Fleet.Node {
    /** Fewer than there are callers, so that they need several connections. */
    private static final int MOST_STREAMS = 16;

    private static final EventLoopGroup LOOP =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("fleet", true), NioIoHandler.newFactory());

    private final Fleet fleet;
    private final SslContext hybrid;
    private final SslContext classical;
    private final ChannelGroup connections = new DefaultChannelGroup(LOOP.next());
    private final Channel listener;
    private int accepted;

    Http2Node(Fleet fleet, int port) {
        this.fleet = fleet;
        Tcnative.load();
        hybrid = tls(fleet, "X25519MLKEM768", "X25519");
        classical = tls(fleet, "X25519");
        listener = new ServerBootstrap()
                .group(LOOP)
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel connection) {
                        accept(connection);
                    }
                })
                .bind(InetAddress.getLoopbackAddress(), port)
                .syncUninterruptibly()
                .channel();
    }

    private static SslContext tls(Fleet fleet, String... groups) {
        TestCertificate certificate = fleet.ca.issue(KeyType.EC_P256, "localhost");
        try {
            return SslContextBuilder.forServer(certificate.privateKey(), certificate.certificate())
                    .sslProvider(SslProvider.OPENSSL)
                    .option(OpenSslContextOption.GROUPS, groups)
                    .build();
        } catch (SSLException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void accept(Channel connection) {
        connections.add(connection);
        SslHandler tls = (++accepted % Fleet.CLASSICAL_EVERY == 0 ? classical : hybrid).newHandler(connection.alloc());
        connection
                .pipeline()
                .addLast(
                        tls,
                        Http2FrameCodecBuilder.forServer()
                                .initialSettings(new Http2Settings().maxConcurrentStreams(MOST_STREAMS))
                                .build(),
                        new Http2MultiplexHandler(new ChannelInitializer<>() {
                            @Override
                            protected void initChannel(Channel stream) {
                                stream.pipeline().addLast(new Stream((ReferenceCountedOpenSslEngine) tls.engine()));
                            }
                        }),
                        new ChannelInboundHandlerAdapter() {
                            @Override
                            public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                                context.close();
                            }
                        });
    }

    @Override
    public int port() {
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    @Override
    public void resetConnections() {
        // Closing at the head of the pipeline passes by HTTP/2 and TLS.
        LOOP.submit(() -> connections.forEach(connection -> {
                    connection.config().setOption(ChannelOption.SO_LINGER, 0);
                    connection.pipeline().firstContext().close();
                }))
                .syncUninterruptibly();
    }

    @Override
    public void closeConnections() {
        connections.close();
    }

    @Override
    public void close() {
        listener.close().syncUninterruptibly();
        resetConnections();
    }

    private final class Stream extends SimpleChannelInboundHandler<Http2StreamFrame> {
        private final ReferenceCountedOpenSslEngine tls;
        private final StringBuilder request = new StringBuilder();

        Stream(ReferenceCountedOpenSslEngine tls) {
            this.tls = tls;
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, Http2StreamFrame frame) throws Exception {
            if (frame instanceof Http2HeadersFrame) {
                fleet.saw(SSL.getGroupName(tls.sslPointer()));
            } else if (frame instanceof Http2DataFrame data) {
                request.append(data.content().toString(UTF_8));
                if (data.isEndStream()) {
                    serve(context.channel(), fleet.answer(request.toString()));
                }
            }
        }

        private void serve(Channel stream, Fleet.Answer answer) {
            switch (answer.fault()) {
                case RESET -> stream.writeAndFlush(new DefaultHttp2ResetFrame(Http2Error.INTERNAL_ERROR));
                case STALL -> {}
                default -> {
                    boolean whole = answer.fault() != Fleet.Fault.HALF_A_BODY;
                    byte[] body = answer.bytes();
                    stream.write(new DefaultHttp2HeadersFrame(
                            new DefaultHttp2Headers().status(Integer.toString(answer.status()))));
                    stream.writeAndFlush(
                            new DefaultHttp2DataFrame(Unpooled.wrappedBuffer(body, 0, whole ? body.length : 1), whole));
                }
            }
            if (answer.fault() == Fleet.Fault.CLOSE_AFTER_ANSWER) {
                stream.parent().close();
            }
        }
    }
}
