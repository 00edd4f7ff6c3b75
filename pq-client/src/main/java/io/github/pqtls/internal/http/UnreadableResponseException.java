package io.github.pqtls.internal.http;

import java.net.ProtocolException;

/** The connection's engine cannot read a response that another engine may. */
public final class UnreadableResponseException extends ProtocolException {
    private static final long serialVersionUID = 1L;

    public UnreadableResponseException(String message) {
        super(message);
    }
}
