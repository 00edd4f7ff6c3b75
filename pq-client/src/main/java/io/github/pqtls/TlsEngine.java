package io.github.pqtls;

/** The library that speaks TLS. Unless one is named, a client takes the first that loads and can honour its options. */
public enum TlsEngine {
    /** The AWS Common Runtime: s2n-tls on AWS-LC. Linux only. Has the three hybrids; does not resume sessions. */
    CRT,
    /** BoringSSL through Netty. Has X25519MLKEM768 as its only standard hybrid; resumes sessions. */
    BORINGSSL,
    /** BouncyCastle, in pure Java. Needs {@code org.bouncycastle:bctls-jdk18on}; does not resume sessions. */
    BOUNCY_CASTLE
}
