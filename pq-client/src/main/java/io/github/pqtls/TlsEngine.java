package io.github.pqtls;

/**
 * The library that speaks TLS. Unless one is named, a client starts with one that loads and can honour its options, and
 * tries the others for a server that it cannot reach. Later releases may add constants, so give a switch a default.
 */
public enum TlsEngine {
    /** The AWS Common Runtime: s2n-tls on AWS-LC. Linux only. Has the three hybrids; does not resume sessions. */
    CRT,
    /** BoringSSL, in a copy of our own. Has X25519MLKEM768 as its only standard hybrid; resumes sessions. */
    BORINGSSL,
    /** BouncyCastle, in pure Java. Needs {@code org.bouncycastle:bctls-jdk18on}; does not resume sessions. */
    BOUNCY_CASTLE,
    /** The JDK's own TLS. Has the three hybrids from JDK 25.0.5 and from JDK 27, and none before; resumes sessions. */
    JDK
}
