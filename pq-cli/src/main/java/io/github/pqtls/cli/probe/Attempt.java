package io.github.pqtls.cli.probe;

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
record Attempt(
        TlsEngine engine,
        int helloBytes,
        @Nullable Handshake handshake,
        @Nullable X509Certificate certificate,
        @Nullable Reason failure,
        boolean unanswered) {

    boolean secured() {
        return failure == null;
    }

    boolean is(Reason.Kind kind) {
        return failure != null && failure.kind() == kind;
    }

    boolean refused() {
        return failure != null && failure.refusal();
    }

    boolean badCertificate() {
        return failure != null && failure.badCertificate();
    }

    boolean answered() {
        return !unanswered && !is(Reason.Kind.NOT_CONNECTED);
    }

    boolean timedOut() {
        return is(Reason.Kind.TIMED_OUT);
    }
}
