package io.github.pqtls.jsse.internal;

import io.github.pqtls.internal.concurrent.Failures;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import javax.net.ssl.HandshakeCompletedEvent;
import javax.net.ssl.HandshakeCompletedListener;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** TLS over a blocking socket. One thread may read while another writes, and any may close it. */
public class PqSocket extends ForwardingSocket {
    protected final boolean autoClose;
    final SocketEngine tls;
    private final RecordReader reader;
    private final RecordWriter writer;

    // Not monitors, which would pin a virtual thread for as long as it waits for the network.
    private final ReentrantLock handshaking = new ReentrantLock();
    private final ReentrantLock reading = new ReentrantLock();
    private final ReentrantLock writing = new ReentrantLock();

    private final InputStream input = new Input();
    private final OutputStream output = new Output();
    protected final List<HandshakeCompletedListener> listeners = new CopyOnWriteArrayList<>();
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile boolean answerOwed;
    private volatile boolean established;
    private volatile @Nullable SSLSession announced;
    private volatile boolean inputShut;
    private volatile boolean outputShut;

    protected <E extends SSLEngine & SocketEngine> PqSocket(E engine, Socket below, boolean autoClose) {
        super(below, engine);
        this.tls = engine;
        this.autoClose = autoClose;
        this.reader = new RecordReader(below, engine);
        this.writer = new RecordWriter(below, engine);
        tls.partOf(this);
    }

    @Nullable
    InetSocketAddress peerAddress() {
        return below.getRemoteSocketAddress() instanceof InetSocketAddress address ? address : null;
    }

    @Override
    public void connect(SocketAddress peer, int timeout) throws IOException {
        below.connect(peer, timeout);
        InetSocketAddress address = (InetSocketAddress) peer;
        tls.connectedTo(
                address.isUnresolved() ? address.getHostString() : tls.nameOf(address.getAddress()), address.getPort());
    }

    /** Does nothing once the handshake has ended: there is no renegotiation. */
    @Override
    public void startHandshake() throws IOException {
        if (established) {
            checkOpen();
            return;
        }
        if (handshaking.isHeldByCurrentThread()) {
            throw new SSLException(
                    "A manager cannot use the socket in its handshake. It can ask for getHandshakeSession().");
        }
        handshaking.lock();
        try {
            if (established) {
                return;
            }
            checkUsable();
            handshake();
            announced = engine.getSession();
            established = true;
        } finally {
            handshaking.unlock();
            if (closed.get()) {
                tls.free();
            }
        }
        tellListeners();
    }

    private void tellListeners() {
        if (!listeners.isEmpty()) {
            HandshakeCompletedEvent event = new HandshakeCompletedEvent(this, engine.getSession());
            List<HandshakeCompletedListener> told = List.copyOf(listeners);
            // On a thread of their own as in the JDK, since a listener may wait for the caller.
            new Thread(
                            () -> told.forEach(
                                    listener -> Failures.runLogged(() -> listener.handshakeCompleted(event))),
                            "pqtls-handshake-completed")
                    .start();
        }
    }

    private void handshake() throws IOException {
        try {
            engine.beginHandshake();
            HandshakeStatus status = engine.getHandshakeStatus();
            while (status != HandshakeStatus.FINISHED) {
                status = switch (status) {
                    case NEED_TASK -> runTasks();
                    case NEED_WRAP -> writer.send(RecordWriter.NOTHING).getHandshakeStatus();
                    case NOT_HANDSHAKING -> throw new EOFException("the connection closed");
                    default -> readHandshake();
                };
            }
        } catch (SocketTimeoutException late) {
            throw Failures.withCause(tls.timedOut(), late);
        } catch (IOException e) {
            if (below.isClosed()) {
                // The client cancelled, as OkHttp does. That says nothing about the server or the engine.
                close();
            }
            checkOpen();
            SSLException failure = tls.interrupted(e);
            try {
                writer.sendQueued();
            } catch (IOException unsent) {
                // The alert is only a courtesy.
            }
            close();
            // Clients try again after a fault of the network, and not after one of TLS.
            throw e instanceof SocketException
                    ? Failures.withCause(new SocketException(failure.getMessage()), e)
                    : failure;
        }
    }

