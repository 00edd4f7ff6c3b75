package io.github.pqtls.internal.engine.netty;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.TlsVersion;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.net.Channels;
import io.netty.channel.Channel;
import io.netty.handler.ssl.SslHandler;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;

/** What the engines that are an SSLEngine have in common. */
public final class PipelineTls {
    private static final Pattern SINGLE_LABEL = Pattern.compile("[a-z]([a-z0-9-]{0,61}[a-z0-9])?");

    private PipelineTls() {}

    static String[] protocols(CipherPreference preference) {
        return preference.minimumTlsVersion() == TlsVersion.TLS_1_3
                ? new String[] {"TLSv1.3"}
                : new String[] {"TLSv1.3", "TLSv1.2"};
    }

    /** Left to themselves, the engines send no SNI for a name that lacks a dot. s2n-tls does, and servers route on it. */
    public static void nameServer(SSLEngine engine, String name) {
        if (SINGLE_LABEL.matcher(name).matches()) {
            SSLParameters parameters = engine.getSSLParameters();
            parameters.setServerNames(List.of(new SNIHostName(name)));
            engine.setSSLParameters(parameters);
        }
    }

    public static CompletableFuture<Wire> handshake(Channel channel, SslHandler tls) {
        CompletableFuture<Wire> result = new CompletableFuture<>();
        // The Handshaker keeps the time, and knows more about why it ran out.
        tls.setHandshakeTimeoutMillis(0);
        tls.setCloseNotifyFlushTimeoutMillis(100);
        channel.pipeline().addLast(tls);
        NettyWire wire = NettyWire.attach(channel, null);
        wire.trustEndOfStreamIf(tls.sslCloseFuture()::isSuccess);
        tls.handshakeFuture().addListener(done -> {
            if (!done.isSuccess()) {
                result.completeExceptionally(done.cause());
                return;
            }
            if (!tls.engine().getSession().getProtocol().equals("TLSv1.3")) {
                // Resuming TLS 1.2 skips the key exchange, which leaves the gate nothing to accept.
                tls.engine().getSession().invalidate();
            }
            // A server that ends TLS but not TCP leaves a connection that only looks usable.
            tls.sslCloseFuture().addListener(ended -> Channels.later(channel, wire::close));
            // Later, because the handler flushes the client's Finished only after this listener.
            Channels.later(channel, () -> result.complete(wire));
        });
        return result;
    }
}
