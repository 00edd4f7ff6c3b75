package io.github.pqtls.internal.gate;

import java.io.Serializable;

/**
 * Why there is no connection. Code decides by the kind, and only people read the rest.
 *
 * @param what a clause with the facts, such as "the server chose TLS 1.2"
 * @param advice a sentence for a user of the library, without its full stop, or nothing
 */
public record Reason(Kind kind, String what, String advice) implements Verdict, Serializable {
    public enum Kind {
        NO_TLS,
        /** The application's client enabled no version and suite that the preference accepts. */
        NOTHING_ENABLED,
        /** The host and the name for SNI have preferences with nothing in common. */
        NAMES_DISAGREE,
        /** The client may only resume a session, and there is none. */
        NO_SESSION,
        OLD_VERSION,
        OTHER_GROUP,
        OTHER_SUITE,
        /** The server would take nothing that was offered. */
        NOTHING_IN_COMMON,
        /** Its certificates are of a kind that the preference does not accept, or that the engine cannot check. */
        OTHER_CERTIFICATE,
        WRONG_NAME,
        OUT_OF_DATE,
        UNTRUSTED,
        /** The application's trust or key manager threw something other than a verdict on the certificate. */
        MANAGER_FAILED,
        /** The server asked for the client's certificate, and then gave up. */
        CLIENT_CERTIFICATE,
        /** The server chose a key exchange for TLS 1.3, and then gave up with an alert. */
        ABORTED,
        /** The connection ended before the server had sent a byte. */
        UNANSWERED,
        /** The handshake succeeded, and what followed was not HTTP/2. */
        NO_HTTP_2,
        /** What the server sent is not TLS. */
        GARBLED,
        BROKEN,
        TIMED_OUT,
        NOT_CONNECTED
    }

    public Reason(Kind kind, String what) {
        this(kind, what, "");
    }

    /** Whether it is the preference that stands in the way. */
    public boolean refusal() {
        return switch (kind) {
            case NO_TLS, NOTHING_ENABLED, NAMES_DISAGREE -> true;
            case OLD_VERSION, OTHER_GROUP, OTHER_SUITE, NOTHING_IN_COMMON, OTHER_CERTIFICATE -> true;
            default -> false;
        };
    }

    public boolean badCertificate() {
        return kind == Kind.WRONG_NAME || kind == Kind.OUT_OF_DATE || kind == Kind.UNTRUSTED;
    }

    @Override
    public String toString() {
        return advice.isEmpty() ? what : what + ". " + advice;
    }
}
