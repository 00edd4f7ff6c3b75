package io.github.pqtls.cli.probe;

import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Map;

/** What is reported of a server's certificate. */
record CertificateFacts(String key, String signature, String subject, String issuer, Instant notAfter) {
    /** JDK 17 knows these by number only. */
    private static final Map<String, String> NAMES = Map.of(
            "2.16.840.1.101.3.4.3.17", "ML-DSA-44",
            "2.16.840.1.101.3.4.3.18", "ML-DSA-65",
            "2.16.840.1.101.3.4.3.19", "ML-DSA-87");

    static CertificateFacts of(X509Certificate certificate) {
        return new CertificateFacts(
                key(certificate.getPublicKey()),
                NAMES.getOrDefault(certificate.getSigAlgOID(), certificate.getSigAlgName()),
                certificate.getSubjectX500Principal().getName(),
                certificate.getIssuerX500Principal().getName(),
                certificate.getNotAfter().toInstant());
    }

    private static String key(PublicKey key) {
        if (key instanceof RSAPublicKey rsa) {
            return "RSA-" + rsa.getModulus().bitLength();
        }
        if (key instanceof ECPublicKey ec) {
            return "EC-" + ec.getParams().getCurve().getField().getFieldSize();
        }
        return NAMES.getOrDefault(key.getAlgorithm(), key.getAlgorithm());
    }
}
