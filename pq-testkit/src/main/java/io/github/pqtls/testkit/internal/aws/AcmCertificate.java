package io.github.pqtls.testkit.internal.aws;

import io.github.pqtls.testkit.internal.pki.Pem;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A certificate that ACM holds. It keeps the private key only if that may be exported. */
record AcmCertificate(
        String arn,
        Type type,
        X509Certificate certificate,
        String chainPem,
        @Nullable PrivateKey exportableKey,
        Instant created) {
    enum Type {
        AMAZON_ISSUED,
        PRIVATE,
        IMPORTED
    }

    private static final int DNS_NAME = 2;

    String keyAlgorithm() {
        if (certificate.getPublicKey() instanceof RSAPublicKey rsa) {
            return "RSA_" + rsa.getModulus().bitLength();
        }
        int bits = ((ECPublicKey) certificate.getPublicKey())
                .getParams()
                .getOrder()
                .bitLength();
        return bits == 256 ? "EC_prime256v1" : "EC_secp" + bits + "r1";
    }

    String status() {
        return certificate.getNotAfter().toInstant().isBefore(Instant.now()) ? "EXPIRED" : "ISSUED";
    }

    String exportOption() {
        return exportableKey != null ? "ENABLED" : "DISABLED";
    }

    String keyPairOrigin() {
        return type == Type.IMPORTED ? "CUSTOMER_PROVIDED" : "AWS_MANAGED";
    }

    Output pem() {
        return new Output()
                .with("Certificate", Pem.of(certificate))
                .with("CertificateChain", chainPem.isEmpty() ? null : chainPem);
    }

    Output summary() {
        return common().with("SubjectAlternativeNameSummaries", names()).with("InUse", false);
    }

    Output detail() {
        return common().with("SubjectAlternativeNames", names())
                .with(
                        "Serial",
                        HexFormat.ofDelimiter(":")
                                .formatHex(certificate.getSerialNumber().toByteArray()))
                .with("Subject", certificate.getSubjectX500Principal().getName())
                .with("Issuer", certificate.getIssuerX500Principal().getName())
                .with("SignatureAlgorithm", certificate.getSigAlgName().toUpperCase(Locale.ROOT))
                .with("InUseBy", List.of())
                .with("Options", new Output().with("Export", exportOption()));
    }

    private Output common() {
        return new Output()
                .with("CertificateArn", arn)
                .with("DomainName", names().stream().findFirst().orElse(null))
                .with("Status", status())
                .with("Type", type.name())
                .with("KeyAlgorithm", keyAlgorithm())
                .with("NotBefore", certificate.getNotBefore().toInstant())
                .with("NotAfter", certificate.getNotAfter().toInstant())
                .with("CreatedAt", created)
                .with(type == Type.IMPORTED ? "ImportedAt" : "IssuedAt", created);
    }

    private List<String> names() {
        try {
            Collection<List<?>> names = certificate.getSubjectAlternativeNames();
            return names == null
                    ? List.of()
                    : names.stream()
                            .filter(name -> name.get(0).equals(DNS_NAME))
                            .map(name -> (String) name.get(1))
                            .toList();
        } catch (CertificateException unreadable) {
            return List.of();
        }
    }
}
