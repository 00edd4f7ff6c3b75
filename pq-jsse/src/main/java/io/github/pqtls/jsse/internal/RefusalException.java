package io.github.pqtls.jsse.internal;

import javax.net.ssl.SSLHandshakeException;

/** The preference refused a connection. Users know it as an SSLHandshakeException. */
public final class RefusalException extends SSLHandshakeException {
    private static final long serialVersionUID = 1L;

    RefusalException(String message) {
        super(message);
    }
}
