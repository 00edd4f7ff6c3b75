package io.github.pqtls.cli.probe;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.Endpoint;
import io.github.pqtls.internal.Text;
import io.github.pqtls.internal.config.Trust;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.netty.PipelineTls;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.net.VerifyingTrustManager;
import io.netty.channel.Channel;
import io.netty.handler.ssl.SslHandler;
import java.security.GeneralSecurityException;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;

/** Offers TLS 1.2 alone, through the JDK. The client's engines always offer TLS 1.3 too, so they cannot ask. */
final class Tls12Engine implements Engine {
    private final SSLContext context;

    Tls12Engine(Trust trust) {
        try {
            context = SSLContext.getInstance("TLS");
            context.init(null, new TrustManager[] {new VerifyingTrustManager(trust)}, null);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM has no TLS: " + Text.reason(e), e);
        }
    }

    /** Never reported. The handshaker treats every engine that is an SSLEngine alike. */
    @Override
    public TlsEngine id() {
        return TlsEngine.BOUNCY_CASTLE;
    }

    @Override
    public CompletableFuture<Wire> secure(Channel channel, Endpoint endpoint, CipherPreference preference) {
        SSLEngine engine = context.createSSLEngine(endpoint.serverName(), endpoint.port());
        engine.setEnabledProtocols(new String[] {"TLSv1.2"});
        VerifyingTrustManager.prepare(engine);
        PipelineTls.nameServer(engine, endpoint.serverName());
        return PipelineTls.handshake(channel, new SslHandler(engine));
    }

    @Override
    public void close() {
        // Nothing native to free.
    }
}
