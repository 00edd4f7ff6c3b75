package io.github.pqtls.jsse.internal;

import io.github.pqtls.Handshake;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.gate.Records;
import io.github.pqtls.internal.tls.GatedEngine;
import io.github.pqtls.internal.tls.Session;
import java.io.EOFException;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.Objects;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * The engine that clients get. It behaves as the JDK's does on every library: {@code unwrap} takes a record of the
 * handshake, a delegated task works on it, and {@code wrap} gives the answer, or throws and then gives the alert.
 */
final class PqEngine extends ConfigurableEngine {
    private final Connections connections;

    /** The socket that this engine is part of, if any. */
    private @Nullable PqSocket socket;

    private @Nullable Negotiation negotiation;
    private Cleaner.@Nullable Cleanable memory;
    private @Nullable Handshake handshake;

    /** The record that waits for a task, and whether that task has been handed out. */
    private @Nullable ByteBuffer waiting;

    private boolean taskTaken;
    private @Nullable Failure failure;
    private boolean counted;
    private boolean freed;

    /** A manager may close this engine while the library is calling it, and must not free the library's memory then. */
    private boolean inLibrary;

    private volatile Session session = new Session();
    private volatile @Nullable String applicationProtocol;

    PqEngine(Connections connections, @Nullable String host, int port) {
        super(host, port);
        this.connections = connections;
    }

    @Override
    public synchronized void partOf(PqSocket owner) {
        socket = owner;
    }

    /** Does nothing once the handshake has begun: there is no renegotiation. */
    @Override
    public synchronized void beginHandshake() throws SSLException {
        if (open() == null) {
            throw new SSLException("The connection is closed.");
        }
    }

    @Override
    public synchronized SSLEngineResult wrap(ByteBuffer[] sources, int offset, int length, ByteBuffer target)
            throws SSLException {
        Objects.checkFromIndexSize(offset, length, sources.length);
        Negotiation open = open();
        if (open == null) {
            return result(Status.CLOSED, 0, failure == null ? 0 : Records.move(failure.alert, target));
        }
        if (handshake != null) {
            SSLEngineResult result = carry(() -> open.engine.wrap(sources, offset, length, target));
            count(open, result.bytesConsumed());
            return result;
        }
        ByteBuffer unsent = open.flights.unsent();
        int produced = Records.move(unsent, target);
        return produced == 0 && unsent.hasRemaining() ? result(Status.BUFFER_OVERFLOW, 0, 0) : step(open, 0, produced);
    }

    @Override
    public synchronized SSLEngineResult unwrap(ByteBuffer source, ByteBuffer[] targets, int offset, int length)
            throws SSLException {
        Objects.checkFromIndexSize(offset, length, targets.length);
        Negotiation open = open();
        if (open == null) {
            return result(Status.CLOSED, 0, 0);
        }
        if (handshake != null) {
            SSLEngineResult result = carry(() -> open.engine.unwrap(source, targets, offset, length));
            count(open, result.bytesProduced());
            return result;
        }
        if (getHandshakeStatus() != HandshakeStatus.NEED_UNWRAP) {
            return step(open, 0, 0);
        }
        int size = Records.nextSize(source);
        if (size > Math.min(source.remaining(), Session.LARGEST_RECORD)) {
            attempt(open, () -> {
                open.engine.preview(source);
                RecordReader.checkSize(size);
            });
            throwIfUntold();
            return result(Status.BUFFER_UNDERFLOW, 0, 0);
        }
        byte[] bytes = new byte[size];
        source.get(bytes);
        ByteBuffer record = ByteBuffer.wrap(bytes);
        if (open.mayAskAManager(record)) {
            waiting = record;
        } else {
            attempt(open, () -> open.take(record));
            throwIfUntold();
        }
        return step(open, size, 0);
    }

    @Override
    public synchronized @Nullable Runnable getDelegatedTask() {
        if (waiting == null || taskTaken || freed) {
            return null;
        }
        taskTaken = true;
        return this::work;
    }

    private synchronized void work() {
        Negotiation open = negotiation;
        ByteBuffer record = waiting;
        if (open != null && record != null && !freed) {
            attempt(open, () -> open.take(record));
        }
        waiting = null;
        taskTaken = false;
    }

    /** Begins the handshake if need be. Null once the connection is closed. */
    private @Nullable Negotiation open() throws SSLException {
        if (inLibrary) {
            throw new SSLException("A manager cannot use the engine in its handshake.");
        }
        if (negotiation == null && !freed) {
            start();
        }
        throwIfUntold();
        return freed ? null : negotiation;
    }

    private void start() {
        try {
            Negotiation started = new Negotiation(connections, this, socket);
            negotiation = started;
            memory = Libraries.CLEANER.register(this, started.engine.releaser());
            attempt(started, started::begin);
        } catch (SSLException e) {
            fail(new Failure(e));
        } catch (IllegalArgumentException e) {
            fail(new Failure(Failures.withCause(new SSLHandshakeException(e.getMessage()), e)));
        }
    }

    /** A step of the handshake. Its failure is thrown by the next call that can. */
    private void attempt(Negotiation open, YoungSteps.Step step) {
        inLibrary = true;
        try {
            step.run();
        } catch (SSLException | RuntimeException e) {
            if (!open.flights.ended()) {
                open.flights.addAlert();
            }
            fail(new Failure(open.failed(e), open.flights.unsent()));
        } finally {
            inLibrary = false;
            if (freed) {
                free();
            }
        }
    }

