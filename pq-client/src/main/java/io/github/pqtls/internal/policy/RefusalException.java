package io.github.pqtls.internal.policy;

import javax.net.ssl.SSLHandshakeException;

/** The preference refused a connection. A PqSslContext throws it as it is, and the SDK gets a PqPolicyException. */
public final class RefusalException extends SSLHandshakeException {
    private static final long serialVersionUID = 1L;

    public RefusalException(String message) {
        super(message);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
