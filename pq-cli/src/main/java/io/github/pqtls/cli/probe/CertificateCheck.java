package io.github.pqtls.cli.probe;

import io.github.pqtls.internal.gate.Reason;
import io.github.pqtls.internal.tls.Rejection;
import io.github.pqtls.internal.tls.Trust;
import io.github.pqtls.internal.tls.VerifyingTrustManager;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * The client's check of a server's certificate, for one handshake on another TLS stack that has no ML-DSA. It keeps
 * what it found, since a stack may keep only that the check failed.
 */
final class CertificateCheck {
    private final TrustManager manager;
    private volatile @Nullable X509Certificate certificate;
    private volatile @Nullable Reason rejection;

    CertificateCheck(Trust trust) {
        this.manager = new VerifyingTrustManager(trust) {
            @Override
            public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
                    throws CertificateException {
                certificate = chain[0];
                try {
                    super.checkServerTrusted(chain, authType, engine);
                } catch (Rejection e) {
                    rejection = e.reason;
                    throw e;
                }
            }
        };
    }

    TrustManager trustManager() {
        return manager;
    }

    /** What the server showed, accepted or not. */
    @Nullable
    X509Certificate certificate() {
        return certificate;
    }

    @Nullable
    Reason rejection() {
        return rejection;
    }
}
