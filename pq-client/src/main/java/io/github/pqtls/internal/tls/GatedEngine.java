package io.github.pqtls.internal.tls;

import io.github.pqtls.Authentication;
import io.github.pqtls.TlsVersion;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.gate.Gate;
import io.github.pqtls.internal.gate.HandshakeException;
import io.github.pqtls.internal.gate.Reason;
import io.github.pqtls.internal.gate.Records;
import io.github.pqtls.internal.gate.Verdict;
import io.github.pqtls.internal.text.Text;
import java.nio.ByteBuffer;
import java.security.cert.X509Certificate;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * A library's engine behind the gate. The gate sees each of the server's handshake bytes first, and no application
 * byte passes either way until the library has ended a handshake that the gate accepted. A refusal is a
 * {@link HandshakeException} from {@code unwrap}.
 */
public final class GatedEngine extends ForwardingEngine {
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    private final Gate gate;
    private final Consultation call;
    private final Runnable releaser;

    /** Bytes that the gate has seen and the library has not yet consumed. The caller will offer them again. */
    private int seenAhead;

    private volatile boolean established;
    private volatile boolean answered;
    private boolean tls12;

    /** The gate must be new, and have the preference that the provider was set up for. */
    public GatedEngine(TlsProvider provider, Sessions.Line line, Target target, Gate gate) throws SSLException {
        super(provider.newEngine(target, line.key));
        this.gate = gate;
        this.call = new Consultation(target, line, this, provider, gate);
        // A local, so that the releaser does not hold this engine.
        SSLEngine library = delegate;
        this.releaser = () -> provider.free(library);
    }

    /** Without this, the application's managers are given this engine, on whichever thread drives it. */
    public void heldAs(Handle handle) {
        call.handle = handle;
    }

    /** Whether the library may have a ticket for this server. */
    public boolean mayResume() {
        return call.line.latest() != null;
    }

    @Override
    public SSLEngineResult wrap(ByteBuffer[] sources, int offset, int length, ByteBuffer target) throws SSLException {
        if (established) {
            return delegate.wrap(sources, offset, length, target);
        }
        synchronized (this) {
            gate.checkOpen();
            SSLEngineResult result = step(() -> delegate.wrap(NOTHING, target));
            gate.sending(target.slice(target.position() - result.bytesProduced(), result.bytesProduced()));
            return noteEnd(result);
        }
    }

    @Override
    public SSLEngineResult unwrap(ByteBuffer source, ByteBuffer[] targets, int offset, int length) throws SSLException {
        if (established) {
            return carry(source, targets, offset, length);
        }
        synchronized (this) {
            preview(source);
            SSLEngineResult result = step(() -> delegate.unwrap(source, targets, offset, length));
            seenAhead -= result.bytesConsumed();
            if (result.bytesProduced() > 0) {
                gate.confirm();
            }
            return noteEnd(result);
        }
    }

    /** Shows the gate the bytes that the next {@code unwrap} will start with, so that it can say early what is not TLS. */
    public synchronized void preview(ByteBuffer source) throws HandshakeException {
        int unseen = Math.max(0, source.remaining() - seenAhead);
        gate.admit(source.slice(source.limit() - unseen, unseen));
        seenAhead += unseen;
        if (gate.tls12Suite() != null) {
            // Resuming TLS 1.2 skips the key exchange, which leaves the gate nothing to accept.
            call.line.end();
        }
    }

    @Override
    public @Nullable Runnable getDelegatedTask() {
        Runnable task = delegate.getDelegatedTask();
        return task == null
                ? null
                : () -> call.during(() -> {
                    task.run();
                    return true;
                });
    }

    /** Frees the library's native memory, after which the engine cannot be used. It keeps nothing of the application's alive. */
    public Runnable releaser() {
        return releaser;
    }