    /** The result of a call in the handshake, which ends here if the library's has and all is sent. */
    private SSLEngineResult step(Negotiation open, int consumed, int produced) throws SSLException {
        if (!open.flights.ended() || open.flights.unsent().hasRemaining()) {
            return result(Status.OK, consumed, produced);
        }
        attempt(open, () -> {
            handshake = open.report(socket == null ? null : socket.peerAddress());
            session = open.engine.getSession();
            applicationProtocol = Objects.requireNonNullElse(open.engine.getApplicationProtocol(), "");
        });
        throwIfUntold();
        open.announce(Objects.requireNonNull(handshake));
        return new SSLEngineResult(Status.OK, HandshakeStatus.FINISHED, consumed, produced);
    }

    private SSLEngineResult result(Status status, int consumed, int produced) {
        return new SSLEngineResult(status, getHandshakeStatus(), consumed, produced);
    }

    private interface Transfer {
        SSLEngineResult run() throws SSLException;
    }

    private SSLEngineResult carry(Transfer transfer) throws SSLException {
        try {
            SSLEngineResult result = transfer.run();
            if (result.getStatus() == Status.CLOSED) {
                freeIfDone();
            }
            return result;
        } catch (SSLException e) {
            session.invalidate();
            throw fail(new Failure(e)).tell();
        }
    }

    /** TLS cannot tell one request from the next, so the evidence gets one for each connection with data in either direction. */
    private void count(Negotiation open, int dataBytes) {
        if (!counted && dataBytes > 0) {
            counted = true;
            connections.policy().request(open.endpoint, handshake);
        }
    }

    private void throwIfUntold() throws SSLException {
        if (failure != null && failure.isNewsToThisThread()) {
            throw failure.tell();
        }
    }

    @Override
    public synchronized void throwAnyFailure() throws SSLException {
        if (failure != null) {
            throw failure.tell();
        }
    }

    @Override
    public synchronized SSLException interrupted(IOException cause) {
        Failure known = failure != null
                ? failure
                : fail(new Failure(negotiation != null ? negotiation.failed(cause) : new SSLException(cause)));
        return known.tell();
    }

    @Override
    public synchronized SocketTimeoutException timedOut() {
        return new SocketTimeoutException(Objects.requireNonNull(negotiation).timedOut());
    }

    @Override
    public synchronized boolean canHalfClose() {
        return negotiation != null && negotiation.canHalfClose();
    }

    private Failure fail(Failure cause) {
        failure = cause;
        free();
        return cause;
    }

    private void freeIfDone() {
        if (isInboundDone() && isOutboundDone()) {
            free();
        }
    }

    /** Frees the native memory now. Otherwise that waits until the garbage collector finds this engine unused. */
    @Override
    public synchronized void free() {
        freed = true;
        if (memory != null && !inLibrary) {
            memory.clean();
        }
    }

    private @Nullable GatedEngine running() {
        return freed || negotiation == null ? null : negotiation.engine;
    }

    @Override
    public synchronized void closeInbound() throws SSLException {
        GatedEngine engine = running();
        if (engine == null) {
            free();
            if (failure != null && !failure.isKnown()) {
                throw failure.tell();
            }
        } else if (handshake == null) {
            throw interrupted(new EOFException("the connection closed"));
        } else {
            try {
                engine.closeInbound();
            } finally {
                freeIfDone();
            }
        }
    }

    @Override
    public synchronized void closeOutbound() {
        GatedEngine engine = running();
        if (failure != null) {
            // A client that closes the engine waits for a wrap that says CLOSED.
            failure.tellNoMore();
        }
        if (engine == null || handshake == null) {
            free();
        } else {
            engine.closeOutbound();
            freeIfDone();
        }
    }

    /** Not while a failure is still to be thrown, which a client would take for a clean end. */
    @Override
    public synchronized boolean isInboundDone() {
        GatedEngine engine = running();
        return engine == null
                ? freed && (failure == null || failure.isKnown())
                : handshake != null && engine.isInboundDone();
    }

    @Override
    public synchronized boolean isOutboundDone() {
        GatedEngine engine = running();
        return engine == null
                ? freed && (failure == null || !failure.needsWrap())
                : handshake != null && engine.isOutboundDone();
    }

    @Override
    public synchronized HandshakeStatus getHandshakeStatus() {
        Negotiation open = negotiation;
        if (open == null || freed) {
            return failure != null && failure.needsWrap() ? HandshakeStatus.NEED_WRAP : HandshakeStatus.NOT_HANDSHAKING;
        }
        if (handshake != null) {
            return open.engine.getHandshakeStatus();
        }
        if (waiting != null) {
            return HandshakeStatus.NEED_TASK;
        }
        return open.flights.ended() || open.flights.unsent().hasRemaining()
                ? HandshakeStatus.NEED_WRAP
                : HandshakeStatus.NEED_UNWRAP;
    }

    @Override
    public SSLSession getSession() {
        return session;
    }

    @Override
    public synchronized @Nullable SSLSession getHandshakeSession() {
        GatedEngine engine = running();
        if (engine == null || handshake != null) {
            return null;
        }
        return Objects.requireNonNull(negotiation).flights.ended() ? engine.getSession() : engine.getHandshakeSession();
    }

    @Override
    public @Nullable String getApplicationProtocol() {
        return applicationProtocol;
    }

    @Override
    public synchronized @Nullable String getHandshakeApplicationProtocol() {
        GatedEngine engine = running();
        return engine == null ? null : engine.getHandshakeApplicationProtocol();
    }
}
