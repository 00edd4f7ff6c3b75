package io.github.pqtls.internal.facade;

import io.github.pqtls.Handshake;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.gate.RefusedException;
import io.github.pqtls.internal.gate.Verdict;
import io.github.pqtls.internal.tls.VerifyingTrustManager;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.security.cert.X509Certificate;
import org.jspecify.annotations.Nullable;

/**
 * How one handshake ended.
 *
 * @param helloBytes the size of the first ClientHello, or 0 if none was sent
 */
public record Attempt(
        Outcome outcome,
        TlsEngine engine,
        int helloBytes,
        @Nullable Handshake handshake,
        @Nullable X509Certificate certificate,
        @Nullable Throwable failure) {

    public enum Outcome {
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

    /** Finds the outcome from the failure, and from whether the ClientHello went unanswered. */
    public static Attempt of(
            TlsEngine engine,
            int helloBytes,
            @Nullable Handshake handshake,
            @Nullable X509Certificate certificate,
            @Nullable Throwable failure,
            boolean unanswered) {
        return new Attempt(outcome(failure, unanswered), engine, helloBytes, handshake, certificate, failure);
    }

    /** The failure for a server that refused an offer which another TLS stack made. The text completes "The server ...". */
    public static IOException nothingInCommon(String whatTheServerDid) {
        return new RefusedException(new Verdict.Refused(Verdict.Kind.NOTHING_IN_COMMON, whatTheServerDid));
    }

    private static Outcome outcome(@Nullable Throwable failure, boolean unanswered) {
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

    public boolean secured() {
        return outcome == Outcome.SECURED;
    }

    public boolean refused() {
        return failure instanceof RefusedException;
    }

    public boolean answered() {
        return outcome != Outcome.UNANSWERED && outcome != Outcome.NOT_CONNECTED;
    }

    public boolean timedOut() {
        return failure instanceof SocketTimeoutException;
    }
}
