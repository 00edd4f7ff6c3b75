package io.github.pqtls.internal.facade;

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
public final class CertificateCheck {
    private final TrustManager manager;
    private volatile @Nullable X509Certificate certificate;
    private volatile @Nullable CertificateException failure;

    CertificateCheck(Trust trust) {
        this.manager = new VerifyingTrustManager(trust) {
            @Override
            public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
                    throws CertificateException {
                certificate = chain[0];
                try {
                    super.checkServerTrusted(chain, authType, engine);
                } catch (CertificateException e) {
                    failure = e;
                    throw e;
                }
            }
        };
    }

    public TrustManager trustManager() {
        return manager;
    }

    /** What the server showed, accepted or not. */
    public @Nullable X509Certificate certificate() {
        return certificate;
    }

    /** Why the certificate is bad, with the remedy. Among a failure's causes, it makes an {@link Attempt} say so. */
    public @Nullable CertificateException rejection() {
        return failure instanceof VerifyingTrustManager.Rejection ? failure : null;
    }

    /** Completes "The server ..." if its certificates are of a kind that could not be checked. */
    public @Nullable String uncheckable() {
        CertificateException failed = failure;
        return failed == null || failed instanceof VerifyingTrustManager.Rejection ? null : failed.getMessage();
    }
}
