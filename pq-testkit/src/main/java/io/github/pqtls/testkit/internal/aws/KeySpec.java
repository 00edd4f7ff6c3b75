package io.github.pqtls.testkit.internal.aws;

import io.github.pqtls.testkit.internal.pki.Keys;
import java.security.KeyPair;
import java.util.List;
import java.util.stream.Stream;

/** The kinds of KMS key, under KMS's names. Each has one usage here. */
enum KeySpec {
    SYMMETRIC_DEFAULT(Usage.ENCRYPT_DECRYPT, 256),
    HMAC_224(Usage.GENERATE_VERIFY_MAC, 224),
    HMAC_256(Usage.GENERATE_VERIFY_MAC, 256),
    HMAC_384(Usage.GENERATE_VERIFY_MAC, 384),
    HMAC_512(Usage.GENERATE_VERIFY_MAC, 512),
    RSA_2048(Usage.SIGN_VERIFY, 2048),
    RSA_3072(Usage.SIGN_VERIFY, 3072),
    RSA_4096(Usage.SIGN_VERIFY, 4096),
    ECC_NIST_P256(Usage.SIGN_VERIFY, 256),
    ECC_NIST_P384(Usage.SIGN_VERIFY, 384),
    ECC_NIST_P521(Usage.SIGN_VERIFY, 521),
    ML_DSA_44(Usage.SIGN_VERIFY, 44),
    ML_DSA_65(Usage.SIGN_VERIFY, 65),
    ML_DSA_87(Usage.SIGN_VERIFY, 87);

    enum Usage {
        ENCRYPT_DECRYPT("EncryptionAlgorithms"),
        GENERATE_VERIFY_MAC("MacAlgorithms"),
        SIGN_VERIFY("SigningAlgorithms");

        /** The response member that lists a key's algorithms. */
        final String member;

        Usage(String member) {
            this.member = member;
        }
    }

    final Usage usage;
    /** In bits, or for ML-DSA the number of the parameter set. */
    final int size;

    KeySpec(Usage usage, int size) {
        this.usage = usage;
        this.size = size;
    }

    static KeySpec read(Input in, String member) {
        return valueOf(
                in.optionalChoice(member, Stream.of(values()).map(KeySpec::name).toArray(String[]::new)));
    }

    boolean isMlDsa() {
        return name().startsWith("ML_DSA");
    }

    List<String> algorithms() {
        return switch (this) {
            case SYMMETRIC_DEFAULT -> List.of(name());
            case HMAC_224, HMAC_256, HMAC_384, HMAC_512 -> List.of("HMAC_SHA_" + size);
            case RSA_2048, RSA_3072, RSA_4096 ->
                Stream.of("RSASSA_PKCS1_V1_5_SHA_", "RSASSA_PSS_SHA_")
                        .flatMap(scheme -> Stream.of(scheme + 256, scheme + 384, scheme + 512))
                        .toList();
            case ECC_NIST_P256, ECC_NIST_P384 -> List.of("ECDSA_SHA_" + size);
            case ECC_NIST_P521 -> List.of("ECDSA_SHA_512");
            case ML_DSA_44, ML_DSA_65, ML_DSA_87 -> List.of("ML_DSA_SHAKE_256");
        };
    }

    /** Never a shared pair, even for RSA: a test may check that one key rejects another's signature. */
    KeyPair newPair() {
        return switch (this) {
            case RSA_2048, RSA_3072, RSA_4096 -> Keys.newRsa(size);
            case ECC_NIST_P256, ECC_NIST_P384, ECC_NIST_P521 -> Keys.newEc("secp" + size + "r1");
            case ML_DSA_44, ML_DSA_65, ML_DSA_87 -> Keys.newMlDsa("ML-DSA-" + size);
            default -> throw new IllegalStateException(this + " has no key pair");
        };
    }
}
