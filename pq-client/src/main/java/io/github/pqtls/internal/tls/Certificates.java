package io.github.pqtls.internal.tls;

import io.github.pqtls.CertificateAlgorithm;
import java.security.PublicKey;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Names the algorithms of certificates. JDK 17, JDK 25 and BouncyCastle each have other names for ML-DSA, so this goes by numbers. */
public final class Certificates {
    static final Map<String, CertificateAlgorithm> ML_DSA_OIDS = Map.of(
            "2.16.840.1.101.3.4.3.17", CertificateAlgorithm.ML_DSA_44,
            "2.16.840.1.101.3.4.3.18", CertificateAlgorithm.ML_DSA_65,
            "2.16.840.1.101.3.4.3.19", CertificateAlgorithm.ML_DSA_87);
    /** The same in DER, as they follow an encoded public key's six bytes of headers. */
    private static final Map<String, CertificateAlgorithm> ML_DSA_KEYS = Map.of(
            "0609608648016503040311", CertificateAlgorithm.ML_DSA_44,
            "0609608648016503040312", CertificateAlgorithm.ML_DSA_65,
            "0609608648016503040313", CertificateAlgorithm.ML_DSA_87);

    private static final int IDENTIFIER_END = 17;

    private Certificates() {}

    /** Its subject alternative names, each a kind and a value. */
    public static List<List<?>> alternativeNames(X509Certificate certificate) {
        try {
            return List.copyOf(Objects.requireNonNullElse(certificate.getSubjectAlternativeNames(), List.of()));
        } catch (CertificateParsingException e) {
            return List.of();
        }
    }

    /** Whether it is a DNS name or an IP address (RFC 5280, section 4.2.1.6). */
    public static boolean namesAHost(List<?> alternativeName) {
        return Set.of(2, 7).contains(alternativeName.get(0));
    }

    /** Whatever is not ML-DSA counts as classical. */
    public static CertificateAlgorithm algorithmOf(PublicKey key) {
        byte[] der = key instanceof RSAPublicKey || key instanceof ECPublicKey ? null : key.getEncoded();
        return der == null || der.length < IDENTIFIER_END
                ? CertificateAlgorithm.CLASSICAL
                : ML_DSA_KEYS.getOrDefault(
                        HexFormat.of().formatHex(der, 6, IDENTIFIER_END), CertificateAlgorithm.CLASSICAL);
    }

    /** What its issuer signed it with. */
    static CertificateAlgorithm signatureOf(X509Certificate certificate) {
        return ML_DSA_OIDS.getOrDefault(certificate.getSigAlgOID(), CertificateAlgorithm.CLASSICAL);
    }

    /** Such as RSA-2048, EC-256, Ed25519 or ML-DSA-87. */
    public static String keyName(X509Certificate certificate) {
        PublicKey key = certificate.getPublicKey();
        if (key instanceof RSAPublicKey rsa) {
            return "RSA-" + rsa.getModulus().bitLength();
        }
        if (key instanceof ECPublicKey ec) {
            return "EC-" + ec.getParams().getCurve().getField().getFieldSize();
        }
        CertificateAlgorithm algorithm = algorithmOf(key);
        return algorithm.postQuantum() ? algorithm.toString() : key.getAlgorithm();
    }

    public static String signatureName(X509Certificate certificate) {
        CertificateAlgorithm algorithm = signatureOf(certificate);
        return algorithm.postQuantum() ? algorithm.toString() : certificate.getSigAlgName();
    }
}
