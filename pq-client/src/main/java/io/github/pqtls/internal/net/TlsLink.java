package io.github.pqtls.internal.net;

import io.github.pqtls.internal.gate.Records;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** TLS over another link, through any {@link SSLEngine}. Between reads it holds at most one unfinished record. */
public final class TlsLink implements Link {
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    private static final int RECORD_CONTENT = 16 * 1024;

    /** More than any suite adds to a record. */
    private static final int RECORD_OVERHEAD = 128;

    private static final int HANDSHAKE_ROOM = 4 * 1024;

    private final Link below;
    private final SSLEngine engine;
    private final Runnable freeEngine;
    private ByteBuffer unread = NOTHING;
    private boolean begun;
    private boolean closeNotified;

    /** Thrown once the bytes that came before it have been read. */
    private @Nullable IOException failure;

    public TlsLink(Link below, SSLEngine engine, Runnable freeEngine) {
        this.below = below;
        this.engine = engine;
        this.freeEngine = freeEngine;
    }

    /**
     * Computes and sends as much of the handshake as it can, and returns whether that has ended. If not, it needs
     * {@link #awaitHandshakeBytes}. Trust managers and key managers run on this thread.
     */
    public boolean advanceHandshake() throws IOException {
        if (!begun) {
            begun = true;
            engine.beginHandshake();
        }
        HandshakeStatus status = engine.getHandshakeStatus();
        while (status != null && status != HandshakeStatus.FINISHED) {
            status = switch (status) {
                case NEED_TASK -> runTasks();
                case NEED_WRAP -> wrap(NOTHING).getHandshakeStatus();
                case NOT_HANDSHAKING, FINISHED -> throw new SSLHandshakeException("the engine gave the handshake up");
                default -> unwrapHandshake();
            };
        }
        socket().flush(true);
        return status != null;
    }

    public void awaitHandshakeBytes() throws IOException {
        if (!fill(true)) {
            throw new EOFException("the connection closed");
        }
    }

    @Override
    public @Nullable ByteBuffer read(boolean wait) throws IOException {
        while (true) {
            if (failure != null) {
                throw failure;
            }
            if (closeNotified || (!Records.hasWhole(unread) && !fill(wait))) {
                return null;
            }
            ByteBuffer plain = unwrapWholeRecords();
            if (plain.hasRemaining() || !(wait || hasBuffered())) {
                return plain;
            }
        }
    }

    @Override
    public boolean hasBuffered() {
        return failure != null || closeNotified || Records.hasWhole(unread) || below.hasBuffered();
    }

    @Override
    public boolean endedCleanly() {
        return closeNotified;
    }

    @Override
    public void write(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            SSLEngineResult result = wrap(bytes);
            if (result.bytesConsumed() + result.bytesProduced() == 0) {
                throw new SSLException("TLS has closed");
            }
        }
    }

    @Override
    public Tcp socket() {
        return below.socket();
    }

    @Override
    public void close() {
        try {
            if (socket().isOpen()) {
                // After a failed handshake, what is queued holds the alert that tells the server why.
                socket().flush(false);
                engine.closeOutbound();
                wrap(NOTHING);
                socket().flush(false);
            }
        } catch (IOException | RuntimeException e) {
            // A goodbye is only a courtesy.
        } finally {
            freeEngine.run();
            below.close();
        }
    }

    /** Returns null if the engine needs more bytes. It is asked even with none, since it may have ended meanwhile. */
    private @Nullable HandshakeStatus unwrapHandshake() throws IOException {
        // With no room for a whole record, an engine may report an overflow for one that is merely unfinished.
        int room = Records.hasWhole(unread) || !unread.hasRemaining()
                ? unread.remaining()
                : engine.getSession().getPacketBufferSize();
        SSLEngineResult result = engine.unwrap(unread, ByteBuffer.allocate(room));
        if (result.bytesProduced() > 0 || result.getStatus() == Status.BUFFER_OVERFLOW) {
            throw new SSLHandshakeException("the server sent a record that is no part of a handshake");
        }
        if (result.getStatus() == Status.CLOSED) {
            throw new EOFException("the connection closed");
        }
        boolean starved = result.bytesConsumed() == 0 && result.getHandshakeStatus() == HandshakeStatus.NEED_UNWRAP;
        return starved ? null : result.getHandshakeStatus();
    }

    /** Adds what has arrived to the unread bytes. Returns false at the end of the stream. */
    private boolean fill(boolean wait) throws IOException {
        // Copied first, since they may lie in the buffer that the link below is about to reuse.
        byte[] kept = new byte[unread.remaining()];
        unread.get(kept);
        ByteBuffer arrived = below.read(wait);
        if (arrived == null) {
            return false;
        }
        unread = kept.length == 0
                ? arrived
                : ByteBuffer.allocate(kept.length + arrived.remaining())
                        .put(kept)
                        .put(arrived)
                        .flip();
        return true;
    }

    private ByteBuffer unwrapWholeRecords() {
        if (!Records.hasWhole(unread)) {
            return NOTHING;
        }
        // A record is never smaller than its content.
        ByteBuffer plain = ByteBuffer.allocate(unread.remaining());
        try {
            while (!closeNotified && Records.hasWhole(unread)) {
                SSLEngineResult result = engine.unwrap(unread, plain);
                closeNotified = result.getStatus() == Status.CLOSED;
                if (!closeNotified && !answer(result.getHandshakeStatus()) && result.bytesConsumed() == 0) {
                    throw new SSLException("the server sent a record that is not valid");
                }
            }
        } catch (IOException e) {
            failure = e;
        }
        return plain.flip();
    }

    /** Sends what the engine owes after the handshake, such as its half of a key update. Returns whether it did. */
    private boolean answer(HandshakeStatus asked) throws IOException {
        HandshakeStatus status = asked;
        while (status == HandshakeStatus.NEED_WRAP || status == HandshakeStatus.NEED_TASK) {
            status = status == HandshakeStatus.NEED_TASK
                    ? runTasks()
                    : wrap(NOTHING).getHandshakeStatus();
        }
        if (status == asked) {
            return false;
        }
        socket().flush(false);
        return true;
    }

    private SSLEngineResult wrap(ByteBuffer source) throws IOException {
        int room =
                source.hasRemaining() ? Math.min(source.remaining(), RECORD_CONTENT) + RECORD_OVERHEAD : HANDSHAKE_ROOM;
        ByteBuffer record = ByteBuffer.allocate(room);
        SSLEngineResult result = engine.wrap(source, record);
        if (result.getStatus() == Status.BUFFER_OVERFLOW) {
            // The JDK's engine wants room for the largest record, whatever it will write.
            record = ByteBuffer.allocate(engine.getSession().getPacketBufferSize());
            result = engine.wrap(source, record);
        }
        if (result.getHandshakeStatus() == HandshakeStatus.NEED_WRAP
                && result.getStatus() != Status.OK
                && result.bytesProduced() == 0) {
            throw new SSLException("the engine cannot write: " + result.getStatus());
        }
        below.write(record.flip());
        return result;
    }

    private HandshakeStatus runTasks() {
        for (Runnable task = engine.getDelegatedTask(); task != null; task = engine.getDelegatedTask()) {
            task.run();
        }
        return engine.getHandshakeStatus();
    }
}
