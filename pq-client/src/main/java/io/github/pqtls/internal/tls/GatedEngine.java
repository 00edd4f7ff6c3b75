package io.github.pqtls.internal.tls;

import io.github.pqtls.Authentication;
import io.github.pqtls.TlsVersion;
import io.github.pqtls.internal.gate.Gate;
import java.nio.ByteBuffer;
import java.security.cert.X509Certificate;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLException;

/**
 * A library's engine behind the gate. The gate sees each of the server's handshake bytes first, and no application
 * byte passes either way until the library has ended a handshake that the gate accepted. A refusal is a
 * {@link HandshakeException} from {@code unwrap}.
 */
public final class GatedEngine extends ForwardingEngine {
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    private final TlsProvider provider;
    private final Gate gate;
    private final AtomicBoolean freed = new AtomicBoolean();

    /** Bytes that the gate has seen and the library has not yet consumed. The caller will offer them again. */
    private int seenAhead;

    private volatile boolean established;

    /** The gate must be new, and have the preference that the provider was set up for. */
    public GatedEngine(TlsProvider provider, String host, int port, Gate gate) throws SSLException {
        super(provider.newEngine(host, port));
        this.provider = provider;
        this.gate = gate;
    }

    @Override
    public SSLEngineResult wrap(ByteBuffer[] sources, int offset, int length, ByteBuffer target) throws SSLException {
        if (established) {
            return delegate.wrap(sources, offset, length, target);
        }
        synchronized (this) {
            gate.checkOpen();
            SSLEngineResult result = delegate.wrap(NOTHING, target);
            gate.sending(target.slice(target.position() - result.bytesProduced(), result.bytesProduced()));
            return noteEnd(result);
        }
    }

    @Override
    public SSLEngineResult unwrap(ByteBuffer source, ByteBuffer[] targets, int offset, int length) throws SSLException {
        if (established) {
            return delegate.unwrap(source, targets, offset, length);
        }
        synchronized (this) {
            int unseen = Math.max(0, source.remaining() - seenAhead);
            gate.admit(source.slice(source.limit() - unseen, unseen));
            seenAhead += unseen;
            SSLEngineResult result = delegate.unwrap(source, targets, offset, length);
            seenAhead -= result.bytesConsumed();
            if (result.bytesProduced() > 0) {
                gate.confirm();
            }
            return noteEnd(result);
        }
    }

    /** Frees the library's native memory. The engine cannot be used afterwards. */
    public void free() {
        if (!freed.getAndSet(true)) {
            if (!established) {
                // The library may have kept a TLS 1.2 session, which the gate would refuse each time it was resumed.
                delegate.getSession().invalidate();
            }
            provider.free(delegate);
        }
    }

    private SSLEngineResult noteEnd(SSLEngineResult result) throws SSLException {
        if (result.getHandshakeStatus() == SSLEngineResult.HandshakeStatus.FINISHED) {
            TlsVersion version = gate.confirm().version();
            gate.authenticated(
                    Certificates.keyName((X509Certificate) delegate.getSession().getPeerCertificates()[0]),
                    provider.authenticatedPostQuantum(delegate)
                            ? Authentication.POST_QUANTUM
                            : Authentication.CLASSICAL);
            if (version != TlsVersion.TLS_1_3) {
                // Resuming TLS 1.2 skips the key exchange, which leaves the gate nothing to accept.
                delegate.getSession().invalidate();
                // With no session to resume either, the JDK cannot renegotiate, which the gate would not see.
                delegate.setEnableSessionCreation(false);
            }
            established = true;
        }
        return result;
    }
}
