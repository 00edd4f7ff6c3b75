package io.github.pqtls;

/**
 * A kind of signature with which a server may prove who it is. ML-DSA (FIPS 204) is post-quantum, and needs the
 * BouncyCastle engine. Later releases may add constants.
 */
public enum CertificateAlgorithm {
    /** RSA, ECDSA and EdDSA. */
    CLASSICAL("classical"),
    /** ML-DSA in NIST's security category 2. */
    ML_DSA_44("ML-DSA-44"),
    /** ML-DSA in category 3. */
    ML_DSA_65("ML-DSA-65"),
    /** ML-DSA in category 5. */
    ML_DSA_87("ML-DSA-87");

    private final String text;

    CertificateAlgorithm(String text) {
        this.text = text;
    }

    /** Whether a quantum computer could not forge it. */
    public boolean postQuantum() {
        return this != CLASSICAL;
    }

    /** The usual name, such as {@code ML-DSA-65}. */
    @Override
    public String toString() {
        return text;
    }
}
