package io.github.pqtls.cli.probe;

import io.github.pqtls.Authentication;
import io.github.pqtls.CertificateAlgorithm;
import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.TlsVersion;
import io.github.pqtls.internal.Failures;
import io.github.pqtls.internal.Text;
import io.github.pqtls.internal.gate.RefusedException;
import io.github.pqtls.internal.gate.Verdict.Kind;
import io.github.pqtls.internal.gate.Verdict.Refused;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.tls.Capabilities;
import io.github.pqtls.internal.tls.Certificates;
import io.github.pqtls.internal.tls.Trust;
import io.github.pqtls.internal.tls.VerifyingTrustManager;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPromise;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.handler.codec.quic.BoringSSLContextOption;
import io.netty.handler.codec.quic.Quic;
import io.netty.handler.codec.quic.QuicChannel;
import io.netty.handler.codec.quic.QuicClientCodecBuilder;
import io.netty.handler.codec.quic.QuicConnectionCloseEvent;
import io.netty.handler.codec.quic.QuicSslContext;
import io.netty.handler.codec.quic.QuicSslContextBuilder;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.Future;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.channels.ClosedChannelException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Makes single QUIC handshakes for HTTP/3, with the BoringSSL in Netty's QUIC codec. It opens no stream. */
@SuppressWarnings("FutureReturnValueIgnored")
final class QuicHandshakes implements AutoCloseable {
    static final List<NamedGroup> GROUPS = Stream.of(NamedGroup.values())
            .filter(Capabilities.groups(TlsEngine.BORINGSSL)::contains)
            .toList();
    private static final int HANDSHAKE_FAILURE = 40;
    private static final int INSUFFICIENT_SECURITY = 71;

    final Question question;
    /** Those of the preference's groups that can be offered, best first. */
    final List<NamedGroup> accepted;

    private final Trust trust;
    private final Duration timeout;
    private final EventLoopGroup loop;

    /** What cannot be known over QUIC is left out of the reports. */
    private record Made(
            URI endpoint,
            InetSocketAddress address,
            NamedGroup group,
            String serverKey,
            Duration duration,
            long bytesSent,
            long bytesReceived)
            implements Handshake {
        @Override
        public TlsEngine engine() {
            return TlsEngine.BORINGSSL;
        }

        @Override
        public TlsVersion tlsVersion() {
            return TlsVersion.TLS_1_3;
        }

        @Override
        public Authentication authentication() {
            return Authentication.CLASSICAL;
        }

        @Override
        public String cipherSuite() {
            return "unknown";
        }

        @Override
        public boolean resumed() {
            return false;
        }

        @Override
        public boolean helloRetryRequest() {
            return false;
        }
    }

    /** Throws an IllegalArgumentException if the question cannot be asked here. */
    QuicHandshakes(Question question, Trust trust, Duration timeout) {
        CipherPreference preference = question.preference();
        this.question = question;
        this.accepted = Capabilities.offer(TlsEngine.BORINGSSL, preference);
        this.trust = trust;
        this.timeout = timeout;
        if (accepted.isEmpty()
                || !preference.certificates().contains(CertificateAlgorithm.CLASSICAL)
                || !preference.cipherSuites().isEmpty()) {
            throw new IllegalArgumentException("--quic cannot judge by " + preference + ". Netty's QUIC has the groups "
                    + GROUPS + ", no ML-DSA, and fixed cipher suites. Choose another --preference.");
        }
        if (!Quic.isAvailable()) {
            throw new IllegalArgumentException("--quic needs Netty's native QUIC library, which does not load ("
                    + Text.reason(Quic.unavailabilityCause())
                    + "). Give it a writable, executable folder in java.io.tmpdir or io.netty.native.workdir.");
        }
        this.loop = new MultiThreadIoEventLoopGroup(
                1, new DefaultThreadFactory("pqtls-quic", true), NioIoHandler.newFactory());
    }

