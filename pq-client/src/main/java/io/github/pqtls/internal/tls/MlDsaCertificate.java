package io.github.pqtls.internal.tls;

import java.math.BigInteger;
import java.security.InvalidKeyException;
import java.security.KeyFactory;
import java.security.NoSuchAlgorithmException;
import java.security.Principal;
import java.security.Provider;
import java.security.PublicKey;
import java.security.SignatureException;
import java.security.cert.CertificateEncodingException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.X509EncodedKeySpec;
import java.util.Date;
import java.util.Set;
import javax.security.auth.x500.X500Principal;
import org.jspecify.annotations.Nullable;

/**
 * A certificate signed with ML-DSA, which has that signature checked by a provider that is not registered. The JDK's own
 * path validation, with all of the JVM's rules, then works on a JDK that has no ML-DSA, also in a user's trust manager.
 */
@SuppressWarnings({"deprecation", "serial", "JavaUtilDate"})
final class MlDsaCertificate extends X509Certificate {
    private final X509Certificate parsed;
    private final Provider provider;

    MlDsaCertificate(X509Certificate parsed, Provider provider) {
        this.parsed = parsed;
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

    @Override
    public void checkValidity() throws CertificateExpiredException, CertificateNotYetValidException {
        parsed.checkValidity();
    }

    @Override
    public void checkValidity(Date date) throws CertificateExpiredException, CertificateNotYetValidException {
        parsed.checkValidity(date);
    }

    @Override
    public int getVersion() {
        return parsed.getVersion();
    }

    @Override
    public BigInteger getSerialNumber() {
        return parsed.getSerialNumber();
    }

    @Override
    public Principal getIssuerDN() {
        return parsed.getIssuerDN();
    }

    @Override
    public Principal getSubjectDN() {
        return parsed.getSubjectDN();
    }

    @Override
    public X500Principal getIssuerX500Principal() {
        return parsed.getIssuerX500Principal();
    }

    @Override
    public X500Principal getSubjectX500Principal() {
        return parsed.getSubjectX500Principal();
    }

    @Override
    public Date getNotBefore() {
        return parsed.getNotBefore();
    }

    @Override
    public Date getNotAfter() {
        return parsed.getNotAfter();
    }

    @Override
    public byte[] getTBSCertificate() throws CertificateEncodingException {
        return parsed.getTBSCertificate();
    }

    @Override
    public byte[] getSignature() {
        return parsed.getSignature();
    }

    @Override
    public String getSigAlgName() {
        return parsed.getSigAlgName();
    }

    @Override
    public String getSigAlgOID() {
        return parsed.getSigAlgOID();
    }

    @Override
    public byte[] getSigAlgParams() {
        return parsed.getSigAlgParams();
    }

    @Override
    public boolean[] getIssuerUniqueID() {
        return parsed.getIssuerUniqueID();
    }

    @Override
    public boolean[] getSubjectUniqueID() {
        return parsed.getSubjectUniqueID();
    }

    @Override
    public boolean[] getKeyUsage() {
        return parsed.getKeyUsage();
    }

    @Override
    public int getBasicConstraints() {
        return parsed.getBasicConstraints();
    }

    @Override
    public byte[] getEncoded() throws CertificateEncodingException {
        return parsed.getEncoded();
    }

    @Override
    public PublicKey getPublicKey() {
        return parsed.getPublicKey();
    }

    @Override
    public boolean hasUnsupportedCriticalExtension() {
        return parsed.hasUnsupportedCriticalExtension();
    }

    @Override
    public Set<String> getCriticalExtensionOIDs() {
        return parsed.getCriticalExtensionOIDs();
    }

    @Override
    public Set<String> getNonCriticalExtensionOIDs() {
        return parsed.getNonCriticalExtensionOIDs();
    }

    @Override
    public byte[] getExtensionValue(String oid) {
        return parsed.getExtensionValue(oid);
    }

    @Override
    public String toString() {
        return parsed.toString();
    }
}
