package io.github.pqtls.internal.pool;

import org.jspecify.annotations.Nullable;

/** How a request left its connection. Only the first two keep it. */
public enum Outcome {
    REUSABLE,
    /** The request was given up before its first byte. */
    UNUSED,
    /** The server answered, and said that it closes the connection. */
    SERVER_CLOSING,
    /** The connection's engine cannot read this server's answers, and nor will its idle siblings. */
    UNREADABLE,
    /** The request was cancelled or broke midway, which says nothing about the path. */
    ABANDONED,
    /** The connection closed before any answer came. */
    RESET,
    /** No answer came in time. */
    SILENT;

    /** Why this outcome ends its connection, or null if it does not. */
    @Nullable
    CloseReason closeReason() {
        return switch (this) {
            case REUSABLE, UNUSED -> null;
            case SERVER_CLOSING -> CloseReason.SERVER_CLOSING;
            case UNREADABLE -> CloseReason.UNREADABLE;
            case ABANDONED -> CloseReason.REQUEST_ABANDONED;
            case RESET -> CloseReason.RESET;
            case SILENT -> CloseReason.SILENT;
        };
    }

    public boolean lost() {
        return this == RESET || this == SILENT;
    }

    public boolean answered() {
        return this == REUSABLE || this == SERVER_CLOSING;
    }
}
