package io.github.pqtls.internal.tls;

import io.github.pqtls.internal.gate.Records;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;

/** Mends the answers of Netty's BoringSSL engine that would mislead a caller written for the JDK's. */
final class ConformingEngine extends ForwardingEngine {

    private volatile boolean established;
    private volatile boolean closing;

    ConformingEngine(SSLEngine engine) {
        super(engine);
    }

    @Override
    public SSLEngineResult wrap(ByteBuffer[] sources, int offset, int length, ByteBuffer target) throws SSLException {
        return noteEnd(delegate.wrap(sources, offset, length, target));
    }

    @Override
    public SSLEngineResult unwrap(ByteBuffer source, ByteBuffer[] targets, int offset, int length) throws SSLException {
        SSLEngineResult result = delegate.unwrap(source, targets, offset, length);
        if (!established) {
            return noteEnd(result);
        }
        if (result.getStatus() == Status.CLOSED && !delegate.isInboundDone()) {
            // It says CLOSED once our own half is, although the server's is still open.
            Status status = result.bytesConsumed() + result.bytesProduced() > 0
                    ? Status.OK
                    : Records.hasWhole(source) ? Status.BUFFER_OVERFLOW : Status.BUFFER_UNDERFLOW;
            return new SSLEngineResult(
                    status, result.getHandshakeStatus(), result.bytesConsumed(), result.bytesProduced());
        }
        if (result.getStatus() == Status.OK && result.getHandshakeStatus() == HandshakeStatus.NEED_WRAP && !closing) {
            throwHeldFailure();
        }
        return result;
    }

    @Override
    public void closeOutbound() {
        closing = true;
        delegate.closeOutbound();
    }

    @Override
    public HandshakeStatus getHandshakeStatus() {
        return closing && !delegate.isOutboundDone() ? HandshakeStatus.NEED_WRAP : delegate.getHandshakeStatus();
    }

    /**
     * BoringSSL answers a record only with a fatal alert; a key update waits for the next write. Netty holds the failure
     * back until the wrap after that alert's, which a caller that has nothing to send never makes.
     */
    private void throwHeldFailure() throws SSLException {
        for (int i = 0; i < 2; i++) {
            delegate.wrap(ByteBuffer.allocate(0), ByteBuffer.allocate(1024));
        }
        throw new SSLException("The server sent a TLS record that is not valid.");
    }

    private SSLEngineResult noteEnd(SSLEngineResult result) {
        if (result.getHandshakeStatus() == HandshakeStatus.FINISHED) {
            established = true;
        }
        return result;
    }
}
