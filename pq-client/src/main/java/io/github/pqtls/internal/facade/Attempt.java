package io.github.pqtls.internal.facade;

import io.github.pqtls.Handshake;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.gate.Reason;
import java.security.cert.X509Certificate;
import org.jspecify.annotations.Nullable;

/**
 * How one handshake ended.
 *
 * @param helloBytes the size of the first ClientHello, or 0 if none was sent
 * @param failure null if it succeeded. Unless that is a refusal, its facts name the server too.
 * @param unanswered whether silence, a close or a reset was all that followed the ClientHello
 */
public record Attempt(
        TlsEngine engine,
        int helloBytes,
        @Nullable Handshake handshake,
        @Nullable X509Certificate certificate,
        @Nullable Reason failure,
        boolean unanswered) {

    public boolean secured() {
        return failure == null;
    }

    public boolean is(Reason.Kind kind) {
        return failure != null && failure.kind() == kind;
    }

    public boolean refused() {
        return failure != null && failure.refusal();
    }

    public boolean badCertificate() {
        return failure != null && failure.badCertificate();
    }

    public boolean answered() {
        return !unanswered && !is(Reason.Kind.NOT_CONNECTED);
    }

    public boolean timedOut() {
        return is(Reason.Kind.TIMED_OUT);
    }
}
