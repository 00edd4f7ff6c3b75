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

/** TLS over another link, through any {@link SSLEngine}. */
public final class TlsLink implements Link {
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    /** More than any suite adds to a record. */
    private static final int RECORD_OVERHEAD = 128;

    /** What one read decrypts at most, so that it is still in the processor's cache when it is used. */
    private static final int MOST_PLAIN = 4 * (Records.CONTENT + RECORD_OVERHEAD);

    private static final int HANDSHAKE_ROOM = 4 * 1024;

    private final Link below;
    private final SSLEngine engine;
    private final Runnable freeEngine;
    private final RecordJoiner unread = new RecordJoiner();

    // Used again, because a new buffer for each read or write would cost more than the encryption does.
    private ByteBuffer plain = NOTHING;
    private ByteBuffer records = NOTHING;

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
                case NEED_WRAP -> wrap().getHandshakeStatus();
                case NOT_HANDSHAKING -> throw new SSLHandshakeException("the engine gave the handshake up");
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
            if (closeNotified || (!unread.hasWhole() && !fill(wait))) {
                return null;
            }
            ByteBuffer content = unwrapWholeRecords();
            if (content.hasRemaining() || !(wait || hasBuffered())) {
                return content;
            }
        }
    }

    @Override
    public boolean hasBuffered() {
        return failure != null || closeNotified || unread.hasWhole() || below.hasBuffered();
    }

    @Override
    public boolean endedCleanly() {
        return closeNotified;
    }

    @Override
    public void write(ByteBuffer bytes) throws IOException {
        int size = bytes.remaining() + (bytes.remaining() / Records.CONTENT + 1) * RECORD_OVERHEAD;
        // The link below has the last ones until they have left.
        records = Buffers.reuse(records.hasRemaining() ? NOTHING : records, size);
        try {
            while (bytes.hasRemaining()) {
                SSLEngineResult result = engine.wrap(bytes, records);
                if (result.getStatus() == Status.BUFFER_OVERFLOW && records.remaining() < largestRecord()) {
                    // The JDK's engine wants room for the largest record, whatever it will write.
                    records = ByteBuffer.allocate(records.position() + largestRecord())
                            .put(records.flip());
                } else if (result.bytesConsumed() + result.bytesProduced() == 0) {
                    throw new SSLException("TLS has closed");
                }
            }
        } finally {
            records.flip();
        }
        below.write(records);
    }

    @Override
    public void rest() {
        unread.rest();
        plain = Buffers.unlessLarge(plain);
        records = Buffers.unlessLarge(records);
        below.rest();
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
                wrap();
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
        ByteBuffer next = unread.next();
        int room = Records.hasWhole(next) || !next.hasRemaining() ? next.remaining() : largestRecord();
        SSLEngineResult result = engine.unwrap(next, ByteBuffer.allocate(room));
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
        unread.setAside();
        ByteBuffer arrived = below.read(wait);
        if (arrived != null) {
            unread.add(arrived);
        }
        return arrived != null;
    }

    private ByteBuffer unwrapWholeRecords() {
        if (!unread.hasWhole()) {
            return NOTHING;
        }
        // A record is never smaller than its content.
        plain = Buffers.reuse(plain, Math.min(unread.size(), MOST_PLAIN));
        try {
            while (!closeNotified && unread.hasWhole() && Records.nextSize(unread.next()) <= plain.remaining()) {
                SSLEngineResult result = engine.unwrap(unread.next(), plain);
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
            status = status == HandshakeStatus.NEED_TASK ? runTasks() : wrap().getHandshakeStatus();
        }
        if (status == asked) {
            return false;
        }
        socket().flush(false);
        return true;
    }

    /** Sends what the engine has to say of its own accord. */
    private SSLEngineResult wrap() throws IOException {
        ByteBuffer record = ByteBuffer.allocate(HANDSHAKE_ROOM);
        SSLEngineResult result = engine.wrap(NOTHING, record);
        if (result.getStatus() == Status.BUFFER_OVERFLOW) {
            record = ByteBuffer.allocate(largestRecord());
            result = engine.wrap(NOTHING, record);
        }
        if (result.getHandshakeStatus() == HandshakeStatus.NEED_WRAP
                && result.getStatus() != Status.OK
                && result.bytesProduced() == 0) {
            throw new SSLException("the engine cannot write: " + result.getStatus());
        }
        below.write(record.flip());
        return result;
    }

    private int largestRecord() {
        return engine.getSession().getPacketBufferSize();
    }

    private HandshakeStatus runTasks() {
        for (Runnable task = engine.getDelegatedTask(); task != null; task = engine.getDelegatedTask()) {
            task.run();
        }
        return engine.getHandshakeStatus();
    }
}
