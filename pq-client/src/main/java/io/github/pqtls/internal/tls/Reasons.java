package io.github.pqtls.internal.tls;

import io.github.pqtls.TlsVersion;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.gate.Gate;
import io.github.pqtls.internal.gate.HandshakeException;
import io.github.pqtls.internal.gate.Reason;
import io.github.pqtls.internal.gate.Verdict;
import io.github.pqtls.internal.text.Text;
import java.security.cert.X509Certificate;
import org.jspecify.annotations.Nullable;

/** Finds the reason for a failed handshake from what the gate and the trust manager saw, the same on every engine. */
public final class Reasons {
    /** A ClientHello with an ML-KEM share is above this size, and a classical one is well below. */
    private static final int LARGE_HELLO_BYTES = 1000;

    private Reasons() {}

    public static HandshakeException of(Throwable failure, Gate gate, Endpoint endpoint) {
        if (failure instanceof HandshakeException known) {
            return known;
        }
        Rejection rejection = Failures.find(failure, Rejection.class);
        if (rejection != null) {
            return rejection.asFailure();
        }
        String said = Text.reason(failure);
        Verdict.Accepted accepted = gate.accepted();
        Reason reason;
        if (gate.bytesReceived() == 0) {
            reason = unanswered(Reason.Kind.UNANSWERED, said + ", with no answer", gate, endpoint);
        } else if (gate.endedWithAlert() && accepted != null && accepted.version() == TlsVersion.TLS_1_2) {
            // In that version the server has used its key by now.
            reason =
                    new Reason(Reason.Kind.BROKEN, said + ". The server may want a client certificate, or another one");
        } else if (gate.endedWithAlert()) {
            reason = new Reason(
                    Reason.Kind.ABORTED,
                    said
                            + ". The server's key may fit none of this engine's signature algorithms, or the server may want a client certificate");
        } else {
            reason = new Reason(Reason.Kind.BROKEN, said);
        }
        return Failures.withCause(new HandshakeException(reason), failure);
    }

    /** What a server that wanted a client certificate got, without a full stop. */
    static String ofCertificate(ClientIdentity.@Nullable Key sent) {
        if (sent == null) {
            return "The server asked for a client certificate, and none was sent. Give the client a key manager that has one from a CA that the server names";
        }
        X509Certificate leaf = sent.chain().get(0);
        return "The server asked for a client certificate, and may not accept that of " + leaf.getSubjectX500Principal()
                + ", which " + leaf.getIssuerX500Principal() + " issued and which is valid until "
                + leaf.getNotAfter().toInstant();
    }

    /** How far a handshake had come when its time ran out. */
    public static Reason ofStall(Gate gate, Endpoint endpoint) {
        return gate.bytesReceived() == 0
                ? unanswered(Reason.Kind.TIMED_OUT, "the server sent nothing", gate, endpoint)
                : new Reason(Reason.Kind.TIMED_OUT, "the server stopped after " + gate.bytesReceived() + " bytes");
    }

    private static Reason unanswered(Reason.Kind kind, String what, Gate gate, Endpoint endpoint) {
        return gate.helloBytes() < LARGE_HELLO_BYTES
                ? new Reason(kind, what)
                : new Reason(
                        kind,
                        what + ". The ClientHello was " + gate.helloBytes()
                                + " bytes, and some firewalls drop one that is this large",
                        "Run `pqtls probe " + endpoint + "` to see whether a small one gets through");
    }
}
