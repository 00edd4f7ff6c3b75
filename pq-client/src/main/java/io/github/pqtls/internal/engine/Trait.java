package io.github.pqtls.internal.engine;

/** What sets one engine apart from another. */
public enum Trait {
    /**
     * It is an SSLEngine, which any client can use, and it asks trust and key managers. Otherwise it brings
     * sockets, HTTP and checks of its own.
     */
    SSL_ENGINE,
    LIMITS_OFFER,
    /** It can leave cipher suites and signature schemes out of its offer. */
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
