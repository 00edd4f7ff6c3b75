package io.github.pqtls.internal.gate;

import io.github.pqtls.Authentication;
import io.github.pqtls.CertificateAlgorithm;
import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.agent.Agent;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * Sees one handshake's bytes before the engine does. The bytes that complete an unacceptable answer never reach the
 * engine, so it derives no keys and can send no request. One thread at a time feeds it, and any may read its counts.
 */
@SuppressWarnings("NonAtomicVolatileUpdate")
public final class Gate {
    private final CipherPreference preference;
    private final AnswerParser parser = new AnswerParser();
    private final Records records = new Records();
    private volatile @Nullable Verdict verdict;
    private volatile String serverKey = "unknown";
    private volatile Authentication authentication = Authentication.UNKNOWN;
    private volatile long helloBytes;
    private volatile long bytesSent;
    private volatile long bytesReceived;

    public Gate(CipherPreference preference) {
        this.preference = preference;
    }

    /** Reads the server's next bytes and leaves the buffer as it was. If this throws, the engine must not get them. */
    public void admit(ByteBuffer bytes) throws HandshakeException {
        checkOpen();
        bytesReceived += bytes.remaining();
        records.follow(bytes.duplicate());
        if (bytesReceived > AnswerParser.HANDSHAKE_BYTES) {
            verdict = new Reason(
                    Reason.Kind.BROKEN,
                    "the server's handshake is over the limit of " + AnswerParser.HANDSHAKE_BYTES / 1024 + " KiB");
        } else if (verdict == null) {
            ServerAnswer answer = parser.feed(bytes.duplicate());
            verdict = answer == null ? null : Verdict.of(answer, preference);
        }
        checkOpen();
    }

    /** For the client's next bytes, before they leave. The buffer stays as it is. */
    public void sending(ByteBuffer bytes) {
        if (bytesSent == 0) {
            Agent.claim(bytes);
        }
        bytesSent += bytes.remaining();
        if (bytesReceived == 0) {
            helloBytes = bytesSent;
        }
    }

    /** Throws once the gate has shut, which is for good. */
    public void checkOpen() throws HandshakeException {
        if (verdict instanceof Reason reason) {
            throw new HandshakeException(reason);
        }
    }

    /** What the server chose, if it is acceptable. It is unauthenticated until the engine ends the handshake. */
    public Verdict.@Nullable Accepted accepted() {
        return verdict instanceof Verdict.Accepted accepted ? accepted : null;
    }

    /** Null unless the server has chosen TLS 1.2. It is known before the verdict, and only to the thread that feeds the gate. */
    public @Nullable String tls12Suite() {
        return parser.tls12Suite();
    }

    /** For when the engine has ended the handshake. Throws unless the gate accepted that handshake. */
    public Verdict.Accepted confirm() throws SSLHandshakeException {
        Verdict.Accepted accepted = accepted();
        if (accepted == null) {
            throw new SSLHandshakeException("the engine finished a handshake that the gate did not accept");
        }
        return accepted;
    }

    /** The gate cannot read certificates, which TLS 1.3 encrypts. An engine that shows them says so here. */
    public void authenticated(String key, Authentication how) throws SSLHandshakeException {
        serverKey = key;
        authentication = how;
        checkAuthentication();
    }

    /** The trust manager has seen to this already, unless the handshake went round it. */
    private void checkAuthentication() throws SSLHandshakeException {
        if (authentication != Authentication.POST_QUANTUM
                && !preference.certificates().contains(CertificateAlgorithm.CLASSICAL)) {
            verdict = new Reason(Reason.Kind.OTHER_CERTIFICATE, "the server did not prove who it is with ML-DSA");
        }
        checkOpen();
    }

    /** What users are told of a handshake that the engine has ended. */
    public Handshake report(Endpoint endpoint, InetSocketAddress address, TlsEngine engine, Duration duration)
            throws SSLHandshakeException {
        checkAuthentication();
        Verdict.Accepted accepted = confirm();
        return new Negotiated(
                endpoint.uri(),
                address,
                engine,
                accepted.version(),
                accepted.group(),
                accepted.cipherSuite(),
                serverKey,
                authentication,
                accepted.resumed(),
                accepted.helloRetry(),
                duration,
                bytesSent,
                bytesReceived);
    }

    /** The size of the first ClientHello. */
    public long helloBytes() {
        return helloBytes;
    }

    /** Whether the ClientHello has been sent, and no byte has come back. */
    public boolean helloUnanswered() {
        return helloBytes > 0 && bytesReceived == 0;
    }

    public boolean endedWithAlert() {
        return records.lastWasAlert;
    }

    public long bytesReceived() {
        return bytesReceived;
    }
}
