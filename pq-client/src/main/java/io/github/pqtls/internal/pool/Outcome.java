package io.github.pqtls.internal.pool;

/** How a request left its connection. Only the first two keep it. */
public enum Outcome {
    REUSABLE,
    /** The request was given up before its first byte. */
    UNUSED,
    /** The server answered, and said that it closes the connection. */
    SERVER_CLOSING,
    /** The connection's engine cannot read this server's answers, and nor will its idle siblings. */
    UNFIT,
    /** The request was cancelled or broke midway, which says nothing about the path. */
    ABANDONED,
    /** The connection closed before any answer came. */
    RESET,
    /** No answer came in time. */
    SILENT;

    public boolean lost() {
        return this == RESET || this == SILENT;
    }

    public boolean answered() {
        return this == REUSABLE || this == SERVER_CLOSING;
    }
}
