package io.github.pqtls.testkit.internal.pki;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import org.bouncycastle.jsse.provider.BouncyCastleJsseProvider;

/** Makes trust managers for one CA. */
public final class Trust {
    private Trust() {}

    public static X509ExtendedTrustManager in(X509Certificate ca) {
        try {
            KeyStore anchors = KeyStore.getInstance("JKS");
            anchors.load(null, null);
            anchors.setCertificateEntry("ca", ca);
            boolean mlDsa = Keys.isMlDsa(ca.getPublicKey());
            TrustManagerFactory factory = mlDsa
                    ? BouncyCastleJars.needed(
                            "Trust in an ML-DSA CA",
                            () -> TrustManagerFactory.getInstance(
                                    "PKIX", new BouncyCastleJsseProvider(Keys.bouncyCastle())))
                    : TrustManagerFactory.getInstance("PKIX");
            factory.init(anchors);
            X509ExtendedTrustManager manager = (X509ExtendedTrustManager) factory.getTrustManagers()[0];
            return mlDsa ? new Reparsing(manager) : manager;
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException("Cannot make a trust manager for " + ca.getSubjectX500Principal(), e);
        }
    }

    /** A certificate checks its own signature, and one parsed by a JDK before 24 cannot if that is ML-DSA. */
    private static final class Reparsing extends X509ExtendedTrustManager {
        private final X509ExtendedTrustManager delegate;

        Reparsing(X509ExtendedTrustManager delegate) {
            this.delegate = delegate;
        }

        private static X509Certificate[] reparse(X509Certificate[] chain) throws CertificateException {
            CertificateFactory factory = CertificateFactory.getInstance("X.509", Keys.bouncyCastle());
            X509Certificate[] parsed = new X509Certificate[chain.length];
            for (int i = 0; i < chain.length; i++) {
                parsed[i] =
                        (X509Certificate) factory.generateCertificate(new ByteArrayInputStream(chain[i].getEncoded()));
            }
            return parsed;
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            delegate.checkClientTrusted(reparse(chain), authType);
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
                throws CertificateException {
            delegate.checkClientTrusted(reparse(chain), authType, socket);
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
                throws CertificateException {
            delegate.checkClientTrusted(reparse(chain), authType, engine);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            delegate.checkServerTrusted(reparse(chain), authType);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
                throws CertificateException {
            delegate.checkServerTrusted(reparse(chain), authType, socket);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
                throws CertificateException {
            delegate.checkServerTrusted(reparse(chain), authType, engine);
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return delegate.getAcceptedIssuers();
        }
    }
}
