package io.github.pqtls.internal.tls;

import io.github.pqtls.internal.text.Text;
import java.security.GeneralSecurityException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;

/** The JDK's own TLS, which is classical. It reaches an https proxy, and asks the probe's question about TLS 1.2. */
public final class JdkTls implements TlsProvider {
    private final SSLContext context;
    private final String[] protocols;

    public JdkTls(Trust trust, String... protocols) {
        this.protocols = protocols.clone();
        try {
            context = SSLContext.getInstance("TLS");
            context.init(null, new TrustManager[] {new VerifyingTrustManager(trust)}, null);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM has no TLS: " + Text.reason(e), e);
        }
    }

    @Override
    public SSLEngine newEngine(String host, int port) {
        SSLEngine engine = context.createSSLEngine(host, port);
        engine.setEnabledProtocols(protocols);
        VerifyingTrustManager.prepare(engine);
        ClientHellos.nameServer(engine, host);
        return engine;
    }
}
