package io.github.pqtls.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestCertificate;
import io.github.pqtls.testkit.internal.tls.Tcnative;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import shaded.pqtls.io.netty.bootstrap.ServerBootstrap;
import shaded.pqtls.io.netty.buffer.ByteBufUtil;
import shaded.pqtls.io.netty.buffer.Unpooled;
import shaded.pqtls.io.netty.channel.Channel;
import shaded.pqtls.io.netty.channel.ChannelHandlerContext;
import shaded.pqtls.io.netty.channel.ChannelInboundHandlerAdapter;
import shaded.pqtls.io.netty.channel.ChannelInitializer;
import shaded.pqtls.io.netty.channel.EventLoopGroup;
import shaded.pqtls.io.netty.channel.MultiThreadIoEventLoopGroup;
import shaded.pqtls.io.netty.channel.nio.NioIoHandler;
import shaded.pqtls.io.netty.channel.socket.nio.NioServerSocketChannel;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2Headers;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import shaded.pqtls.io.netty.handler.codec.http2.Http2DataFrame;
import shaded.pqtls.io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import shaded.pqtls.io.netty.handler.codec.http2.Http2Headers;
import shaded.pqtls.io.netty.handler.codec.http2.Http2HeadersFrame;
import shaded.pqtls.io.netty.handler.codec.http2.Http2MultiplexHandler;
import shaded.pqtls.io.netty.handler.codec.http2.Http2Settings;
import shaded.pqtls.io.netty.handler.codec.http2.Http2StreamChannel;
import shaded.pqtls.io.netty.handler.codec.http2.Http2StreamFrame;
import shaded.pqtls.io.netty.handler.ssl.ApplicationProtocolConfig;
import shaded.pqtls.io.netty.handler.ssl.OpenSslContextOption;
import shaded.pqtls.io.netty.handler.ssl.ReferenceCountedOpenSslEngine;
import shaded.pqtls.io.netty.handler.ssl.SslContext;
import shaded.pqtls.io.netty.handler.ssl.SslContextBuilder;
import shaded.pqtls.io.netty.handler.ssl.SslHandler;
import shaded.pqtls.io.netty.handler.ssl.SslProvider;
import shaded.pqtls.io.netty.internal.tcnative.SSL;
import shaded.pqtls.io.netty.util.concurrent.DefaultThreadFactory;

