package io.github.pqtls.jsse.internal;

import io.github.pqtls.Handshake;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.policy.RefusalException;
import io.github.pqtls.internal.tls.ClientHellos;
import io.github.pqtls.internal.tls.GatedEngine;
import java.io.EOFException;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.Objects;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * The engine that clients get. The library's own is made only when the handshake begins, because clients set ALPN and SNI
 * after they have got an engine, and it is never handed out, so no setter reaches it.
 */
final class PqEngine extends SSLEngine {
    private static final SSLEngineResult CLOSED =
            new SSLEngineResult(Status.CLOSED, HandshakeStatus.NOT_HANDSHAKING, 0, 0);

    private final Connections connections;
    private final CallerOptions options = new CallerOptions();
    private @Nullable String host;
    private int port;
    private @Nullable InetSocketAddress address;
    private @Nullable Negotiation negotiation;
    private Cleaner.@Nullable Cleanable memory;
    private @Nullable Handshake handshake;
    private @Nullable SSLException failure;
    private boolean outboundClosed;
    private boolean sessionCreation = true;
    private boolean counted;
    private boolean freed;

    private volatile PqSession session = PqSession.none();
    private volatile @Nullable String applicationProtocol;

    PqEngine(Connections connections, @Nullable String host, int port) {
        this.connections = connections;
        this.host = host;
        this.port = port;
    }

    /** A socket may learn its peer only after the client has set its options. */
    synchronized void connectedTo(@Nullable String peerHost, int peerPort, @Nullable InetSocketAddress peerAddress) {
        host = peerHost;
        port = peerPort;
        address = peerAddress;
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
        Negotiation open = open();
        if (open == null) {
            return CLOSED;
        }
        if (handshake == null) {
            return advance(open, () -> open.wrap(target));
        }
        SSLEngineResult result = carry(() -> open.engine().wrap(sources, offset, length, target));
        count(open, result.bytesConsumed());
        return result;
    }

    @Override
    public synchronized SSLEngineResult unwrap(ByteBuffer source, ByteBuffer[] targets, int offset, int length)
            throws SSLException {
        Negotiation open = open();
        if (open == null) {
            return CLOSED;
        }
        SSLEngineResult result = handshake == null
                ? advance(open, () -> open.unwrap(source, targets, offset, length))
                : carry(() -> open.engine().unwrap(source, targets, offset, length));
        count(open, result.bytesProduced());
        return result;
    }

    /** TLS cannot tell one request from the next, so the evidence gets one for each connection with data in either direction. */
    private void count(Negotiation open, int dataBytes) {
        if (!counted && dataBytes > 0 && handshake != null) {
            counted = true;
            connections.policy().request(open.endpoint(), handshake);
        }
    }

    /** Begins the handshake if need be. Null once the connection is closed. */
    private @Nullable Negotiation open() throws SSLException {
        // A client that has closed the engine knows of any failure, and waits for a wrap that says CLOSED.
        if (!outboundClosed) {
            throwAnyFailure();
        }
        if (negotiation == null && !freed) {
            start();
        }
        return freed ? null : negotiation;
    }

    private void start() throws SSLException {
        Negotiation started;
        try {
            if (!sessionCreation) {
                throw new SSLHandshakeException(
                        "PqSslContext cannot promise to resume a session. Leave session creation enabled.");
            }
            started = new Negotiation(connections, options, host, port);
        } catch (SSLHandshakeException e) {
            throw fail(e);
        } catch (IllegalArgumentException e) {
            throw fail(Failures.withCause(new SSLHandshakeException(e.getMessage()), e));
        }
        negotiation = started;
        memory = Libraries.CLEANER.register(this, started.engine()::free);
        try {
            started.begin();
        } catch (SSLException | RuntimeException e) {
            throw fail(started.failed(e));
        }
    }

    private SSLEngineResult advance(Negotiation open, Negotiation.Step<SSLEngineResult> step) throws SSLException {
        SSLEngineResult result;
        Handshake ended;
        try {
            result = step.run();
            if (result.getHandshakeStatus() != HandshakeStatus.FINISHED) {
                return freeIfDone(result);
            }
            ended = open.report(address);
            session = PqSession.of(
                    ended, open.endpoint(), open.engine().getSession(), connections.libraries()::forgetTickets);
        } catch (SSLException | RuntimeException e) {
            throw fail(open.failed(e));
        }
        applicationProtocol = Objects.requireNonNullElse(open.engine().getApplicationProtocol(), "");
        handshake = ended;
        open.announce(ended);
        return result;
    }

    private SSLEngineResult carry(Negotiation.Step<SSLEngineResult> step) throws SSLException {
        try {
            return freeIfDone(step.run());
        } catch (SSLException e) {
            throw fail(e);
        }
    }

    /** A client's reader and writer may each come here, and either may be the one that tells the user. */
    synchronized void throwAnyFailure() throws SSLException {
        if (failure != null) {
            throw copyOf(failure);
        }
    }

