package io.github.pqtls.testkit.internal.pki;

import java.security.PrivateKey;
import java.security.cert.X509Certificate;

/** An issued certificate and its private key. */
public record Leaf(X509Certificate certificate, PrivateKey privateKey) {
    /** As users know it, and without the key. */
    @Override
    public String toString() {
        return "TestCertificate[" + certificate.getSubjectX500Principal() + "]";
    }
}
