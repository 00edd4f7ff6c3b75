package io.github.pqtls.internal.pool;

/** What an answer says about the server's load. */
public enum Strain {
    NONE,
    /** The server failed by its own account. */
    ERROR,
    /** The server asked for fewer requests. */
    THROTTLED
}
