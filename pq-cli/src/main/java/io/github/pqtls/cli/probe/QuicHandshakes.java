package io.github.pqtls.cli.probe;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.Engines;
import io.github.pqtls.internal.gate.Reason;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.text.Text;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.handler.codec.quic.Quic;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Makes single QUIC handshakes for HTTP/3, with the BoringSSL in Netty's QUIC codec. It opens no stream. */
@SuppressWarnings("FutureReturnValueIgnored")
final class QuicHandshakes implements AutoCloseable {
    /** The codec's own copy of that library has the same groups. */
    static final Engine ENGINE = Engines.of(TlsEngine.BORINGSSL);

    static final List<NamedGroup> GROUPS = List.copyOf(ENGINE.groups());

    final Question question;
    /** Those of the preference's groups that can be offered, best first. */
    final List<NamedGroup> accepted;

    private final Supplier<CertificateCheck> checks;
    private final Duration timeout;
    private final EventLoopGroup loop;

    /** Throws an IllegalArgumentException if the question cannot be asked here. */
    QuicHandshakes(Question question, Supplier<CertificateCheck> checks, Duration timeout) {
        CipherPreference preference = question.preference();
        this.question = question;
        this.accepted = ENGINE.offer(preference);
        this.checks = checks;
        this.timeout = timeout;
        if (accepted.isEmpty()
                || question.requiresMlDsa()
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
    CompletableFuture<Attempt> offer(Route destination, NamedGroup group) {
        CertificateCheck check = checks.get();
        QuicDial dial = new QuicDial(destination, group, check, timeout);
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
                .connect(destination.address());
        socket.addListener(done -> {
            if (done.isSuccess()) {
                dial.start(socket.channel());
            } else {
                dial.ended.completeExceptionally(done.cause());
            }
        });
        return dial.ended.orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS).handle((handshake, cause) -> {
            Reason failure = cause == null ? null : dial.explain(cause);
            socket.channel().close();
            // A server acknowledges the first datagram of a hello even if the second never comes.
            boolean unanswered =
                    failure != null && failure.kind() == Reason.Kind.TIMED_OUT && check.certificate() == null;
            return new Attempt(ENGINE.name(), dial.helloBytes, handshake, check.certificate(), failure, unanswered);
        });
    }

    @Override
    public void close() {
        loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
    }
}