/** An HTTP/2 server whose side of each stream is a script on a thread of its own. It notes the group that BoringSSL reports. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Http2Server implements AutoCloseable {
    public static final TestCa CA = TestCa.create();

    private static final TestCertificate CERTIFICATE = CA.issue(KeyType.EC_P256, "localhost");
    private static final EventLoopGroup LOOP =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("server", true), NioIoHandler.newFactory());

    public interface Script {
        void play(Call call) throws Exception;
    }

    public enum Mode {
        /** It has no ALPN, and expects the client to know, as Kinesis does. */
        PRIOR_KNOWLEDGE,
        ALPN,
        CLASSICAL,
        PLAIN
    }

    /** The group of each request. */
    public final List<String> requests = new CopyOnWriteArrayList<>();

    public final List<Channel> connections = new CopyOnWriteArrayList<>();

    private final Mode mode;
    private final Channel listener;

    public Http2Server(Mode mode, Script script) throws Exception {
        this(mode, 1000, script);
    }

    public Http2Server(Mode mode, int mostStreams, Script script) throws Exception {
        this.mode = mode;
        Tcnative.load();
        SslContext tls = SslContextBuilder.forServer(CERTIFICATE.privateKey(), CERTIFICATE.certificate())
                .sslProvider(SslProvider.OPENSSL)
                .keyStoreType("JKS")
                .trustManager(CA.certificate())
                .option(
                        OpenSslContextOption.GROUPS,
                        mode == Mode.CLASSICAL ? new String[] {"X25519"} : new String[] {"X25519MLKEM768", "X25519"})
                .applicationProtocolConfig(
                        mode != Mode.ALPN
                                ? null
                                : new ApplicationProtocolConfig(
                                        ApplicationProtocolConfig.Protocol.ALPN,
                                        ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
                                        ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
                                        "h2"))
                .build();
        listener = new ServerBootstrap()
                .group(LOOP)
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        connections.add(channel);
                        if (mode != Mode.PLAIN) {
                            channel.pipeline().addLast(tls.newHandler(channel.alloc()));
                        }
                        channel.pipeline()
                                .addLast(
                                        Http2FrameCodecBuilder.forServer()
                                                .initialSettings(new Http2Settings().maxConcurrentStreams(mostStreams))
                                                .gracefulShutdownTimeoutMillis(0)
                                                .build(),
                                        new Http2MultiplexHandler(new ChannelInitializer<Http2StreamChannel>() {
                                            @Override
                                            protected void initChannel(Http2StreamChannel stream) {
                                                stream.config().setAutoRead(false);
                                                stream.pipeline().addLast(new Call(stream, script));
                                                stream.read();
                                            }
                                        }),
                                        new ChannelInboundHandlerAdapter() {
                                            @Override
                                            public void exceptionCaught(
                                                    ChannelHandlerContext context, Throwable cause) {
                                                context.close();
                                            }
                                        });
                    }
                })
                .bind(InetAddress.getLoopbackAddress(), 0)
                .sync()
                .channel();
    }

    public URI uri() {
        return URI.create((mode == Mode.PLAIN ? "http" : "https") + "://localhost:"
                + ((InetSocketAddress) listener.localAddress()).getPort());
    }

    @Override
    public void close() {
        listener.close().syncUninterruptibly();
        connections.forEach(channel -> channel.close());
    }

    /** One stream. It reads only when its script does, and each write waits for the client's window. */
    public final class Call extends ChannelInboundHandlerAdapter {
        public final Http2StreamChannel stream;
        public volatile Http2Headers headers;

        private final Script script;
        private final BlockingQueue<Optional<byte[]>> body = new LinkedBlockingQueue<>();

        Call(Http2StreamChannel stream, Script script) {
            this.stream = stream;
            this.script = script;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object frame) throws Exception {
            if (frame instanceof Http2HeadersFrame head) {
                headers = head.headers();
                SslHandler tls = stream.parent().pipeline().get(SslHandler.class);
                requests.add(
                        tls == null
                                ? "none"
                                : SSL.getGroupName(((ReferenceCountedOpenSslEngine) tls.engine()).sslPointer()));
                Driver.onThread(() -> {
                    script.play(this);
                    return null;
                });
            } else if (frame instanceof Http2DataFrame data) {
                body.add(Optional.of(ByteBufUtil.getBytes(data.content())));
                data.release();
            }
            if (frame instanceof Http2HeadersFrame head
                    ? head.isEndStream()
                    : frame instanceof Http2DataFrame data && data.isEndStream()) {
                body.add(Optional.empty());
            }
        }

        public String path() {
            return headers.path().toString();
        }

        /** The next bytes of the request, or null at its end. */
        public byte[] read() throws InterruptedException {
            if (body.isEmpty()) {
                stream.read();
            }
            return body.take().orElse(null);
        }

        /** The headers are names and values in turn. */
        public Call answer(int status, String... given) {
            Http2Headers head = new DefaultHttp2Headers().status(Integer.toString(status));
            for (int i = 0; i < given.length; i += 2) {
                head.add(given[i], given[i + 1]);
            }
            return send(new DefaultHttp2HeadersFrame(head));
        }

        public Call write(byte[] bytes) {
            return send(new DefaultHttp2DataFrame(Unpooled.wrappedBuffer(bytes)));
        }

        public void end(String text) {
            send(new DefaultHttp2DataFrame(Unpooled.copiedBuffer(text, UTF_8), true));
        }

        public Call send(Http2StreamFrame frame) {
            stream.writeAndFlush(frame).syncUninterruptibly();
            return this;
        }

        /** Until the client has reset the stream, or closed its connection. */
        public void awaitClose() {
            stream.config().setAutoRead(true);
            stream.closeFuture().syncUninterruptibly();
        }
    }
}
