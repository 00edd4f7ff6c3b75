package io.github.pqtls.internal.tls;

import java.security.InvalidKeyException;
import java.security.KeyFactory;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.PublicKey;
import java.security.SignatureException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.X509EncodedKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * A certificate signed with ML-DSA, which has that signature checked by a provider that is not registered. The JDK's own
 * path validation, with all of the JVM's rules, then works on a JDK that has no ML-DSA, also in a user's trust manager.
 */
@SuppressWarnings("serial")
final class MlDsaCertificate extends ForwardingCertificate {
    private final Provider provider;

    MlDsaCertificate(X509Certificate parsed, Provider provider) {
        super(parsed);
        this.provider = provider;
    }

    @Override
    public void verify(PublicKey key)
            throws CertificateException, NoSuchAlgorithmException, InvalidKeyException, SignatureException {
        try {
            parsed.verify(
                    KeyFactory.getInstance("ML-DSA", provider).generatePublic(new X509EncodedKeySpec(key.getEncoded())),
                    provider);
        } catch (InvalidKeySpecException e) {
            throw new InvalidKeyException("The issuer's key is not an ML-DSA key.", e);
        }
    }

    @Override
    public void verify(PublicKey key, @Nullable String otherProvider)
            throws CertificateException, NoSuchAlgorithmException, InvalidKeyException, SignatureException {
        verify(key);
    }

    @Override
    public void verify(PublicKey key, @Nullable Provider otherProvider)
            throws CertificateException, NoSuchAlgorithmException, InvalidKeyException, SignatureException {
        verify(key);
    }
}
