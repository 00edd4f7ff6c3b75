package io.github.pqtls.internal.gate;

import javax.net.ssl.SSLHandshakeException;

/** One handshake was refused or failed. The policy words it for users, once it knows that no other will succeed. */
public final class HandshakeException extends SSLHandshakeException {
    private static final long serialVersionUID = 1L;

    private final Reason reason;

    public HandshakeException(Reason reason) {
        super(reason.toString());
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }
}
