package io.github.pqtls.agent.internal.upgrade;

import io.github.pqtls.internal.policy.AgentPolicy;
import io.github.pqtls.jsse.internal.PqSocket;
import io.github.pqtls.jsse.internal.PqSocketFactory;
import java.io.IOException;
import java.io.InputStream;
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

/** One of SunJSSE's contexts. Only its client sockets and its engines are ours. */
final class UpgradedContext extends SSLContextSpi {
    final SSLContextSpi spi;
    final SSLContext jdk;
    final AgentPolicy policy;

    UpgradedContext(SSLContextSpi spi, Provider provider, AgentPolicy policy) {
        this.spi = spi;
        this.jdk = new SSLContext(spi, provider, "TLS") {};
        this.policy = policy;
    }

    @Override
    protected void engineInit(
            KeyManager @Nullable [] keys, TrustManager @Nullable [] trust, @Nullable SecureRandom random)
            throws KeyManagementException {
        jdk.init(keys, trust, random);
    }

    @Override
    protected SSLSocketFactory engineGetSocketFactory() {
        SSLSocketFactory jdks = jdk.getSocketFactory();
        return new PqSocketFactory() {
            @Override
            protected PqSocket over(Socket below, boolean autoClose) {
                SSLEngine options = jdk.createSSLEngine();
                options.setUseClientMode(true);
                return new UpgradedSocket(new UpgradedEngine(UpgradedContext.this, options), jdks, below, autoClose);
            }

            /** This one is for servers. */
            @Override
            public Socket createSocket(Socket below, @Nullable InputStream consumed, boolean autoClose)
                    throws IOException {
                return jdks.createSocket(below, consumed, autoClose);
            }

            @Override
            public String[] getDefaultCipherSuites() {
                return jdks.getDefaultCipherSuites();
            }

            @Override
            public String[] getSupportedCipherSuites() {
                return jdks.getSupportedCipherSuites();
            }
        };
    }

    @Override
    protected SSLServerSocketFactory engineGetServerSocketFactory() {
        return jdk.getServerSocketFactory();
    }

    @Override
    protected SSLEngine engineCreateSSLEngine() {
        return undecided(jdk.createSSLEngine());
    }

    @Override
    protected SSLEngine engineCreateSSLEngine(@Nullable String host, int port) {
        return undecided(jdk.createSSLEngine(host, port));
    }

    private SSLEngine undecided(SSLEngine jdks) {
        return new PqTlsEngine(jdks, held -> {
            UpgradedEngine ours = new UpgradedEngine(this, jdks);
            return ours.takesOver(held) ? ours : jdks;
        });
    }

    @Override
    protected SSLSessionContext engineGetServerSessionContext() {
        return jdk.getServerSessionContext();
    }

    @Override
    protected SSLSessionContext engineGetClientSessionContext() {
        return jdk.getClientSessionContext();
    }

    @Override
    protected SSLParameters engineGetDefaultSSLParameters() {
        return jdk.getDefaultSSLParameters();
    }

    @Override
    protected SSLParameters engineGetSupportedSSLParameters() {
        return jdk.getSupportedSSLParameters();
    }
}
