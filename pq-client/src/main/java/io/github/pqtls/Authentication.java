package io.github.pqtls;

/** How a server proved who it is. It does not affect whether a recording can be read later; the key exchange does. */
public enum Authentication {
    /** ML-DSA made the handshake's signature, and every signature on the path to a trusted certificate. */
    POST_QUANTUM,
    /** At least one of those signatures was classical. */
    CLASSICAL,
    /** The engine does not show the server's certificates. The CRT is such an engine. */
    UNKNOWN
}
