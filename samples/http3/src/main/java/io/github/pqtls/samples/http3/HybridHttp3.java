package io.github.pqtls.samples.http3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.handler.codec.http3.DefaultHttp3DataFrame;
import io.netty.handler.codec.http3.DefaultHttp3HeadersFrame;
import io.netty.handler.codec.http3.Http3;
import io.netty.handler.codec.http3.Http3ClientConnectionHandler;
import io.netty.handler.codec.http3.Http3DataFrame;
import io.netty.handler.codec.http3.Http3HeadersFrame;
import io.netty.handler.codec.http3.Http3RequestStreamInboundHandler;
import io.netty.handler.codec.http3.Http3ServerConnectionHandler;
import io.netty.handler.codec.quic.BoringSSLContextOption;
import io.netty.handler.codec.quic.QuicChannel;
import io.netty.handler.codec.quic.QuicClosedChannelException;
import io.netty.handler.codec.quic.QuicConnectionCloseEvent;
import io.netty.handler.codec.quic.QuicSslContext;
import io.netty.handler.codec.quic.QuicSslContextBuilder;
import io.netty.handler.codec.quic.QuicStreamChannel;
import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;

/**
 * An HTTP/3 client and server that use X25519MLKEM768 or do not connect. Netty does not report the group of a QUIC
 * connection, so each side enables that group alone, and a finished handshake is the proof.
 *
 * <p>Dependencies, of which only {@code Target} needs the second:
 *
 * <pre>
 * io.netty:netty-codec-http3:4.2.21.Final
 * io.netty:netty-pkitesting:4.2.21.Final
 * </pre>
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class HybridHttp3 {
    static final String HYBRID = "X25519MLKEM768";
    private static final int TIMEOUT_SECONDS = 10;
    private static final int WINDOW_BYTES = 1 << 20;

    record Response(int status, long bodyBytes) {}

    /** Trusts what the JVM trusts, unless you call {@code trustManager} on the result. */
    static QuicSslContextBuilder clientTls(String group) {
        return QuicSslContextBuilder.forClient()
                // Add no classical group here: a server could choose it, and you would not know.
                .option(BoringSSLContextOption.GROUPS, new String[] {group})
                .endpointIdentificationAlgorithm("HTTPS")
                .applicationProtocols(Http3.supportedApplicationProtocols());
    }

    static QuicSslContext serverTls(String group, PrivateKey key, X509Certificate... chain) {
        return QuicSslContextBuilder.forServer(key, null, chain)
                .option(BoringSSLContextOption.GROUPS, new String[] {group})
                .applicationProtocols(Http3.supportedApplicationProtocols())
                .build();
    }

    /** One GET on a new connection. */
    static Response get(EventLoopGroup loop, QuicSslContext tls, URI uri) throws IOException, InterruptedException {
        String host = uri.getHost().replaceAll("[\\[\\]]", "");
        int port = uri.getPort() < 0 ? 443 : uri.getPort();
        InetSocketAddress address = new InetSocketAddress(InetAddress.getByName(host), port);
        Channel socket = bind(
                loop,
                new InetSocketAddress(0),
                Http3.newQuicClientCodecBuilder()
                        // The certificate is checked against this host, which sslContext(tls) would not pass on.
                        .sslEngineProvider(channel -> tls.newEngine(channel.alloc(), host, port))
                        .initialMaxData(WINDOW_BYTES)
                        .initialMaxStreamDataBidirectionalLocal(WINDOW_BYTES)
                        .build());
        try {
            QuicChannel connection = QuicChannel.newBootstrap(socket)
                    .handler(new ChannelInitializer<QuicChannel>() {
                        @Override
                        protected void initChannel(QuicChannel channel) {
                            channel.pipeline().addLast(new Http3ClientConnectionHandler(), new CloseWithPeer());
                        }
                    })
                    .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, TIMEOUT_SECONDS * 1000)
                    .remoteAddress(address)
                    .connect()
                    .get();
            try {
                Http3HeadersFrame request = new DefaultHttp3HeadersFrame();
                request.headers()
                        .method("GET")
                        .scheme("https")
                        .authority(uri.getRawAuthority())
                        .path((uri.getRawPath().isEmpty() ? "/" : uri.getRawPath())
                                + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery()));
                ResponseReader reader = new ResponseReader();
                Http3.newRequestStream(connection, reader)
                        .get()
                        .writeAndFlush(request)
                        .addListener(QuicStreamChannel.SHUTDOWN_OUTPUT);
                return reader.response.get(TIMEOUT_SECONDS, SECONDS);
            } finally {
                connection.close().await();
            }
        } catch (ExecutionException e) {
            throw explain(uri, e.getCause() == null ? e : e.getCause());
        } catch (TimeoutException e) {
            throw new IOException(uri + " did not finish its response in " + TIMEOUT_SECONDS + " s.", e);
        } finally {
            socket.close().await();
        }
    }

    /** Greets every request, and counts it. Close the result to stop. */
    static Channel serve(EventLoopGroup loop, QuicSslContext tls, InetSocketAddress address, AtomicInteger requests)
            throws InterruptedException {
        ChannelHandler streams = new ChannelInitializer<QuicStreamChannel>() {
            @Override
            protected void initChannel(QuicStreamChannel stream) {
                stream.pipeline().addLast(new Greeter(requests));
            }
        };
        ChannelHandler connections = new ChannelInitializer<QuicChannel>() {
            @Override
            protected void initChannel(QuicChannel connection) {
                connection.pipeline().addLast(new Http3ServerConnectionHandler(streams), new ReportErrors());
            }
        };
        return bind(
                loop,
                address,
                Http3.newQuicServerCodecBuilder()
                        .sslContext(tls)
                        .maxIdleTimeout(TIMEOUT_SECONDS, SECONDS)
                        .initialMaxData(WINDOW_BYTES)
                        .initialMaxStreamDataBidirectionalRemote(WINDOW_BYTES)
                        .initialMaxStreamsBidirectional(100)
                        .handler(connections)
                        .build());
    }

    private static Channel bind(EventLoopGroup loop, InetSocketAddress address, ChannelHandler codec)
            throws InterruptedException {
        return new Bootstrap()
                .group(loop)
                .channel(NioDatagramChannel.class)
                .handler(codec)
                .bind(address)
                .sync()
                .channel();
    }

    /** Netty's own exception for a server's refusal has no message. */
    private static IOException explain(URI uri, Throwable cause) {
        IOException failure;
        if (cause instanceof QuicClosedChannelException closed
                && closed.event() != null
                && closed.event().isTlsError()) {
            failure = new SSLHandshakeException(uri + " ended the handshake with TLS alert "
                    + QuicConnectionCloseEvent.extractTlsError(closed.event().error())
                    + ". Alert 40 usually means that the two sides share no group: enable " + HYBRID + " on both.");
        } else if (cause instanceof SSLException) {
            failure = new SSLHandshakeException("The handshake with " + uri
                    + " failed. Check that its certificate is trusted and names that host. " + cause.getMessage());
        } else {
            failure = new IOException(
                    "No response from " + uri + ". Check that it serves HTTP/3, and that UDP reaches it. " + cause);
        }
        failure.initCause(cause);
        return failure;
    }

    /** Without this, a refusal is reported only after QUIC's draining period of three seconds. */
    private static final class CloseWithPeer extends ChannelInboundHandlerAdapter {
        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event) {
            if (event instanceof QuicConnectionCloseEvent) {
                context.executor().execute(context::close);
            }
        }
    }

    private static final class ReportErrors extends ChannelInboundHandlerAdapter {
        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            System.out.println("  The server reports: " + cause.getMessage());
        }
    }

    private static final class ResponseReader extends Http3RequestStreamInboundHandler {
        final CompletableFuture<Response> response = new CompletableFuture<>();
        private int status;
        private long bodyBytes;

        @Override
        protected void channelRead(ChannelHandlerContext context, Http3HeadersFrame frame) {
            // Trailers have no status.
            status = frame.headers().getInt(":status", status);
        }

        @Override
        protected void channelRead(ChannelHandlerContext context, Http3DataFrame frame) {
            bodyBytes += frame.content().readableBytes();
            frame.release();
        }

        @Override
        protected void channelInputClosed(ChannelHandlerContext context) {
            if (status >= 200) {
                response.complete(new Response(status, bodyBytes));
            }
            context.close();
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            response.completeExceptionally(cause);
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            response.completeExceptionally(new IOException("The stream closed before the response was whole."));
        }
    }

    private static final class Greeter extends Http3RequestStreamInboundHandler {
        private final AtomicInteger requests;

        Greeter(AtomicInteger requests) {
            this.requests = requests;
        }

        @Override
        protected void channelRead(ChannelHandlerContext context, Http3HeadersFrame frame) {
            // Trailers have no method.
            if (frame.headers().method() != null) {
                requests.incrementAndGet();
                Http3HeadersFrame head = new DefaultHttp3HeadersFrame();
                head.headers().status("200");
                context.write(head);
                context.writeAndFlush(new DefaultHttp3DataFrame(Unpooled.copiedBuffer("Hello\n", UTF_8)))
                        .addListener(QuicStreamChannel.SHUTDOWN_OUTPUT);
            }
        }

        @Override
        protected void channelRead(ChannelHandlerContext context, Http3DataFrame frame) {
            frame.release();
        }

        @Override
        protected void channelInputClosed(ChannelHandlerContext context) {}
    }

    public static void main(String[] args) throws Exception {
        int status = Target.run(args);
        if (status != 0) {
            System.exit(status);
        }
    }

    /** Where the sample runs. Your own code needs none of this. */
    static final class Target {
        private static final String USAGE = "[--endpoint URL [--ca FILE]]";

        /** Returns 0 for success, 1 if the sample failed and 2 for bad arguments. */
        static int run(String... args) throws Exception {
            EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
            try {
                if (args.length == 0) {
                    System.out.println("Using embedded servers. For one of your own: " + USAGE);
                    X509Bundle certificate = certificate("localhost");
                    pair(loop, certificate, HYBRID, HYBRID);
                    pair(loop, certificate, HYBRID, "X25519");
                    pair(loop, certificate, "X25519", HYBRID);
                } else {
                    callEndpoint(loop, args);
                }
                return 0;
            } catch (IllegalArgumentException e) {
                System.err.println("http3: " + e.getMessage() + ". Usage: " + USAGE);
                return 2;
            } catch (IOException e) {
                System.err.println("http3: " + e.getClass().getSimpleName() + ": " + e.getMessage());
                return 1;
            } finally {
                loop.shutdownGracefully(0, TIMEOUT_SECONDS, SECONDS).await();
            }
        }

        static X509Bundle certificate(String host) throws Exception {
            return new CertificateBuilder()
                    .subject("CN=" + host)
                    .addSanDnsName(host)
                    .setIsCertificateAuthority(true)
                    .buildSelfSigned();
        }

        private static void pair(EventLoopGroup loop, X509Bundle certificate, String clientGroup, String serverGroup)
                throws IOException, InterruptedException {
            AtomicInteger requests = new AtomicInteger();
            Channel server = serve(
                    loop,
                    serverTls(serverGroup, certificate.getKeyPair().getPrivate(), certificate.getCertificatePath()),
                    new InetSocketAddress("localhost", 0),
                    requests);
            URI uri = URI.create("https://localhost:" + ((InetSocketAddress) server.localAddress()).getPort());
            QuicSslContext tls = clientTls(clientGroup)
                    .trustManager(certificate.getCertificate())
                    .build();
            System.out.println("A client with " + clientGroup + " calls a server with " + serverGroup + ".");
            try {
                print(get(loop, tls, uri), clientGroup);
            } catch (SSLHandshakeException e) {
                if (clientGroup.equals(serverGroup)) {
                    throw e;
                }
                System.out.println("  Refused: " + e.getMessage());
            } finally {
                server.close().await();
            }
            System.out.println("  Requests that the server counted: " + requests);
        }

        private static void callEndpoint(EventLoopGroup loop, String[] args) throws IOException, InterruptedException {
            Map<String, String> flags = new HashMap<>();
            for (int i = 0; i < args.length; i += 2) {
                boolean valid = args[i].matches("--(endpoint|ca)") && i + 1 < args.length;
                if (!valid || args[i + 1].startsWith("--") || flags.put(args[i], args[i + 1]) != null) {
                    throw new IllegalArgumentException("Unknown, incomplete or repeated: " + args[i]);
                }
            }
            URI uri = URI.create(flags.getOrDefault("--endpoint", ""));
            if (!"https".equals(uri.getScheme()) || uri.getHost() == null || uri.getUserInfo() != null) {
                throw new IllegalArgumentException("Give --endpoint as https://HOST[:PORT][/PATH]");
            }
            QuicSslContextBuilder tls = clientTls(HYBRID);
            if (flags.containsKey("--ca")) {
                tls.trustManager(new File(flags.get("--ca")));
            }
            System.out.println("A client with " + HYBRID + " calls " + uri + ".");
            print(get(loop, tls.build(), uri), HYBRID);
        }

        private static void print(Response response, String onlyGroup) {
            System.out.println("  Status " + response.status() + " and " + response.bodyBytes()
                    + " bytes, over HTTP/3 with " + onlyGroup + ", the only group offered.");
        }
    }
}
