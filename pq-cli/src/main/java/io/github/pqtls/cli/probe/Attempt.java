package io.github.pqtls.cli.probe;

import io.github.pqtls.Handshake;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.Failures;
import io.github.pqtls.internal.gate.RefusedException;
import io.github.pqtls.internal.tls.VerifyingTrustManager;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.security.cert.X509Certificate;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How one handshake ended.
 *
 * @param helloBytes the size of the first ClientHello, or 0 if none was sent
 */
record Attempt(
        Outcome outcome,
        TlsEngine engine,
        int helloBytes,
        @Nullable Handshake handshake,
        @Nullable X509Certificate certificate,
        @Nullable Throwable failure) {

    enum Outcome {
        SECURED,
        /** The server has no version that was offered. */
        OLD_VERSION,
        /** The server chose a group that is not accepted. */
        OTHER_GROUP,
        NOTHING_IN_COMMON,
        /** The certificate is of a kind that is not accepted. */
        OTHER_CERTIFICATE,
        BAD_CERTIFICATE,
        NOT_CONNECTED,
        /** Silence, a close or a reset was all that followed the ClientHello. */
        UNANSWERED,
        BROKEN
    }

    static Outcome outcome(@Nullable Throwable failure, boolean unanswered) {
        if (failure == null) {
            return Outcome.SECURED;
        }
        if (failure instanceof RefusedException refusal) {
            return switch (refusal.kind()) {
                case OLD_VERSION -> Outcome.OLD_VERSION;
                case OTHER_GROUP -> Outcome.OTHER_GROUP;
                case NOTHING_IN_COMMON -> Outcome.NOTHING_IN_COMMON;
                case OTHER_CERTIFICATE -> Outcome.OTHER_CERTIFICATE;
            };
        }
        if (failure instanceof ConnectException) {
            return Outcome.NOT_CONNECTED;
        }
        if (Failures.find(failure, VerifyingTrustManager.Rejection.class) != null) {
            return Outcome.BAD_CERTIFICATE;
        }
        return unanswered ? Outcome.UNANSWERED : Outcome.BROKEN;
    }

    boolean secured() {
        return outcome == Outcome.SECURED;
    }

    boolean refused() {
        return failure instanceof RefusedException;
    }

    boolean answered() {
        return outcome != Outcome.UNANSWERED && outcome != Outcome.NOT_CONNECTED;
    }

    boolean timedOut() {
        return failure instanceof SocketTimeoutException;
    }

    /** The client's own message, in the command's terms. */
    String problem() {
        if (failure == null) {
            return "";
        }
        String message = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        return refused()
                ? "The server " + message + "."
                : message.replaceAll("the (connection|tlsNegotiation)Timeout of ", "")
                        .replace(
                                "trustedCertificates(...)",
                                "--ca here, and with trustedCertificates(...) in the client")
                        .replaceAll(" Run `pqtls probe .*| with `pqtls probe`", "");
    }
}
