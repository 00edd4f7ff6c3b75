package io.github.pqtls.testkit.internal.pki;

import io.github.pqtls.testkit.KeyType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x500.RDN;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.ExtensionsGenerator;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.TBSCertificate;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.asn1.x509.V3TBSCertificateGenerator;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import shaded.pqtls.io.netty.util.NetUtil;

/**
 * A self-signed CA and the certificates that it signs. It uses only bcprov's ASN.1 classes, because bcpkix's builders do
 * not load beside the older bcprov that libraries such as the AWS Encryption SDK bring.
 */
public final class Authority {
    public static final Duration LEAF_LIFE = Duration.ofDays(365);

    private static final Pattern DNS_NAME = Pattern.compile("(\\*\\.)?[A-Za-z0-9_.-]{1,253}");
    private static final int MAX_COMMON_NAME = 64;

    private final KeyType keyType;
    private final KeyPair keys;
    private final X500Name name;
    private final X509Certificate certificate;

    public Authority(KeyType keyType) {
        this.keyType = keyType;
        this.keys = Keys.forAuthority(keyType);
        this.name = commonName("pq-testkit CA "
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()));
        try {
            ExtensionsGenerator extensions = new ExtensionsGenerator();
            extensions.addExtension(Extension.basicConstraints, true, new BasicConstraints(true));
            extensions.addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign));
            extensions.addExtension(Extension.subjectKeyIdentifier, false, new SubjectKeyIdentifier(keyIdentifier()));
            this.certificate = sign(name, keys.getPublic(), Instant.now().plus(Duration.ofDays(3650)), extensions);
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException("Cannot create a CA with a key of type " + keyType, e);
        }
    }

    public X509Certificate certificate() {
        return certificate;
    }

    public X509Certificate issue(PublicKey key, List<String> names, Instant notAfter) {
        if (names.isEmpty()) {
            throw new IllegalArgumentException("A certificate needs at least one host name or IP address");
        }
        GeneralNames alternatives =
                new GeneralNames(names.stream().map(Authority::alternativeName).toArray(GeneralName[]::new));
        KeyPurposeId[] purposes = {KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth};
        try {
            ExtensionsGenerator extensions = new ExtensionsGenerator();
            extensions.addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature));
            extensions.addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes));
            extensions.addExtension(Extension.subjectAlternativeName, false, alternatives);
            extensions.addExtension(
                    Extension.authorityKeyIdentifier, false, new AuthorityKeyIdentifier(keyIdentifier()));
            return sign(commonName(names.get(0)), key, notAfter, extensions);
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException("Cannot issue a certificate for " + names, e);
        }
    }

    private X509Certificate sign(X500Name subject, PublicKey key, Instant notAfter, ExtensionsGenerator extensions)
            throws IOException, GeneralSecurityException {
        V3TBSCertificateGenerator draft = new V3TBSCertificateGenerator();
        draft.setSerialNumber(new ASN1Integer(ThreadLocalRandom.current().nextLong(1L << 62, Long.MAX_VALUE)));
        draft.setSignature(signatureAlgorithm());
        draft.setIssuer(name);
        draft.setStartDate(new Time(Date.from(Instant.now().minus(Duration.ofDays(2)))));
        draft.setEndDate(new Time(Date.from(notAfter)));
        draft.setSubject(subject);
        draft.setSubjectPublicKeyInfo(info(key));
        draft.setExtensions(extensions.generate());
        TBSCertificate body = draft.generateTBSCertificate();

        Signature signer = switch (keyType) {
            case RSA_2048 -> Signature.getInstance("SHA256withRSA");
            case EC_P256 -> Signature.getInstance("SHA256withECDSA");
            case ML_DSA_65 -> Signature.getInstance("ML-DSA-65", Keys.bouncyCastle());
        };
        signer.initSign(keys.getPrivate());
        signer.update(body.getEncoded(ASN1Encoding.DER));
        byte[] der = new DERSequence(new ASN1Encodable[] {body, body.getSignature(), new DERBitString(signer.sign())})
                .getEncoded(ASN1Encoding.DER);

        // The JDK knows ML-DSA only from version 24.
        CertificateFactory factory = keyType == KeyType.ML_DSA_65 || Keys.isMlDsa(key)
                ? CertificateFactory.getInstance("X.509", Keys.bouncyCastle())
                : CertificateFactory.getInstance("X.509");
        return (X509Certificate) factory.generateCertificate(new ByteArrayInputStream(der));
    }

    private AlgorithmIdentifier signatureAlgorithm() {
        return switch (keyType) {
            case RSA_2048 -> new AlgorithmIdentifier(PKCSObjectIdentifiers.sha256WithRSAEncryption, DERNull.INSTANCE);
            case EC_P256 -> new AlgorithmIdentifier(X9ObjectIdentifiers.ecdsa_with_SHA256);
            // One identifier names both the key and its signatures.
            case ML_DSA_65 -> info(keys.getPublic()).getAlgorithm();
        };
    }

    /** The first method of RFC 5280, section 4.2.1.2. */
    private byte[] keyIdentifier() throws NoSuchAlgorithmException {
        return MessageDigest.getInstance("SHA-1")
                .digest(info(keys.getPublic()).getPublicKeyData().getBytes());
    }

    private static SubjectPublicKeyInfo info(PublicKey key) {
        return SubjectPublicKeyInfo.getInstance(key.getEncoded());
    }

    private static X500Name commonName(String name) {
        String fitted = name.substring(0, Math.min(name.length(), MAX_COMMON_NAME));
        return new X500Name(new RDN[] {new RDN(BCStyle.CN, new DERUTF8String(fitted))});
    }

    private static GeneralName alternativeName(String name) {
        if (NetUtil.isValidIpV4Address(name) || NetUtil.isValidIpV6Address(name)) {
            return new GeneralName(GeneralName.iPAddress, name);
        }
        if (!DNS_NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("\"" + name + "\" is neither an ASCII host name nor an IP address");
        }
        return new GeneralName(GeneralName.dNSName, name);
    }
}
