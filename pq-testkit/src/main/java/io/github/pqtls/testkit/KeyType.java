package io.github.pqtls.testkit;

/** The algorithm of a certificate's key. */
public enum KeyType {
    /** RSA, 2048 bits. Generating one is slow, so a JVM has one for all CAs and one for all leaves. */
    RSA_2048,
    /** ECDSA on P-256. */
    EC_P256,
    /** The post-quantum signature ML-DSA-65 (FIPS 204), from BouncyCastle. */
    ML_DSA_65
}
