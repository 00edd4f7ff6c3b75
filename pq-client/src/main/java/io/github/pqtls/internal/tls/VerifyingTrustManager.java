package io.github.pqtls.internal.tls;

import io.github.pqtls.internal.Text;
import java.net.Socket;
import java.security.cert.CertificateException;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.X509ExtendedTrustManager;

/** Verifies a server's chain and host name whatever the user's own trust manager does, and says which of them failed. */
public final class VerifyingTrustManager extends X509ExtendedTrustManager {
    private final Trust trust;

    public VerifyingTrustManager(Trust trust) {
        this.trust = trust;
    }

    /** Makes the engine a client that verifies its peer's host name, which none does by default. */
    public static void prepare(SSLEngine engine) {
        engine.setUseClientMode(true);
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        engine.setSSLParameters(parameters);
    }

    /** The certificate was rejected. The message has the cause and the remedy. */
    public static final class Rejection extends CertificateException {
        private static final long serialVersionUID = 1L;

        Rejection(String message, Throwable cause) {
            super(message);
            addSuppressed(cause);
        }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        trust.observer().accept(List.of(chain));
        try {
            // First, because the user's manager gets the engine and could turn its host-name check off.
            if (trust.custom()) {
                checkHostName(chain[0], authType, engine);
            }
            if (trust.manager() instanceof X509ExtendedTrustManager extended) {
                extended.checkServerTrusted(chain, authType, engine);
            } else {
                trust.manager().checkServerTrusted(chain, authType);
            }
        } catch (CertificateException e) {
            throw new Rejection(explain(chain, authType, engine, e), e);
        }
    }

    /** The JDK has no public host-name check. With the leaf as its own anchor, the name is all that is left to fail. */
    private static void checkHostName(X509Certificate leaf, String authType, SSLEngine engine)
            throws CertificateException {
        Trust.anchoredAt(List.of(leaf)).checkServerTrusted(new X509Certificate[] {leaf}, authType, engine);
    }

    private static String explain(X509Certificate[] chain, String authType, SSLEngine engine, Throwable failure) {
        try {
            checkHostName(chain[0], authType, engine);
        } catch (CertificateException e) {
            return "the server's certificate is for " + namesOf(chain[0]) + ", not for the host name "
                    + engine.getPeerHost() + ". Check the endpoint, or use a name that the certificate lists";
        }
        Instant now = Instant.now();
        for (X509Certificate certificate : chain) {
            Instant from = certificate.getNotBefore().toInstant();
            Instant until = certificate.getNotAfter().toInstant();
            if (now.isAfter(until) || now.isBefore(from)) {
                return "the certificate of " + certificate.getSubjectX500Principal()
                        + (now.isAfter(until) ? " expired at " + until : " is not valid before " + from)
                        + ". Renew it, or check this machine's clock";
            }
        }
        return "the server's certificate, issued by " + chain[chain.length - 1].getIssuerX500Principal()
                + ", is not trusted (" + Text.reason(failure)
                + "). If that CA is yours, name it with trustedCertificates(...)";
    }

    private static String namesOf(X509Certificate leaf) {
        Collection<List<?>> names;
        try {
            names = leaf.getSubjectAlternativeNames();
        } catch (CertificateParsingException e) {
            names = null;
        }
        return names == null
                ? leaf.getSubjectX500Principal().toString()
                : names.stream().limit(8).map(name -> name.get(1)).toList().toString();
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return trust.manager().getAcceptedIssuers();
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        throw noHostName();
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        throw noHostName();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        throw noHostName();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        throw noHostName();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        throw noHostName();
    }

    private static CertificateException noHostName() {
        return new CertificateException("Only a server behind an SSLEngine can have its host name verified.");
    }
}
