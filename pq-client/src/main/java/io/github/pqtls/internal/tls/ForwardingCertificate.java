package io.github.pqtls.internal.tls;

import java.math.BigInteger;
import java.security.InvalidKeyException;
import java.security.NoSuchAlgorithmException;
import java.security.NoSuchProviderException;
import java.security.Principal;
import java.security.Provider;
import java.security.PublicKey;
import java.security.SignatureException;
import java.security.cert.CertificateEncodingException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.security.cert.X509Certificate;
import java.util.Date;
import java.util.Set;
import javax.security.auth.x500.X500Principal;
import org.jspecify.annotations.Nullable;

/** A certificate that a subclass changes in one respect. */
@SuppressWarnings({"deprecation", "serial", "JavaUtilDate"})
abstract class ForwardingCertificate extends X509Certificate {
    final X509Certificate parsed;

    ForwardingCertificate(X509Certificate parsed) {
        this.parsed = parsed;
    }

    @Override
    public void verify(PublicKey key)
            throws CertificateException, NoSuchAlgorithmException, InvalidKeyException, NoSuchProviderException,
                    SignatureException {
        parsed.verify(key);
    }

    @Override
    public void verify(PublicKey key, @Nullable String provider)
            throws CertificateException, NoSuchAlgorithmException, InvalidKeyException, NoSuchProviderException,
                    SignatureException {
        parsed.verify(key, provider);
    }

    @Override
    public void verify(PublicKey key, @Nullable Provider provider)
            throws CertificateException, NoSuchAlgorithmException, InvalidKeyException, SignatureException {
        parsed.verify(key, provider);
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
