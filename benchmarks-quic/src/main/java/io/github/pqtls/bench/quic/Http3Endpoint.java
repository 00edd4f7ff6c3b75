package io.github.pqtls.bench.quic;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.github.pqtls.bench.server.Address;
import io.github.pqtls.bench.server.Counts;
import io.github.pqtls.bench.server.Endpoint;
import io.github.pqtls.bench.server.EndpointSpec;
import io.github.pqtls.bench.server.ServerLoop;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestCertificate;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.handler.codec.http3.DefaultHttp3DataFrame;
import io.netty.handler.codec.http3.DefaultHttp3HeadersFrame;
import io.netty.handler.codec.http3.Http3;
import io.netty.handler.codec.http3.Http3DataFrame;
import io.netty.handler.codec.http3.Http3HeadersFrame;
import io.netty.handler.codec.http3.Http3RequestStreamInboundHandler;
import io.netty.handler.codec.http3.Http3ServerConnectionHandler;
import io.netty.handler.codec.quic.BoringSSLContextOption;
import io.netty.handler.codec.quic.QuicChannel;
import io.netty.handler.codec.quic.QuicSslContext;
import io.netty.handler.codec.quic.QuicSslContextBuilder;
import io.netty.handler.codec.quic.QuicStreamChannel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLEngine;

/**
 * Answers each HTTP/3 request with one byte. Netty does not report the group, so the endpoint has only one, and counts
 * every request under it. It counts no bytes and no HelloRetryRequests.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class Http3Endpoint implements Endpoint {
    private final AtomicLong accepted = new AtomicLong();
    private final AtomicLong used = new AtomicLong();
    private final AtomicLong resumed = new AtomicLong();
    private final AtomicLong requests = new AtomicLong();
    private final String group;
    private final Channel socket;
    private final Path caFile;
    private final Address address;

    Http3Endpoint(EndpointSpec spec) {
        group = requireNonNull(spec.onlyGroup);
        String host = requireNonNullElse(spec.host, "localhost");
        KeyType keyType = requireNonNull(spec.chain);
        TestCa ca = TestCa.create(keyType);
        TestCertificate leaf = ca.issue(keyType, host);
        QuicSslContext tls = QuicSslContextBuilder.forServer(leaf.privateKey(), null, leaf.certificate())
                .option(BoringSSLContextOption.GROUPS, new String[] {group})
                .applicationProtocols(Http3.supportedApplicationProtocols())
                .build();
        socket = Udp.bind(
                new InetSocketAddress(host, spec.port),
                Http3.newQuicServerCodecBuilder().sslContext(tls).handler(new ChannelInitializer<QuicChannel>() {
                    @Override
                    protected void initChannel(QuicChannel connection) {
                        accepted.incrementAndGet();
                        connection.pipeline().addLast(new Http3ServerConnectionHandler(new Streams()));
                    }
                }));
        try {
            caFile = ca.writePem(Files.createTempFile("pqtls-quic-", ".pem"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        int port = ((InetSocketAddress) socket.localAddress()).getPort();
        address = new Address(URI.create("https://" + host + ":" + port), caFile, "");
    }

    public static void main(String[] arguments) throws IOException {
        ServerLoop.serve(Http3Endpoint::new);
    }

    @Override
    public Address address() {
        return address;
    }

    @Override
    public Counts counts() {
        Map<String, Long> byGroup = requests.get() == 0 ? Map.of() : Map.of(group, requests.get());
        return new Counts(byGroup, accepted.get(), used.get(), resumed.get(), 0, 0, 0);
    }

    @Override
    public void close() {
        socket.close().syncUninterruptibly();
        caFile.toFile().delete();
    }

    /** Netty knows, but has no public method for it. */
    private static boolean isResumed(SSLEngine engine) throws ReflectiveOperationException {
        Method method = engine.getClass().getDeclaredMethod("isSessionReused");
        method.setAccessible(true);
        return (Boolean) method.invoke(engine);
    }

    /** The request streams of one connection. */
    private final class Streams extends ChannelInitializer<QuicStreamChannel> {
        private boolean counted;

        @Override
        protected void initChannel(QuicStreamChannel stream) throws ReflectiveOperationException {
            if (!counted) {
                counted = true;
                used.incrementAndGet();
                resumed.addAndGet(isResumed(stream.parent().sslEngine()) ? 1 : 0);
            }
            stream.pipeline().addLast(new Responder());
        }
    }

    private final class Responder extends Http3RequestStreamInboundHandler {
        @Override
        protected void channelRead(ChannelHandlerContext context, Http3HeadersFrame request) {
            requests.incrementAndGet();
            Http3HeadersFrame head = new DefaultHttp3HeadersFrame();
            head.headers().status("200");
            context.write(head);
            context.writeAndFlush(new DefaultHttp3DataFrame(Unpooled.wrappedBuffer(new byte[1])))
                    .addListener(QuicStreamChannel.SHUTDOWN_OUTPUT);
        }

        @Override
        protected void channelRead(ChannelHandlerContext context, Http3DataFrame frame) {
            frame.release();
        }

        @Override
        protected void channelInputClosed(ChannelHandlerContext context) {}
    }
}
