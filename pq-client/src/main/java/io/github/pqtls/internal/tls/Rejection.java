package io.github.pqtls.internal.tls;

import io.github.pqtls.internal.gate.Reason;
import java.security.cert.CertificateException;

/** Carries the trust manager's reason through a library, which wraps it in exceptions of its own. */
public final class Rejection extends CertificateException {
    private static final long serialVersionUID = 1L;

    public final Reason reason;

    Rejection(Reason reason) {
        super(reason.toString());
        this.reason = reason;
    }
}
