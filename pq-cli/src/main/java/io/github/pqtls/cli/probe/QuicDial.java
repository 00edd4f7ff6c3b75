package io.github.pqtls.cli.probe;

import io.github.pqtls.Authentication;
import io.github.pqtls.Handshake;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.TlsVersion;
import io.github.pqtls.internal.gate.Reason;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.text.Text;
import io.github.pqtls.internal.tls.Certificates;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.DatagramPacket;
import io.netty.handler.codec.quic.BoringSSLContextOption;
import io.netty.handler.codec.quic.QuicChannel;
import io.netty.handler.codec.quic.QuicClientCodecBuilder;
import io.netty.handler.codec.quic.QuicConnectionCloseEvent;
import io.netty.handler.codec.quic.QuicSslContext;
import io.netty.handler.codec.quic.QuicSslContextBuilder;
import io.netty.util.concurrent.Future;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.net.SocketException;
import java.net.URI;
import java.nio.channels.ClosedChannelException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One QUIC handshake. It sits under the codec and counts the datagrams' bytes. Only the loop writes its fields. */
@SuppressWarnings({"NonAtomicVolatileUpdate", "FutureReturnValueIgnored"})
final class QuicDial extends ChannelDuplexHandler {
    private static final int HANDSHAKE_FAILURE = 40;
    private static final int INSUFFICIENT_SECURITY = 71;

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
            return QuicHandshakes.ENGINE.name();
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

    final CompletableFuture<Handshake> ended = new CompletableFuture<>();
    volatile int helloBytes;

    private final Route destination;
    private final NamedGroup group;
    private final CertificateCheck check;
    private final Duration timeout;
    private long sent;
    private volatile long received;
    private boolean flushed;
    private volatile @Nullable QuicConnectionCloseEvent goodbye;

    QuicDial(Route destination, NamedGroup group, CertificateCheck check, Duration timeout) {
        this.check = check;
        this.timeout = timeout;
        this.destination = destination;
        this.group = group;
    }

    ChannelHandler codec() {
        QuicSslContext context = QuicSslContextBuilder.forClient()
                .applicationProtocols("h3")
                .endpointIdentificationAlgorithm("HTTPS")
                .option(BoringSSLContextOption.GROUPS, new String[] {group.ianaName()})
                .trustManager(check.trustManager())
                .build();
        return new QuicClientCodecBuilder()
                .sslEngineProvider(channel -> context.newEngine(
                        channel.alloc(),
                        destination.endpoint().serverName(),
                        destination.endpoint().port()))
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
                .remoteAddress(destination.address())
                .connect();
        quic.addListener(done -> {
            X509Certificate verified = check.certificate();
            if (!done.isSuccess() || verified == null) {
                ended.completeExceptionally(
                        done.isSuccess() ? new IOException("the server showed no certificate") : done.cause());
                return;
            }
            Handshake made = new Made(
                    destination.endpoint().uri(),
                    destination.address(),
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

    Reason explain(Throwable cause) {
        String start = "The QUIC handshake with " + destination;
        Reason rejection = check.rejection();
        if (rejection != null) {
            String failed = start + " failed: " + rejection.what();
            return rejection.badCertificate()
                    ? new Reason(rejection.kind(), failed, rejection.advice())
                    : new Reason(Reason.Kind.BROKEN, failed + ", which Netty's QUIC cannot check");
        }
        if (cause instanceof TimeoutException) {
            return new Reason(
                    Reason.Kind.TIMED_OUT,
                    start + " did not end within " + Text.duration(timeout.toNanos())
                            + (received == 0
                                    ? ": no datagram came back"
                                    : ": the server stopped after " + received + " bytes"));
        }
        if (cause instanceof SocketException) {
            return new Reason(
                    Reason.Kind.NOT_CONNECTED,
                    "Cannot reach " + destination + " over UDP: "
                            + (cause instanceof PortUnreachableException
                                    ? "nothing listens on that port"
                                    : Text.reason(cause)));
        }
        QuicConnectionCloseEvent goodbye = this.goodbye;
        if (goodbye == null || !goodbye.isTlsError()) {
            return new Reason(
                    Reason.Kind.BROKEN,
                    start + " failed: "
                            + (goodbye == null
                                    ? Text.reason(cause)
                                    : "the server closed it with the error " + goodbye.error()));
        }
        int alert = QuicConnectionCloseEvent.extractTlsError(goodbye.error());
        return check.certificate() == null && (alert == HANDSHAKE_FAILURE || alert == INSUFFICIENT_SECURITY)
                ? new Reason(
                        Reason.Kind.NOTHING_IN_COMMON,
                        "the server refused an offer of " + group
                                + " over QUIC, or its key fits none of the offered signature algorithms")
                : new Reason(Reason.Kind.BROKEN, start + " failed: the server sent the TLS alert " + alert);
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
