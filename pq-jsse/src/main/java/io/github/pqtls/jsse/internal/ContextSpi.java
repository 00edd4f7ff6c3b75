package io.github.pqtls.jsse.internal;

import io.github.pqtls.internal.evidence.Version;
import io.github.pqtls.internal.tls.Sessions;
import java.net.Socket;
import java.security.KeyManagementException;
import java.security.Provider;
import java.security.SecureRandom;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLContextSpi;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSessionContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/** What stands behind the SSLContext. */
public final class ContextSpi extends SSLContextSpi {
    static final String CLIENTS_ONLY =
            "PqSslContext makes client connections only. Give the server an SSLContext of its own.";

    /** Only a name: it has no services, and is never registered. Netty takes a context of SunJSSE's to be the JDK's. */
    private static final Provider PROVIDER = new Provider("PqTls", Version.CURRENT, "Enforced post-quantum TLS") {};

    private final Connections connections;
    private final SSLSocketFactory sockets;
    private final SSLSessionContext serverSessions = new Sessions(System::nanoTime, () -> 0);

    private ContextSpi(Connections connections) {
        this.connections = connections;
        this.sockets = new PqSocketFactory() {
            @Override
            protected PqSocket over(Socket below, boolean autoClose) {
                return new PqSocket(new PqEngine(connections, null, -1), below, autoClose);
            }
        };
    }

    public static SSLContext contextOver(Connections connections) {
        return new SSLContext(new ContextSpi(connections), PROVIDER, "TLS") {};
    }

    @Override
    protected void engineInit(
            KeyManager @Nullable [] keys, TrustManager @Nullable [] trust, @Nullable SecureRandom random)
            throws KeyManagementException {
        throw new KeyManagementException(
                "This SSLContext is already initialised. Give key and trust managers to PqSslContext.builder().");
    }

    /** Always the same one, since HttpsURLConnection reuses a connection only for the factory that made it. */
    @Override
    protected SSLSocketFactory engineGetSocketFactory() {
        return sockets;
    }

    @Override
    protected SSLServerSocketFactory engineGetServerSocketFactory() {
        throw new UnsupportedOperationException(CLIENTS_ONLY);
    }

    @Override
    protected SSLEngine engineCreateSSLEngine() {
        return new PqEngine(connections, null, -1);
    }

    @Override
    protected SSLEngine engineCreateSSLEngine(@Nullable String host, int port) {
        return new PqEngine(connections, host, port);
    }

    /** It stays empty. Libraries set its limits without asking whether they will serve. */
    @Override
    protected SSLSessionContext engineGetServerSessionContext() {
        return serverSessions;
    }

    @Override
    protected SSLSessionContext engineGetClientSessionContext() {
        return connections.libraries().sessions;
    }

    @Override
    protected SSLParameters engineGetDefaultSSLParameters() {
        return new CallerOptions().toParameters(null);
    }

    @Override
    protected SSLParameters engineGetSupportedSSLParameters() {
        return engineGetDefaultSSLParameters();
    }
}
