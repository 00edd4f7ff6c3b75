package io.github.pqtls.testkit.internal.pki;

import io.github.pqtls.testkit.KeyType;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.x500.RDN;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A self-signed CA and the certificates that it signs. */
public final class Authority {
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
            this.certificate = sign(
                    keys.getPublic(),
                    draft(name, keys.getPublic(), Instant.now().plus(Duration.ofDays(3650)))
                            .addExtension(Extension.basicConstraints, true, new BasicConstraints(true))
                            .addExtension(
                                    Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign))
                            .addExtension(
                                    Extension.subjectKeyIdentifier,
                                    false,
                                    new JcaX509ExtensionUtils().createSubjectKeyIdentifier(keys.getPublic())));
        } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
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
            return sign(
                    key,
                    draft(commonName(names.get(0)), key, notAfter)
                            .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
                            .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes))
                            .addExtension(Extension.subjectAlternativeName, false, alternatives)
                            .addExtension(
                                    Extension.authorityKeyIdentifier,
                                    false,
                                    new JcaX509ExtensionUtils().createAuthorityKeyIdentifier(keys.getPublic())));
        } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
            throw new IllegalStateException("Cannot issue a certificate for " + names, e);
        }
    }

    private X509v3CertificateBuilder draft(X500Name subject, PublicKey key, Instant notAfter) {
        BigInteger serial = BigInteger.valueOf(ThreadLocalRandom.current().nextLong(1L << 62, Long.MAX_VALUE));
        Instant notBefore = Instant.now().minus(Duration.ofDays(2));
        return new JcaX509v3CertificateBuilder(name, serial, Date.from(notBefore), Date.from(notAfter), subject, key);
    }

    private X509Certificate sign(PublicKey subjectKey, X509v3CertificateBuilder draft)
            throws CertificateException, OperatorCreationException {
        JcaContentSignerBuilder signer = switch (keyType) {
            case RSA_2048 -> new JcaContentSignerBuilder("SHA256withRSA");
            case EC_P256 -> new JcaContentSignerBuilder("SHA256withECDSA");
            case ML_DSA_65 -> new JcaContentSignerBuilder("ML-DSA-65").setProvider(Keys.bouncyCastle());
        };
        JcaX509CertificateConverter converter = new JcaX509CertificateConverter();
        if (keyType == KeyType.ML_DSA_65 || Keys.isMlDsa(subjectKey)) {
            // The JDK knows ML-DSA only from version 24.
            converter.setProvider(Keys.bouncyCastle());
        }
        return converter.getCertificate(draft.build(signer.build(keys.getPrivate())));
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