    /** A handshake that offers this group alone, so that its success names the group. */
    Attempt offer(Route route, NamedGroup group) {
        Dial dial = new Dial(route, group);
        ChannelFuture socket = new Bootstrap()
                .group(loop)
                .channel(NioDatagramChannel.class)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline().addLast(dial, dial.codec());
                    }
                })
                // Connected, so that the kernel reports a closed port at once.
                .connect(route.address());
        socket.addListener(done -> {
            if (done.isSuccess()) {
                dial.start(socket.channel());
            } else {
                dial.ended.completeExceptionally(done.cause());
            }
        });
        Handshake handshake = null;
        IOException failure = null;
        try {
            handshake = dial.ended
                    .orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS)
                    .join();
        } catch (CompletionException e) {
            failure = dial.explain(Failures.unwrap(e));
        }
        socket.channel().close().awaitUninterruptibly();
        // A server acknowledges the first datagram of a hello even if the second never comes.
        boolean unanswered = failure instanceof SocketTimeoutException && dial.certificate == null;
        return new Attempt(
                Attempt.outcome(failure, unanswered),
                TlsEngine.BORINGSSL,
                dial.helloBytes,
                handshake,
                dial.certificate,
                failure);
    }

    @Override
    public void close() {
        loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
    }

    /** One handshake. It sits under the codec and counts the datagrams' bytes. Only the loop writes its fields. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    private final class Dial extends ChannelDuplexHandler {
        final CompletableFuture<Handshake> ended = new CompletableFuture<>();
        volatile int helloBytes;
        volatile @Nullable X509Certificate certificate;

        private final Route route;
        private final NamedGroup group;
        private long sent;
        private volatile long received;
        private boolean flushed;
        private volatile @Nullable QuicConnectionCloseEvent goodbye;
        private volatile @Nullable CertificateException rejection;

        Dial(Route route, NamedGroup group) {
            this.route = route;
            this.group = group;
        }

        ChannelHandler codec() {
            QuicSslContext context = QuicSslContextBuilder.forClient()
                    .applicationProtocols("h3")
                    .endpointIdentificationAlgorithm("HTTPS")
                    .option(BoringSSLContextOption.GROUPS, new String[] {group.ianaName()})
                    // Netty keeps only that a check failed, and not why.
                    .trustManager(new VerifyingTrustManager(trust) {
                        @Override
                        public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
                                throws CertificateException {
                            certificate = chain[0];
                            try {
                                super.checkServerTrusted(chain, authType, engine);
                            } catch (CertificateException e) {
                                rejection = e;
                                throw e;
                            }
                        }
                    })
                    .build();
            return new QuicClientCodecBuilder()
                    .sslEngineProvider(channel -> context.newEngine(
                            channel.alloc(),
                            route.endpoint().serverName(),
                            route.endpoint().port()))
                    // An HTTP/3 server opens three streams of its own at once, and may hang up if it cannot.
                    .initialMaxStreamsUnidirectional(3)
                    .build();
        }

        void start(Channel socket) {
            long startedAt = System.nanoTime();
            Future<QuicChannel> quic = QuicChannel.newBootstrap(socket)
                    .handler(new ChannelInboundHandlerAdapter() {
                        /** The connection itself would linger for seconds before it failed. */
                        @Override
                        public void userEventTriggered(ChannelHandlerContext context, Object event) {
                            if (event instanceof QuicConnectionCloseEvent closed) {
                                goodbye = closed;
                                ended.completeExceptionally(new ClosedChannelException());
                            }
                        }

                        @Override
                        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                            ended.completeExceptionally(cause);
                        }
                    })
                    .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 0)
                    .remoteAddress(route.address())
                    .connect();
            quic.addListener(done -> {
                X509Certificate verified = certificate;
                if (!done.isSuccess() || verified == null) {
                    ended.completeExceptionally(
                            done.isSuccess() ? new IOException("the server showed no certificate") : done.cause());
                    return;
                }
                Handshake made = new Made(
                        route.endpoint().uri(),
                        route.address(),
                        group,
                        Certificates.keyName(verified),
                        Duration.ofNanos(System.nanoTime() - startedAt),
                        sent,
                        received);
                // HTTP/3's code for "no error".
                quic.getNow().close(true, 0x100, Unpooled.EMPTY_BUFFER);
                ended.complete(made);
            });
        }

        IOException explain(Throwable cause) {
            String start = "The QUIC handshake with " + route;
            if (rejection instanceof VerifyingTrustManager.Rejection) {
                return Failures.withCause(
                        new SSLHandshakeException(start + " failed: " + rejection.getMessage() + "."), rejection);
            }
            if (rejection != null) {
                return new SSLHandshakeException(
                        start + " failed: the server " + rejection.getMessage() + ", which Netty's QUIC cannot check.");
            }
            if (cause instanceof TimeoutException) {
                return new SocketTimeoutException(start + " did not end within " + Text.duration(timeout.toNanos())
                        + (received == 0
                                ? ": no datagram came back."
                                : ": the server stopped after " + received + " bytes."));
            }
            if (cause instanceof SocketException) {
                return new ConnectException("Cannot reach " + route + " over UDP: "
                        + (cause instanceof PortUnreachableException
                                ? "nothing listens on that port"
                                : Text.reason(cause))
                        + ".");
            }
            QuicConnectionCloseEvent goodbye = this.goodbye;
            if (goodbye == null || !goodbye.isTlsError()) {
                return new SSLHandshakeException(start + " failed: "
                        + (goodbye == null
                                ? Text.reason(cause)
                                : "the server closed it with the error " + goodbye.error())
                        + ".");
            }
            int alert = QuicConnectionCloseEvent.extractTlsError(goodbye.error());
            return certificate == null && (alert == HANDSHAKE_FAILURE || alert == INSUFFICIENT_SECURITY)
                    ? new RefusedException(new Refused(
                            Kind.NOTHING_IN_COMMON,
                            "refused an offer of " + group
                                    + " over QUIC, or its key fits none of the offered signature algorithms"))
                    : new SSLHandshakeException(start + " failed: the server sent the TLS alert " + alert + ".");
        }

        @Override
        public void write(ChannelHandlerContext context, Object datagram, ChannelPromise promise) {
            int bytes = ((DatagramPacket) datagram).content().readableBytes();
            sent += bytes;
            helloBytes += flushed ? 0 : bytes;
            context.write(datagram, promise);
        }

        @Override
        public void flush(ChannelHandlerContext context) {
            flushed = sent > 0;
            context.flush();
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object datagram) {
            received += ((DatagramPacket) datagram).content().readableBytes();
            context.fireChannelRead(datagram);
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            ended.completeExceptionally(cause);
        }
    }
}
