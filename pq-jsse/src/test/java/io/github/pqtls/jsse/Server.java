package io.github.pqtls.jsse;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.Engines;
import io.github.pqtls.internal.engine.Trait;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestCertificate;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import io.netty.handler.codec.http2.Http2Frame;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2HeadersFrame;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ApplicationProtocolNegotiationHandler;
import io.netty.handler.ssl.OpenSslContextOption;
import io.netty.handler.ssl.ReferenceCountedOpenSslEngine;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import io.netty.internal.tcnative.SSL;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLContext;

/**
 * A server that counts requests by the group that BoringSSL says it negotiated. Through ALPN it speaks HTTP/1.1, HTTP/2
 * with gRPC, "echo", and "deaf", which reads nothing.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class Server implements AutoCloseable {
    static final TestCa CA = TestCa.create();
    static final TestCertificate CERTIFICATE = CA.issue(KeyType.EC_P256, "localhost", "vault.test");
    static final String BODY = "hello";

    private static final EventLoopGroup LOOP = new NioEventLoopGroup(1, new DefaultThreadFactory("server", true));

    /** One entry for each request, such as "X25519MLKEM768 h2". */
    final List<String> requests = new CopyOnWriteArrayList<>();

    /** What came out of TLS, on all connections. */
    final AtomicLong plainBytes = new AtomicLong();

    final ChannelGroup connections = new DefaultChannelGroup(LOOP.next());
    private final SslContext tls;
    private final Channel listener;

    Server(TestCertificate certificate, String version, String... groups) throws Exception {
        tls = SslContextBuilder.forServer(certificate.privateKey(), certificate.certificate())
                .sslProvider(SslProvider.OPENSSL_REFCNT)
                .keyStoreType("JKS")
                .trustManager(CA.certificate())
                .protocols(version, "TLSv1.2")
                .option(OpenSslContextOption.GROUPS, groups)
                .applicationProtocolConfig(new ApplicationProtocolConfig(
                        ApplicationProtocolConfig.Protocol.ALPN,
                        ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
                        ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
                        "h2",
                        "http/1.1",
                        "echo",
                        "deaf"))
                .build();
        listener = new ServerBootstrap()
                .group(LOOP)
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        connections.add(channel);
                        channel.pipeline().addLast(tls.newHandler(channel.alloc()), new ByteCounter(), new Protocols());
                    }
                })
                .bind(InetAddress.getLoopbackAddress(), 0)
                .sync()
                .channel();
    }

    static Server hybrid() throws Exception {
        return new Server(CERTIFICATE, "TLSv1.3", "X25519MLKEM768", "X25519");
    }

    static Server classical() throws Exception {
        return new Server(CERTIFICATE, "TLSv1.3", "X25519", "P-256");
    }

    static Server tls12() throws Exception {
        return new Server(CERTIFICATE, "TLSv1.2", "X25519", "P-256");
    }

    /** Those that can be an SSLContext and are post-quantum on this JDK, in the automatic order. */
    static List<TlsEngine> engines() {
        return Engines.with(Trait.SSL_ENGINE, CipherPreference.requirePostQuantum()).stream()
                .map(Engine::name)
                .toList();
    }

    /** For a server on the JDK's own TLS. That may be classical, so call it with {@link #lenientClient}. */
    static SSLContext jdkContext() throws GeneralSecurityException {
        SSLContext jdk = SSLContext.getInstance("TLS");
        jdk.init(CERTIFICATE.keyManagers(), null, null);
        return jdk;
    }

    static PqSslContext lenientClient(TlsEngine engine) {
        return client(engine)
                .cipherPreference(CipherPreference.preferPostQuantum())
                .build();
    }

    static PqSslContext.Builder client(TlsEngine engine) {
        return PqSslContext.builder().engine(engine).trustManagers(CA.trustManagers());
    }

    int port() {
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    URI uri(String host) {
        return URI.create("https://" + host + ":" + port() + "/");
    }

    @Override
    public void close() {
        listener.close().syncUninterruptibly();
        connections.forEach(channel -> channel.pipeline().firstContext().close());
        ReferenceCountUtil.release(tls);
    }

    private final class ByteCounter extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object bytes) {
            plainBytes.addAndGet(((ByteBuf) bytes).readableBytes());
            context.fireChannelRead(bytes);
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            context.close();
        }
    }

    private final class Protocols extends ApplicationProtocolNegotiationHandler {
        Protocols() {
            super("http/1.1");
        }

        @Override
        protected void configurePipeline(ChannelHandlerContext context, String protocol) throws Exception {
            ChannelPipeline pipeline = context.pipeline();
            long ssl = ((ReferenceCountedOpenSslEngine)
                            pipeline.get(SslHandler.class).engine())
                    .sslPointer();
            String entry = SSL.getGroupName(ssl) + " " + protocol;
            switch (protocol) {
                case "h2" ->
                    pipeline.addLast(
                            Http2FrameCodecBuilder.forServer()
                                    .gracefulShutdownTimeoutMillis(0)
                                    .build(),
                            new Http2(entry));
                case "echo" -> pipeline.addLast(new Echo());
                case "deaf" -> context.channel().config().setAutoRead(false);
                default -> pipeline.addLast(new HttpServerCodec(), new Http1(entry));
            }
        }
    }

    private static final class Echo extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object bytes) {
            context.writeAndFlush(bytes);
            // It stops reading while the client does, so a client that cannot do both at once stalls.
            context.channel().config().setAutoRead(context.channel().isWritable());
        }

        @Override
        public void channelWritabilityChanged(ChannelHandlerContext context) {
            context.channel().config().setAutoRead(context.channel().isWritable());
        }
    }

    private final class Http1 extends SimpleChannelInboundHandler<HttpObject> {
        private final String entry;

        Http1(String entry) {
            this.entry = entry;
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
            if (part instanceof LastHttpContent) {
                requests.add(entry);
                FullHttpResponse response = new DefaultFullHttpResponse(
                        HttpVersion.HTTP_1_1, HttpResponseStatus.OK, Unpooled.copiedBuffer(BODY, UTF_8));
                HttpUtil.setContentLength(response, BODY.length());
                context.writeAndFlush(response);
            }
        }
    }

    private final class Http2 extends SimpleChannelInboundHandler<Http2Frame> {
        private final String entry;

        Http2(String entry) {
            this.entry = entry;
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, Http2Frame frame) {
            if (!(frame instanceof Http2HeadersFrame request)) {
                return;
            }
            requests.add(entry);
            boolean grpc = request.headers().contains("content-type", "application/grpc");
            ByteBuf body = grpc ? Unpooled.buffer().writeByte(0).writeInt(BODY.length()) : Unpooled.buffer();
            body.writeCharSequence(BODY, UTF_8);
            Http2Headers headers = new DefaultHttp2Headers()
                    .status("200")
                    .set("content-type", grpc ? "application/grpc" : "text/plain");
            context.write(new DefaultHttp2HeadersFrame(headers).stream(request.stream()));
            context.write(new DefaultHttp2DataFrame(body, !grpc).stream(request.stream()));
            if (grpc) {
                context.write(new DefaultHttp2HeadersFrame(new DefaultHttp2Headers().set("grpc-status", "0"), true)
                        .stream(request.stream()));
            }
            context.flush();
        }
    }
}
