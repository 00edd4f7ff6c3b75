package io.github.pqtls.internal.engine;

/** What sets one engine apart from another. */
public enum Trait {
    /** It is an SSLEngine, which any client can use. Otherwise it brings sockets and HTTP of its own. */
    SSL_ENGINE,
    /** A trust manager checks its certificates, so the JVM's rules hold and no DNS name vouches for an address. */
    TRUST_MANAGER,
    LIMITS_OFFER,
    LIMITS_SUITES,
    RESUMES,
    ML_DSA,
    /** It takes client keys that are neither RSA nor EC. */
    RARE_KEYS,
    /** It signs with a client key that cannot be exported. */
    OPAQUE_KEYS,
    /** It can close one direction and read on. */
    HALF_CLOSE,
    /** Its ClientHello gets through some firewalls that drop the others', and it never stalls on purpose. */
    SMALL_HELLO,
    /** It seeds a random generator once for each Java thread, which the clones of a snapshot would share. */
    SEEDS_PER_THREAD
}
