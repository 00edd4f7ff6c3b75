package io.github.pqtls.internal.tls;

import io.github.pqtls.CertificateAlgorithm;
import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.gate.Gate;
import io.github.pqtls.internal.gate.RefusedException;
import io.github.pqtls.internal.gate.Verdict;
import io.github.pqtls.internal.text.Text;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** How a handshake's outcome is worded, the same for the SDK's clients and for an SSLContext. */
public final class Explanations {
    /** A ClientHello with an ML-KEM share is above this size, and a classical one is well below. */
    private static final int LARGE_HELLO_BYTES = 1000;

    private Explanations() {}

    /**
     * The endpoint, what the server did, what is accepted, and what to do.
     *
     * @param dials follows the endpoint, and may be empty
     * @param onEngines whole sentences with a space after them, or nothing
     */
    public static String refusal(
            Endpoint endpoint, String dials, RefusedException refusal, CipherPreference preference, String onEngines) {
        return "Refused " + endpoint + dials + ": the server " + refusal.getMessage() + ". The preference accepts "
                + preference
                + ". No request was sent. " + onEngines + "Run `pqtls probe " + endpoint
                + "` to see what the server supports."
                + (preference.requiresPostQuantum() && refusal.kind() != Verdict.Kind.OTHER_CERTIFICATE
                        ? " If classical TLS will do for this host, give it CipherPreference.preferPostQuantum()."
                        : "");
    }

    public static String plaintext(Endpoint endpoint, CipherPreference preference) {
        return "Refused " + endpoint + ": it has no TLS. The preference accepts " + preference
                + ". No request was sent. Use an https:// endpoint, or let this host go unprotected with "
                + "cipherPreference(\"" + endpoint.host() + "\", CipherPreference.preferPostQuantum()).";
    }

    /** How the one engine that was tried may be the cause of a refusal. */
    public static String engineAdvice(Verdict.Kind kind, CipherPreference preference, TlsEngine engine) {
        if (kind == Verdict.Kind.OTHER_GROUP && engine == TlsEngine.CRT) {
            return "The CRT engine cannot limit its offer, so a server that has an accepted group can still choose "
                    + "another; TlsEngine.BORINGSSL and BOUNCY_CASTLE offer accepted groups only. ";
        }
        List<?> offered = Capabilities.offer(engine, preference);
        if (kind == Verdict.Kind.NOTHING_IN_COMMON
                && offered.size() < preference.groups().size()) {
            return "Of those groups the " + engine + " engine has only " + offered + "; another engine may have the "
                    + "server's. ";
        }
        return "";
    }

    /** What to do if these failures may mean that the server needs ML-DSA, and BouncyCastle was not among the engines. */
    public static String mlDsaAdvice(
            Collection<? extends Throwable> failures, CipherPreference preference, Collection<TlsEngine> engines) {
        boolean certain = failures.stream()
                .anyMatch(failure -> failure instanceof RefusedException refusal
                        && refusal.kind() == Verdict.Kind.OTHER_CERTIFICATE);
        if (engines.contains(TlsEngine.BOUNCY_CASTLE)
                || preference.certificates().stream().noneMatch(CertificateAlgorithm::postQuantum)
                || !(certain || failures.stream().anyMatch(Explanations::isHandshakeFailure))) {
            return "";
        }
        return (certain ? "ML-DSA needs" : "If the server has only an ML-DSA certificate, it needs")
                + " the BouncyCastle engine: add org.bouncycastle:bctls-jdk18on 1.87 or later, and name no other engine. ";
    }

    public static SSLHandshakeException withAdvice(SSLHandshakeException failure, String advice) {
        return advice.isEmpty()
                ? failure
                : Failures.withCause(
                        new SSLHandshakeException(failure.getMessage() + " " + advice.strip()), failure.getCause());
    }

    /** A certificate that was rejected gets no second opinion, and no engine has a newer TLS version than another. */
    public static boolean mayBeTheEngine(Throwable failure) {
        return failure instanceof RefusedException refused
                ? refused.kind() != Verdict.Kind.OLD_VERSION
                : Failures.find(failure, VerifyingTrustManager.Rejection.class) == null;
    }

    /** For what is neither a refusal nor a timeout. The peer is the endpoint, with its address where that is known. */
    public static SSLHandshakeException failure(Throwable failure, Gate gate, Endpoint endpoint, Object peer) {
        VerifyingTrustManager.Rejection rejection = Failures.find(failure, VerifyingTrustManager.Rejection.class);
        Throwable cause = rejection != null ? rejection : failure;
        String reason = Text.reason(cause);
        if (gate.bytesReceived() == 0) {
            reason += ", with no answer" + largeHelloHint(gate, endpoint);
        } else if (rejection == null && isHandshakeFailure(failure)) {
            reason += ". The server's key may fit none of this engine's signature algorithms, or the server may want "
                    + "a client certificate";
        }
        return Failures.withCause(
                new SSLHandshakeException("The TLS handshake with " + peer + " failed: " + reason + "."), cause);
    }

    /** How far a handshake had come when its time ran out. */
    public static String stall(Gate gate, Endpoint endpoint) {
        return gate.bytesReceived() == 0
                ? "the server sent nothing" + largeHelloHint(gate, endpoint)
                : "the server stopped after " + gate.bytesReceived() + " bytes";
    }

    /**
     * The warning for a connection that a lenient preference let through unprotected, or null if none is due.
     *
     * @param handshake null for plain HTTP
     */
    public static @Nullable String unprotected(
            Endpoint endpoint, CipherPreference preference, @Nullable Handshake handshake) {
        if ((handshake != null && handshake.postQuantum())
                || preference.groups().stream().noneMatch(NamedGroup::postQuantum)) {
            return null;
        }
        return "Traffic to " + endpoint + " is not post-quantum: "
                + (handshake == null
                        ? "it has no TLS"
                        : "it chose " + handshake.group() + " on " + handshake.tlsVersion())
                + ". This is logged once for each endpoint; the evidence counts all.";
    }

    public static IllegalArgumentException rejectedSetup(TlsEngine engine, Exception cause) {
        return new IllegalArgumentException(
                "The engine " + engine + " rejected the trusted certificates or the client key: " + Text.reason(cause)
                        + ". Check them, or name another engine.",
                cause);
    }

    /** The alert for a key that fits no offered signature. Some servers send it first, and some after their ServerHello. */
    private static boolean isHandshakeFailure(Throwable failure) {
        return Text.reason(failure).matches("(?is).*handshake.failure.*");
    }

    private static String largeHelloHint(Gate gate, Endpoint endpoint) {
        if (gate.helloBytes() < LARGE_HELLO_BYTES) {
            return "";
        }
        return ". The ClientHello was " + gate.helloBytes() + " bytes, and some firewalls drop one that is this large. "
                + "Run `pqtls probe " + endpoint + "` to see whether a small one gets through";
    }
}