    /**
     * A sentence on the client's certificate, if the server may have ended the connection because of it; otherwise null.
     * In TLS 1.3 it judges that only after the client's handshake has ended.
     */
    private @Nullable String doubtedCertificate() {
        return call.certificateWanted && !answered && !(established && tls12) ? Reasons.ofCertificate(call.key) : null;
    }

    @Override
    public Session getSession() {
        return established ? Objects.requireNonNull(call.session()) : new Session();
    }

    @Override
    public @Nullable Session getHandshakeSession() {
        return established ? null : call.session();
    }

    @Override
    public @Nullable String getHandshakeApplicationProtocol() {
        Session session = getHandshakeSession();
        return session == null ? null : session.progress.applicationProtocol();
    }

    @Override
    public SSLParameters getSSLParameters() {
        return call.target.parameters();
    }

    @Override
    public String getPeerHost() {
        return call.target.host();
    }

    @Override
    public int getPeerPort() {
        return call.target.port();
    }

    private SSLEngineResult step(Consultation.Step<SSLEngineResult, SSLException> step) throws SSLException {
        try {
            return call.during(step);
        } catch (SSLException | RuntimeException e) {
            if (call.failure != null) {
                throw call.failure;
            }
            String doubt = doubtedCertificate();
            if (doubt != null && gate.endedWithAlert()) {
                Reason reason = new Reason(Reason.Kind.CLIENT_CERTIFICATE, Text.reason(e), doubt);
                throw Failures.withCause(new HandshakeException(reason), e);
            }
            throw e;
        }
    }

    private SSLEngineResult carry(ByteBuffer source, ByteBuffer[] targets, int offset, int length) throws SSLException {
        if (tls12 && source.hasRemaining() && source.get(source.position()) == Records.HANDSHAKE) {
            throw new SSLHandshakeException("The server asked to renegotiate TLS 1.2, which pq-tls never does, because"
                    + " it could not check the second key exchange. If the server wants a client certificate, have it"
                    + " ask in the first handshake.");
        }
        try {
            SSLEngineResult result = delegate.unwrap(source, targets, offset, length);
            if (!answered && result.bytesProduced() > 0) {
                answered = true;
            }
            return result;
        } catch (SSLException e) {
            String doubt = doubtedCertificate();
            if (doubt == null) {
                throw e;
            }
            // No cause, because clients show the innermost message.
            SSLException failure = new HandshakeException(new Reason(
                    Reason.Kind.CLIENT_CERTIFICATE, getPeerHost() + " ended the connection: " + Text.reason(e), doubt));
            failure.addSuppressed(e);
            throw failure;
        }
    }

    private SSLEngineResult noteEnd(SSLEngineResult result) throws SSLException {
        if (result.getHandshakeStatus() != SSLEngineResult.HandshakeStatus.FINISHED) {
            return result;
        }
        Verdict.Accepted accepted = gate.confirm();
        if (call.failure != null) {
            throw call.failure;
        }
        SSLSession libraries = delegate.getSession();
        Session session = Objects.requireNonNull(call.session());
        session.peerChain = Stream.of(libraries.getPeerCertificates())
                .map(X509Certificate.class::cast)
                .toList();
        gate.authenticated(
                Certificates.keyName(session.peerChain.get(0)),
                call.postQuantum ? Authentication.POST_QUANTUM : Authentication.CLASSICAL);
        tls12 = accepted.version() != TlsVersion.TLS_1_3;
        if (tls12) {
            // A connection that took this line before it ended must not find the session either.
            libraries.invalidate();
        }
        ClientIdentity.Key key = call.key;
        ClientIdentity asked = call.asked;
        if (key != null) {
            session.localChain = key.chain();
            call.line.showed(key.chain(), key::chainNow);
        } else if (asked != null) {
            // A first certificate may come late, and a session without one must then not be resumed.
            call.line.showed(asked.leaves(), asked::leaves);
        }
        call.line.established(session);
        established = true;
        return result;
    }
}