    /** The engine is asked even with no whole record, so that the gate can say early what is not TLS. */
    private HandshakeStatus readHandshake() throws IOException {
        SSLEngineResult result = reader.decrypt();
        boolean starved = result.bytesConsumed() == 0 && result.getHandshakeStatus() == HandshakeStatus.NEED_UNWRAP;
        if (result.getStatus() == Status.CLOSED || (starved && (reader.hasWholeRecord() || !reader.receive()))) {
            throw new EOFException("the connection closed");
        }
        return result.getHandshakeStatus();
    }

    private HandshakeStatus runTasks() {
        for (Runnable task = engine.getDelegatedTask(); task != null; task = engine.getDelegatedTask()) {
            task.run();
        }
        return engine.getHandshakeStatus();
    }

    protected int read(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        startHandshake();
        if (length == 0 || inputShut) {
            return length == 0 ? 0 : -1;
        }
        reading.lock();
        try {
            while (!reader.plain().hasRemaining()) {
                if (!readRecord()) {
                    checkOpen();
                    tls.throwAnyFailure();
                    return -1;
                }
            }
            int count = Math.min(length, reader.plain().remaining());
            reader.plain().get(bytes, offset, count);
            return count;
        } catch (SSLException e) {
            // A later read must not look like a clean end.
            close();
            throw e;
        } finally {
            reading.unlock();
        }
    }

    protected int available() throws IOException {
        if (!established || inputShut || !reading.tryLock()) {
            return 0;
        }
        try {
            return reader.plain().remaining();
        } finally {
            reading.unlock();
        }
    }

    /** Returns false at the end of the stream. As in the JDK, a server may end it between records without a goodbye. */
    private boolean readRecord() throws IOException {
        if (engine.isInboundDone()) {
            return false;
        }
        while (!reader.hasWholeRecord()) {
            if (!reader.receive()) {
                if (reader.isWithinRecord() && !inputShut) {
                    throw new SSLException("The server closed the connection in the middle of a TLS record.");
                }
                if (!inputShut) {
                    tls.streamEnded();
                }
                return false;
            }
        }
        SSLEngineResult result = reader.decrypt();
        if (result.getHandshakeStatus() == HandshakeStatus.NEED_TASK) {
            // A task that fails leaves its exception for the next wrap.
            owe(runTasks());
            answerIfOwed(true);
        } else if (!engine.isInboundDone()) {
            boolean stuck = result.bytesConsumed() + result.bytesProduced() == 0;
            owe(result.getHandshakeStatus());
            if (stuck && !answerOwed && result.getHandshakeStatus() != HandshakeStatus.NEED_WRAP) {
                throw new SSLException("The server sent a TLS record that is not valid.");
            }
            answerIfOwed(stuck);
            // The agent's upgrade follows a server that renegotiates.
            if (result.bytesProduced() == 0 && !engine.getSession().equals(announced)) {
                announced = engine.getSession();
                tellListeners();
            }
        }
        return true;
    }

    private void owe(HandshakeStatus status) {
        if (status == HandshakeStatus.NEED_WRAP) {
            answerOwed = true;
        }
    }

    /**
     * Sends what the engine wants to say to a record, such as its half of a key update. A read avoids waiting for this,
     * since a write may be blocked until it has read on.
     */
    private void answerIfOwed(boolean wait) throws IOException {
        if (answerOwed && wait) {
            writing.lock();
        } else if (!answerOwed || !writing.tryLock()) {
            return;
        }
        try {
            answerOwed = false;
            writer.sendQueued();
        } finally {
            writing.unlock();
        }
    }

