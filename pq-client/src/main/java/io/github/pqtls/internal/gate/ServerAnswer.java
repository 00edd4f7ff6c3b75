package io.github.pqtls.internal.gate;

/** What the cleartext start of a server's handshake amounts to. Numbers are as on the wire. */
public sealed interface ServerAnswer {
    int TLS_1_2 = 0x0303;
    int TLS_1_3 = 0x0304;

    /** The server went on without an elliptic-curve or ML-KEM exchange. */
    int NO_GROUP = -1;

    /** The parameters that the server chose. */
    record Choice(int version, int group, int cipherSuite, boolean resumed, boolean helloRetry)
            implements ServerAnswer {}

    /** The server gave up. */
    record Alert(int description) implements ServerAnswer {}

    /** The bytes are not a valid handshake. */
    record Malformed(String problem) implements ServerAnswer {}
}
