package io.github.pqtls.internal.tls;

import java.security.AlgorithmConstraints;
import java.security.CryptoPrimitive;
import java.security.Security;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rules for certificates that this JVM was given, beyond those that a JDK comes with. */
public final class CertificatePolicy {
    private static final String REVOCATION = "com.sun.net.ssl.checkRevocation";
    private static final String FOR_PATHS = "jdk.certpath.disabledAlgorithms";
    private static final String FOR_CURVES = "jdk.disabled.namedCurves";
    private static final String FOR_TLS = "jdk.tls.disabledAlgorithms";

    /** From JDK 17 to 25. One that a later JDK adds counts as given, which is the safe side. */
    private static final Set<String> SHIPPED = Set.of(
            "MD2",
            "MD5",
            "MD5withRSA",
            "SHA1 jdkCA & usage TLSServer",
            "SHA1 usage SignedJAR & denyAfter 2019-01-01",
            "RSA keySize < 1024",
            "DSA keySize < 1024",
            "EC keySize < 224",
            "include jdk.disabled.namedCurves");

    /** Most entries for TLS name a protocol or a suite. These name a certificate's key or signature. */
    private static final Pattern ABOUT_CERTIFICATES = Pattern.compile(
            "(?i)(RSA|EC|ECDSA|EdDSA|Ed25519|Ed448|RSASSA-PSS|secp\\w+|(SHA|MD)[-\\w/]*)( .*)?|.* usage .*CertificateSignature.*");

    private CertificatePolicy() {}

    /**
     * What the JDK does for a trust manager that is not shown the connection: it holds each certificate that is not itself
     * trusted to the JVM's disabled algorithms, and to the client's constraints.
     */
    static void apply(X509Certificate[] chain, X509Certificate[] trusted, @Nullable AlgorithmConstraints clients)
            throws CertificateException {
        Set<CryptoPrimitive> signing = Set.of(CryptoPrimitive.SIGNATURE);
        for (AlgorithmConstraints rules : clients == null ? List.of(Jvm.RULES) : List.of(Jvm.RULES, clients)) {
            for (X509Certificate certificate : chain) {
                if (!Arrays.asList(trusted).contains(certificate)
                        && !(rules.permits(signing, certificate.getPublicKey())
                                && rules.permits(signing, certificate.getSigAlgName(), null))) {
                    throw new CertificateException(
                            "the algorithm constraints forbid the " + Certificates.keyName(certificate)
                                    + " key or the " + Certificates.signatureName(certificate) + " signature of "
                                    + certificate.getSubjectX500Principal());
                }
            }
        }
    }

    /** Loaded when it is first needed, since that starts the JDK's TLS. */
    private static final class Jvm {
        static final AlgorithmConstraints RULES = JdkTls.defaultConstraints();
    }

    /** One such rule, as it was set, or null if there is none. */
    public static @Nullable String givenRule() {
        if (Boolean.getBoolean(REVOCATION)) {
            return REVOCATION + "=true";
        }
        return givenIn(List.of(FOR_PATHS, FOR_TLS, FOR_CURVES));
    }

    /** One that the JDK applies only when its trust manager is given the engine. */
    static @Nullable String givenRuleForTls() {
        return givenIn(List.of(FOR_TLS));
    }

    private static @Nullable String givenIn(List<String> properties) {
        for (String property : properties) {
            for (String listed : Objects.requireNonNullElse(Security.getProperty(property), "")
                    .split(",", -1)) {
                String entry = listed.strip();
                if (!entry.isEmpty()
                        && !SHIPPED.contains(entry)
                        && (property.equals(FOR_PATHS)
                                || ABOUT_CERTIFICATES.matcher(entry).matches())) {
                    return "\"" + entry + "\" in " + property;
                }
            }
        }
        return null;
    }
}