    protected void write(byte[] bytes, int offset, int length) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(bytes, offset, length);
        startHandshake();
        writing.lock();
        try {
            if (outputShut) {
                throw new SocketException("Socket output is shutdown");
            }
            writer.write(buffer);
        } finally {
            writing.unlock();
        }
        // A read that found this write under way has left its answer here.
        answerIfOwed(false);
    }

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // It must not wait for any other call.
    public void close() throws IOException {
        boolean first = !closed.getAndSet(true);
        try {
            // A blocked write or goodbye holds the lock, and is ended by closing the socket below.
            if (first && established && !outputShut && writing.tryLock()) {
                try {
                    // A linger of zero is how a client aborts, and the goodbye could wait for a full send buffer.
                    if (below.getSoLinger() != 0) {
                        boolean answerDue = !engine.isInboundDone() && !inputShut;
                        sayGoodbye();
                        takeTheRest(answerDue);
                    }
                } catch (IOException e) {
                    // A goodbye is only a courtesy.
                } finally {
                    writing.unlock();
                }
            }
            if (autoClose) {
                below.close();
            }
        } finally {
            // A handshake may be inside a user's trust manager. It frees the engine itself when that returns.
            if (established || !handshaking.isLocked()) {
                tls.free();
            }
        }
    }

    /**
     * As in the JDK. Closing a socket with unread bytes, such as a ticket, resets it, and the server may lose what was sent
     * last. And one that stays open must be rid of the answer that TLS 1.2 gives to a goodbye.
     */
    private void takeTheRest(boolean answerDue) throws IOException {
        if (!reading.tryLock()) {
            return;
        }
        try {
            if (autoClose) {
                InputStream in = below.getInputStream();
                in.skipNBytes(in.available());
            } else if (answerDue && engine.getSession().getProtocol().equals("TLSv1.2")) {
                reader.skipThroughAlert();
            }
        } finally {
            reading.unlock();
        }
    }

    private void sayGoodbye() throws IOException {
        engine.closeOutbound();
        writer.sendQueued();
    }

    @Override
    public void shutdownOutput() throws IOException {
        checkOpen();
        writing.lock();
        try {
            if (!outputShut) {
                outputShut = true;
                if (established && tls.canHalfClose()) {
                    sayGoodbye();
                }
                if (autoClose) {
                    below.shutdownOutput();
                }
            }
        } finally {
            writing.unlock();
        }
    }

    @Override
    public void shutdownInput() throws IOException {
        checkOpen();
        boolean first = !inputShut;
        inputShut = true;
        if (first && autoClose) {
            below.shutdownInput();
        }
    }

    @Override
    public boolean isInputShutdown() {
        return inputShut;
    }

    @Override
    public boolean isOutputShutdown() {
        return outputShut;
    }

    @Override
    public boolean isClosed() {
        return closed.get() || below.isClosed();
    }

    @Override
    public SSLSession getSession() {
        try {
            startHandshake();
        } catch (IOException e) {
            // JSSE asks for a session that is not valid. The next read or write throws the reason.
        }
        return engine.getSession();
    }

    @Override
    public InputStream getInputStream() throws IOException {
        checkUsable();
        return input;
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
        checkUsable();
        return output;
    }

    @Override
    public void addHandshakeCompletedListener(@Nullable HandshakeCompletedListener listener) {
        if (listener == null) {
            throw new IllegalArgumentException("The listener must not be null.");
        }
        listeners.add(listener);
    }

    @Override
    public void removeHandshakeCompletedListener(HandshakeCompletedListener listener) {
        if (!listeners.remove(listener)) {
            throw new IllegalArgumentException("The listener was not added to this socket.");
        }
    }

    /** A client that began with getSession(), which cannot throw, learns here why the handshake failed. */
    private void checkUsable() throws IOException {
        if (!established) {
            tls.throwAnyFailure();
        }
        checkOpen();
    }

    private void checkOpen() throws SocketException {
        if (closed.get()) {
            throw new SocketException("Socket is closed");
        }
        if (!established && !below.isConnected()) {
            throw new SocketException("Socket is not connected");
        }
    }

    private final class Input extends InputStream {
        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            return PqSocket.this.read(bytes, offset, length);
        }

        @Override
        public int available() throws IOException {
            return PqSocket.this.available();
        }

        @Override
        public void close() throws IOException {
            PqSocket.this.close();
        }
    }

    private final class Output extends OutputStream {
        @Override
        public void write(int oneByte) throws IOException {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            PqSocket.this.write(bytes, offset, length);
        }

        @Override
        public void close() throws IOException {
            PqSocket.this.close();
        }
    }
}