    /** For when the connection ended in the handshake. */
    synchronized SSLException interrupted(IOException cause) {
        if (failure != null) {
            return copyOf(failure);
        }
        return fail(negotiation != null ? negotiation.failed(cause) : new SSLException(cause));
    }

    synchronized SocketTimeoutException timedOut() {
        return new SocketTimeoutException(Objects.requireNonNull(negotiation).timedOut());
    }

    synchronized boolean canHalfClose() {
        return negotiation != null && negotiation.canHalfClose();
    }

    private SSLException fail(SSLException cause) {
        failure = cause;
        free();
        return cause;
    }

    /** Throwing one exception twice would fail wherever a client adds the second to the first as suppressed. */
    private static SSLException copyOf(SSLException first) {
        String message = String.valueOf(first.getMessage());
        if (first instanceof RefusalException) {
            return new RefusalException(message);
        }
        return Failures.withCause(
                first instanceof SSLHandshakeException ? new SSLHandshakeException(message) : new SSLException(message),
                first.getCause());
    }

    private SSLEngineResult freeIfDone(SSLEngineResult result) {
        if (result.getStatus() == Status.CLOSED) {
            freeIfDone();
        }
        return result;
    }

    private void freeIfDone() {
        if (isInboundDone() && isOutboundDone()) {
            free();
        }
    }

    /** Frees the native memory now. Otherwise that waits until the garbage collector finds this engine unused. */
    synchronized void free() {
        freed = true;
        if (memory != null) {
            memory.clean();
        }
    }

    private @Nullable GatedEngine running() {
        return freed || negotiation == null ? null : negotiation.engine();
    }

    @Override
    public synchronized void closeInbound() throws SSLException {
        GatedEngine engine = running();
        if (engine == null) {
            free();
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
        outboundClosed = true;
        if (engine == null || handshake == null) {
            free();
        } else {
            engine.closeOutbound();
            freeIfDone();
        }
    }

    @Override
    public synchronized boolean isInboundDone() {
        GatedEngine engine = running();
        return engine == null ? freed : engine.isInboundDone();
    }

    @Override
    public synchronized boolean isOutboundDone() {
        GatedEngine engine = running();
        return engine == null ? freed : engine.isOutboundDone();
    }

    @Override
    public synchronized HandshakeStatus getHandshakeStatus() {
        GatedEngine engine = running();
        return engine == null ? HandshakeStatus.NOT_HANDSHAKING : engine.getHandshakeStatus();
    }

    @Override
    public synchronized @Nullable Runnable getDelegatedTask() {
        GatedEngine engine = running();
        Runnable task = engine == null ? null : engine.getDelegatedTask();
        return task == null ? null : () -> runUnlessFreed(task);
    }

    private synchronized void runUnlessFreed(Runnable task) {
        if (!freed) {
            task.run();
        }
    }

    @Override
    public SSLSession getSession() {
        return session;
    }

    /** Trust and key managers get the library's engine, which has one. */
    @Override
    public @Nullable SSLSession getHandshakeSession() {
        return null;
    }

    @Override
    public @Nullable String getApplicationProtocol() {
        return applicationProtocol;
    }

    @Override
    public @Nullable String getHandshakeApplicationProtocol() {
        return null;
    }

    @Override
    public synchronized @Nullable String getPeerHost() {
        return host;
    }

    @Override
    public synchronized int getPeerPort() {
        return port;
    }

    @Override
    public synchronized SSLParameters getSSLParameters() {
        return options.toParameters();
    }

    @Override
    public synchronized void setSSLParameters(SSLParameters parameters) {
        options.set(parameters);
    }

    @Override
    public String[] getSupportedCipherSuites() {
        return ClientHellos.SUITES.toArray(String[]::new);
    }

    @Override
    public synchronized String[] getEnabledCipherSuites() {
        return options.suites.toArray(String[]::new);
    }

    @Override
    public synchronized void setEnabledCipherSuites(String[] suites) {
        options.suites = CallerOptions.listOf(suites);
    }

    @Override
    public String[] getSupportedProtocols() {
        return CallerOptions.PROTOCOLS.toArray(String[]::new);
    }

    @Override
    public synchronized String[] getEnabledProtocols() {
        return options.protocols.toArray(String[]::new);
    }

    @Override
    public synchronized void setEnabledProtocols(String[] protocols) {
        options.protocols = CallerOptions.listOf(protocols);
    }

    @Override
    public void setUseClientMode(boolean client) {
        if (!client) {
            throw new IllegalArgumentException(ContextSpi.CLIENTS_ONLY);
        }
    }

    @Override
    public boolean getUseClientMode() {
        return true;
    }

    @Override
    public synchronized void setEnableSessionCreation(boolean enabled) {
        sessionCreation = enabled;
    }

    @Override
    public synchronized boolean getEnableSessionCreation() {
        return sessionCreation;
    }

    // The rest concern only servers.

    @Override
    public void setNeedClientAuth(boolean need) {}

    @Override
    public boolean getNeedClientAuth() {
        return false;
    }

    @Override
    public void setWantClientAuth(boolean want) {}

    @Override
    public boolean getWantClientAuth() {
        return false;
    }
}
