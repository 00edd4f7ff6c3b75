package io.github.pqtls.agent.internal.upgrade;

import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.util.List;
import java.util.Objects;
import org.bouncycastle.tls.SignatureAndHashAlgorithm;
import org.bouncycastle.tls.SignatureScheme;
import org.jspecify.annotations.Nullable;

/** TLS's signature schemes (RFC 8446, section 4.2.3), under the names by which the JDK's TLS asks the JVM's providers. */
final class Signatures {
    private static final String PSS = "RSASSA-PSS";
    private static final List<String> HASHES = List.of("", "MD5", "SHA1", "SHA224", "SHA256", "SHA384", "SHA512");
    private static final List<String> OLD_KINDS = List.of("", "RSA", "DSA", "ECDSA");

    private Signatures() {}

    /** Of a list of BouncyCastle's, those that are known here. */
    static List<Integer> schemes(@Nullable List<?> algorithms) {
        return Objects.requireNonNullElse(algorithms, List.of()).stream()
                .map(algorithm -> SignatureScheme.from((SignatureAndHashAlgorithm) algorithm))
                .filter(scheme -> !name(scheme).isEmpty())
                .toList();
    }

    static List<String> names(List<Integer> schemes) {
        return schemes.stream().map(Signatures::name).distinct().toList();
    }

    static String keyType(int scheme) {
        return switch (name(scheme).replaceFirst(".*with", "")) {
            case "ECDSA" -> "EC";
            case "DSA" -> "DSA";
            case "Ed25519", "Ed448" -> "EdDSA";
            default -> scheme >= SignatureScheme.rsa_pss_pss_sha256 ? PSS : "RSA";
        };
    }

    /** The others are offered for TLS 1.2 only. */
    static boolean servesTls13(int scheme) {
        return !name(scheme).endsWith("withRSA")
                && !name(scheme).endsWith("withDSA")
                && !name(scheme).startsWith("SHA224");
    }

    // The key picks the provider, so it must come before the parameters.

    static Signature verifier(int scheme, PublicKey key) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(name(scheme));
        signature.initVerify(key);
        return withParameters(scheme, signature);
    }

    static Signature signer(int scheme, PrivateKey key) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(name(scheme));
        signature.initSign(key);
        return withParameters(scheme, signature);
    }

    private static Signature withParameters(int scheme, Signature signature) throws GeneralSecurityException {
        if (SignatureScheme.isRSAPSS(scheme)) {
            int bits = 256
                    + 128
                            * (scheme
                                    - (keyType(scheme).equals(PSS)
                                            ? SignatureScheme.rsa_pss_pss_sha256
                                            : SignatureScheme.rsa_pss_rsae_sha256));
            String digest = "SHA-" + bits;
            signature.setParameter(new PSSParameterSpec(digest, "MGF1", new MGF1ParameterSpec(digest), bits / 8, 1));
        }
        return signature;
    }

    /** Empty if it is unknown. An old scheme is a hash in its first byte, and a kind of key in its second. */
    private static String name(int scheme) {
        if (SignatureScheme.isRSAPSS(scheme)) {
            return PSS;
        }
        if (scheme == SignatureScheme.ed25519 || scheme == SignatureScheme.ed448) {
            return scheme == SignatureScheme.ed25519 ? "Ed25519" : "Ed448";
        }
        int hash = scheme >> 8;
        int kind = scheme & 0xFF;
        return hash > 0 && hash < HASHES.size() && kind > 0 && kind < OLD_KINDS.size()
                ? HASHES.get(hash) + "with" + OLD_KINDS.get(kind)
                : "";
    }
}
