package io.github.pqtls.cli.probe;

import io.github.pqtls.internal.tls.Certificates;
import java.security.cert.X509Certificate;
import java.time.Instant;

/** What is reported of a server's certificate. */
record CertificateFacts(String key, String signature, String subject, String issuer, Instant notAfter) {
    static CertificateFacts of(X509Certificate certificate) {
        return new CertificateFacts(
                Certificates.keyName(certificate),
                Certificates.signatureName(certificate),
                certificate.getSubjectX500Principal().getName(),
                certificate.getIssuerX500Principal().getName(),
                certificate.getNotAfter().toInstant());
    }
}
