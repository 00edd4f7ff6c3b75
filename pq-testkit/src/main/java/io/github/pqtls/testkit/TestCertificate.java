package io.github.pqtls.testkit;

import io.github.pqtls.testkit.internal.pki.Leaf;
import io.github.pqtls.testkit.internal.pki.Pem;
import io.github.pqtls.testkit.internal.pki.SingleKeyManager;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManager;

/** A certificate from a {@link TestCa}, with its private key. */
public final class TestCertificate {
    private final TestCa issuer;
    private final Leaf leaf;

    TestCertificate(TestCa issuer, Leaf leaf) {
        this.issuer = issuer;
        this.leaf = leaf;
    }

    TestCa issuer() {
        return issuer;
    }

    Leaf leaf() {
        return leaf;
    }

    /** The certificate itself. */
    public X509Certificate certificate() {
        return leaf.certificate();
    }

    /** The certificate, then its CA's. */
    public List<X509Certificate> chain() {
        return List.of(certificate(), issuer.certificate());
    }

    /** The certificate's private key. */
    public PrivateKey privateKey() {
        return leaf.privateKey();
    }

    /** Key managers that present this certificate, whichever issuers the peer asks for. */
    public KeyManager[] keyManagers() {
        return new KeyManager[] {new SingleKeyManager(privateKey(), chain())};
    }

    /** The certificate as PEM, without its CA's. */
    public String certificatePem() {
        return Pem.of(certificate());
    }

    /** The private key as unencrypted PKCS#8 PEM. */
    public String privateKeyPem() {
        return Pem.of("PRIVATE KEY", privateKey().getEncoded());
    }

    @Override
    public String toString() {
        return leaf.toString();
    }
}
