package io.github.pqtls.jsse.internal;

import io.github.pqtls.internal.tls.Session;
import java.io.EOFException;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;

/**
 * Takes a library through its handshake, one record of the server's at a time, and keeps what it answers. The libraries
 * differ in when they report a failure or the end, and none of that gets past this class.
 */
final class Flights {
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    private final SSLEngine engine;
    private ByteBuffer unsent = ByteBuffer.allocate(RecordWriter.SMALL).flip();
    private boolean ended;

    Flights(SSLEngine engine) {
        this.engine = engine;
    }

    /** Whether the library has ended the handshake. Its last records may still be unsent. */
    boolean ended() {
        return ended;
    }

    /** Whole records. */
    ByteBuffer unsent() {
        return unsent;
    }

    void begin() throws SSLException {
        engine.beginHandshake();
        advance(NOTHING);
    }

    /** Goes on until the library has ended the handshake, or needs another record. */
    void advance(ByteBuffer record) throws SSLException {
        ByteBuffer plain = ByteBuffer.allocate(record.remaining());
        HandshakeStatus status = engine.getHandshakeStatus();
        while (status != HandshakeStatus.FINISHED) {
            if (status == HandshakeStatus.NEED_TASK) {
                for (Runnable task = engine.getDelegatedTask(); task != null; task = engine.getDelegatedTask()) {
                    task.run();
                }
                status = engine.getHandshakeStatus();
                continue;
            }
            SSLEngineResult result = status == HandshakeStatus.NEED_UNWRAP ? engine.unwrap(record, plain) : wrap();
            boolean moved = result.bytesConsumed() + result.bytesProduced() > 0;
            if (plain.position() > 0) {
                throw new SSLHandshakeException("the server sent a record that is no part of a handshake");
            }
            if (!moved
                    && (result.getStatus() == Status.CLOSED
                            || result.getHandshakeStatus() == HandshakeStatus.NOT_HANDSHAKING)) {
                throw new SSLException(new EOFException("the server closed the connection"));
            }
            if (!moved && status == HandshakeStatus.NEED_UNWRAP && result.getHandshakeStatus() == status) {
                if (record.hasRemaining()) {
                    throw new SSLException("the server sent a record that is not valid");
                }
                return;
            }
            status = result.getHandshakeStatus();
        }
        ended = true;
    }

    /** After a failure: adds the alert that tells the server why, if the library still has one. */
    void addAlert() {
        try {
            wrap();
        } catch (SSLException | RuntimeException e) {
            // The failure is known already.
        }
    }

    private SSLEngineResult wrap() throws SSLException {
        unsent.compact();
        try {
            SSLEngineResult result = engine.wrap(NOTHING, unsent);
            if (result.getStatus() == Status.BUFFER_OVERFLOW || !unsent.hasRemaining()) {
                unsent = ByteBuffer.allocate(unsent.capacity() + Session.LARGEST_RECORD)
                        .put(unsent.flip());
            }
            return result;
        } finally {
            unsent.flip();
        }
    }
}
