package io.github.pqtls.internal.tls;

import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.gate.HandshakeException;
import io.github.pqtls.internal.gate.Reason;
import java.security.cert.CertificateException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Carries a manager's reason through a library, which wraps it in exceptions of its own. */
public final class Rejection extends CertificateException {
    private static final long serialVersionUID = 1L;

    public final Reason reason;

    Rejection(Reason reason, @Nullable Throwable cause) {
        super(reason.toString(), cause);
        this.reason = reason;
    }

    /** As with the JDK's TLS, its cause is what the manager threw. */
    HandshakeException asFailure() {
        return Failures.withCause(new HandshakeException(reason), Objects.requireNonNullElse(getCause(), this));
    }
}
