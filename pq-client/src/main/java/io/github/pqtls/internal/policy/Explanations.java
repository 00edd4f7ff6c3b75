package io.github.pqtls.internal.policy;

import io.github.pqtls.CertificateAlgorithm;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.Engines;
import io.github.pqtls.internal.engine.Trait;
import io.github.pqtls.internal.gate.HandshakeException;
import io.github.pqtls.internal.gate.Reason;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;

/** Turns reasons into messages, the same for every client. Advice is whole sentences with a space after them, or nothing. */
public final class Explanations {
    private Explanations() {}

    /** The endpoint, what the server did, what is accepted, and what to do. The dials follow the endpoint. */
    public static RefusalException refusal(EndpointPolicy at, String dials, Reason reason, String advice) {
        boolean classicalWouldPass = at.preference().requiresPostQuantum()
                && reason.advice().isEmpty()
                && reason.kind() != Reason.Kind.OTHER_CERTIFICATE;
        return new RefusalException("Refused " + at.endpoint() + dials + ": " + reason.what()
                + ". The preference accepts " + at.preference()
                + ". No request was sent. "
                + (reason.kind() == Reason.Kind.NOTHING_IN_COMMON
                                && at.preference().requiresPostQuantum()
                        ? "The usual cause is a server without post-quantum TLS. "
                        : "")
                + advice + remedy(at, reason)
                + (classicalWouldPass
                        ? " If classical TLS will do for this host, allow it with " + at.leniency() + "."
                        : ""));
    }

    static String firstRefusal(EndpointPolicy at, Reason reason) {
        return "Refused a connection to " + at.endpoint() + ": " + reason.what() + ". The preference accepts "
                + at.preference() + ". No request was sent over it. " + remedy(at, reason)
                + " This is logged once for each endpoint; the evidence counts all.";
    }

    /** For what is neither a refusal nor a timeout. The peer is the endpoint, with its address where that is known. */
    public static SSLHandshakeException failure(Object peer, HandshakeException failure, String advice) {
        String message = "The TLS handshake with " + peer + " failed: " + failure.reason() + ". " + advice;
        return Failures.withCause(new SSLHandshakeException(message.strip()), failure.getCause());
    }

    /** How the one engine that was tried may be the cause of a refusal. */
    public static String engineAdvice(EndpointPolicy at, Reason reason, Engine engine) {
        if (reason.kind() == Reason.Kind.OTHER_GROUP && !engine.has(Trait.LIMITS_OFFER)) {
            return "The " + engine
                    + " engine cannot limit its offer, so a server that has an accepted group can still choose another; the engines "
                    + Engines.with(Trait.LIMITS_OFFER, at.preference()) + " offer accepted groups only. ";
        }
        List<NamedGroup> offered = engine.offer(at.preference());
        return reason.kind() == Reason.Kind.NOTHING_IN_COMMON
                        && offered.size() < at.preference().groups().size()
                ? "Of those groups the " + engine + " engine has only " + offered
                        + "; another engine may have the server's. "
                : "";
    }

    /** What to do if these reasons may mean that the server has a key that none of the engines at hand can check. */
    public static String keyAdvice(EndpointPolicy at, List<Reason> reasons, Stream<Engine> atHand) {
        List<Reason.Kind> kinds = reasons.stream().map(Reason::kind).toList();
        boolean certain = kinds.contains(Reason.Kind.OTHER_CERTIFICATE);
        // A key that fits no offered signature gets an alert, before or after the ServerHello. So do the wrong groups.
        boolean possible = (kinds.contains(Reason.Kind.NOTHING_IN_COMMON) || kinds.contains(Reason.Kind.ABORTED))
                && !kinds.contains(Reason.Kind.OTHER_GROUP);
        List<Engine> tried = atHand.toList();
        if (!(certain || possible)
                || tried.stream().anyMatch(engine -> engine.has(Trait.ML_DSA))
                || at.preference().certificates().stream().noneMatch(CertificateAlgorithm::postQuantum)) {
            return "";
        }
        Engine able = Engines.firstWith(Trait.ML_DSA);
        boolean rareKeys = tried.stream().anyMatch(engine -> engine.has(Trait.RARE_KEYS));
        String keys = rareKeys ? "ML-DSA" : "Ed25519, P-521, RSA-PSS or ML-DSA";
        return (certain ? "ML-DSA needs" : "If the server's only key is " + keys + ", it needs") + " the " + able
                + " engine: add " + able.needs() + ", and name no other engine. ";
    }

    private static String remedy(EndpointPolicy at, Reason refusal) {
        return refusal.advice().isEmpty()
                ? "Run `pqtls probe " + at.endpoint() + "` to see what the server supports."
                : refusal.advice() + ".";
    }
}
