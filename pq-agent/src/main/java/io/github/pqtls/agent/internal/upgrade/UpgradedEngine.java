package io.github.pqtls.agent.internal.upgrade;

import io.github.pqtls.agent.internal.hook.PqTlsHooks;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.gate.Records;
import io.github.pqtls.internal.policy.Peer;
import io.github.pqtls.internal.tls.ForwardingEngine;
import io.github.pqtls.internal.tls.Handle;
import io.github.pqtls.internal.tls.Session;
import io.github.pqtls.jsse.internal.Failure;
import io.github.pqtls.jsse.internal.PqSocket;
import io.github.pqtls.jsse.internal.SocketEngine;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import org.bouncycastle.tls.RecordFormat;
import org.bouncycastle.tls.RecordPreview;
import org.jspecify.annotations.Nullable;

/** An SSLEngine over BouncyCastle's TLS. Its options are those of the JDK's engine that it stands in for. */
final class UpgradedEngine extends ForwardingEngine implements SocketEngine {
    private static final boolean REQUIRES_GOODBYE = Boolean.getBoolean("com.sun.net.ssl.requireCloseNotify");
    private static final boolean ANSWERS_GOODBYE = Boolean.getBoolean("jdk.tls.acknowledgeCloseNotify");

    private final UpgradedContext context;
    private final Protocol protocol = new Protocol();
    private final Session noSession = new Session();
    private volatile @Nullable String host;
    private volatile int port;
    private volatile @Nullable PqSocket socket;
    private volatile @Nullable Client client;
    private volatile boolean established;
    private boolean begun;
    private boolean heard;
    private boolean keysChanged;
    private boolean inboundClosed;
    private boolean outboundClosed;
    private @Nullable Failure failure;

    /** The record that waits for a task. Until that has run, only the task touches the protocol, and it holds no lock. */
    private byte @Nullable [] waiting;

    private boolean taskTaken;

    UpgradedEngine(UpgradedContext context, SSLEngine jdk) {
        super(jdk);
        this.context = context;
        this.host = jdk.getPeerHost();
        this.port = jdk.getPeerPort();
    }

    /** Whether the connection is to be upgraded. Nothing else may be used if not. */
    boolean takesOver(SSLEngine held) {
        if (getUseClientMode() && getEnableSessionCreation()) {
            client = Client.of(
                    context, new Handle(held, socket, Runnable::run), this, context.policy.hybridsFor(peer()));
        }
        return client != null;
    }

    private Peer peer() {
        String name = Objects.requireNonNullElse(getSSLParameters().getServerNames(), List.of()).stream()
                .filter(SNIHostName.class::isInstance)
                .map(each -> ((SNIHostName) each).getAsciiName())
                .findFirst()
                .orElse(null);
        String known = host == null || host.isEmpty() ? name : host;
        return Peer.of(
                        InetSocketAddress.createUnresolved(
                                known == null ? "unnamed" : known, Math.max(0, port) & 0xFFFF),
                        "")
                .withServerName(name);
    }

    @Override
    public synchronized void beginHandshake() throws SSLException {
        if (!begun && !outboundClosed) {
            begun = true;
            try {
                protocol.connect(Objects.requireNonNull(client));
            } catch (IOException | RuntimeException e) {
                fail(e);
            }
        }
        throwIfUntold();
    }

    @Override
    public synchronized SSLEngineResult wrap(ByteBuffer[] sources, int offset, int length, ByteBuffer target)
            throws SSLException {
        Objects.checkFromIndexSize(offset, length, sources.length);
        beginHandshake();
        if (failure != null) {
            return result(Status.CLOSED, 0, Records.move(failure.alert, target));
        }
        if (waiting != null) {
            return result(Status.OK, 0, 0);
        }
        if (protocol.getAvailableOutputBytes() > 0) {
            int produced = protocol.move(target);
            return produced == 0
                    ? result(Status.BUFFER_OVERFLOW, 0, 0)
                    : step(isOutboundDone() ? Status.CLOSED : Status.OK, 0, produced);
        }
        if (!established || outboundClosed) {
            return result(outboundClosed ? Status.CLOSED : Status.OK, 0, 0);
        }
        try {
            if (socket == null) {
                Objects.requireNonNull(PqTlsHooks.hooks).wrapping(this, sources, offset);
            }
            return encrypt(sources, offset, length, target);
        } catch (IOException e) {
            throw fail(e).tell();
        }
    }

    private SSLEngineResult encrypt(ByteBuffer[] sources, int offset, int length, ByteBuffer target)
            throws IOException {
        RecordPreview preview =
                protocol.previewOutputRecord(room(sources, offset, length, protocol.getApplicationDataLimit()));
        int size = preview.getContentLimit();
        if (target.remaining() < preview.getRecordSize()) {
            return result(Status.BUFFER_OVERFLOW, 0, 0);
        }
        byte[] bytes = new byte[size];
        for (int i = offset, taken = 0; taken < size; i++) {
            int count = Math.min(sources[i].remaining(), size - taken);
            sources[i].get(bytes, taken, count);
            taken += count;
        }
        protocol.writeApplicationData(bytes, 0, size);
        return result(Status.OK, size, protocol.move(target));
    }

    @Override
    public synchronized SSLEngineResult unwrap(ByteBuffer source, ByteBuffer[] targets, int offset, int length)
            throws SSLException {
        Objects.checkFromIndexSize(offset, length, targets.length);
        beginHandshake();
        if (isInboundDone()) {
            return result(Status.CLOSED, 0, 0);
        }
        if (!established && getHandshakeStatus() != HandshakeStatus.NEED_UNWRAP) {
            return result(Status.OK, 0, 0);
        }
        heard |= source.hasRemaining();
        if (source.remaining() < RecordFormat.FRAGMENT_OFFSET) {
            return result(Status.BUFFER_UNDERFLOW, 0, 0);
        }
        try {
            byte[] header = new byte[RecordFormat.FRAGMENT_OFFSET];
            source.get(source.position(), header);
            if (!established && (header[0] < Records.CHANGE_CIPHER_SPEC || header[0] > Records.ENCRYPTED)) {
                throw new SSLException("Unsupported or unrecognized SSL message. The port may have no TLS.");
            }
            RecordPreview preview = protocol.previewInputRecord(header);
            if (source.remaining() < preview.getRecordSize()) {
                return result(Status.BUFFER_UNDERFLOW, 0, 0);
            }
            if (!established) {
                return takeHandshake(source, preview.getRecordSize());
            }
            return room(targets, offset, length, preview.getContentLimit()) < preview.getContentLimit()
                    ? result(Status.BUFFER_OVERFLOW, 0, 0)
                    : decrypt(source, preview.getRecordSize(), targets, offset);
        } catch (IOException e) {
            throw fail(e).tell();
        }
    }

    /** As in the JDK, a record about which a manager may be asked is left to a task. */
    private SSLEngineResult takeHandshake(ByteBuffer source, int size) throws IOException {
        byte[] record = new byte[size];
        source.get(record);
        keysChanged |= record[0] == Records.CHANGE_CIPHER_SPEC;
        if (record[0] == Records.ENCRYPTED || (record[0] == Records.HANDSHAKE && !keysChanged)) {
            waiting = record;
        } else {
            protocol.offerInput(record);
        }
        return step(Status.OK, size, 0);
    }

    private SSLEngineResult decrypt(ByteBuffer source, int size, ByteBuffer[] targets, int offset) throws IOException {
        ByteBuffer record = source.slice(source.position(), size);
        source.position(source.position() + size);
        if (!record.hasArray()) {
            record = ByteBuffer.allocate(size).put(record);
        }
        int produced = protocol.take(record.array(), record.arrayOffset(), size, targets, offset);
        if (protocol.heardGoodbye()) {
            endInbound();
        }
        return result(inboundClosed ? Status.CLOSED : Status.OK, size, produced);
    }

    private static int room(ByteBuffer[] buffers, int offset, int length, int most) {
        long room = 0;
        for (int i = offset; i < offset + length && room < most; i++) {
            room += buffers[i].remaining();
        }
        return (int) Math.min(room, most);
    }

    @Override
    public synchronized @Nullable Runnable getDelegatedTask() {
        byte[] record = waiting;
        if (record == null || taskTaken) {
            return null;
        }
        taskTaken = true;
        return () -> work(record);
    }

    private void work(byte[] record) {
        Throwable thrown = null;
        try {
            protocol.offerInput(record);
        } catch (IOException | RuntimeException | Error e) {
            thrown = e;
        }
        synchronized (this) {
            waiting = null;
            taskTaken = false;
            if (thrown != null && failure == null) {
                fail(thrown);
            }
        }
    }

    /** The result of a call that may have ended the handshake. */
    private SSLEngineResult step(Status status, int consumed, int produced) {
        if (established || waiting != null || !protocol.isConnected() || protocol.getAvailableOutputBytes() > 0) {
            return result(status, consumed, produced);
        }
        established = true;
        return new SSLEngineResult(status, HandshakeStatus.FINISHED, consumed, produced);
    }

    private SSLEngineResult result(Status status, int consumed, int produced) {
        return new SSLEngineResult(status, getHandshakeStatus(), consumed, produced);
    }

    private Failure fail(Throwable cause) {
        getSession().invalidate();
        return end(cause instanceof SSLException known ? known : Exceptions.of(cause, !established));
    }

    private Failure end(SSLException cause) {
        failure = new Failure(cause, waiting == null && !outboundClosed ? protocol.drain() : ByteBuffer.allocate(0));
        return failure;
    }

    private void throwIfUntold() throws SSLException {
        if (failure != null && failure.isNewsToThisThread()) {
            throw failure.tell();
        }
    }

    @Override
    public synchronized void closeInbound() throws SSLException {
        if (failure != null && !failure.isKnown()) {
            throw failure.tell();
        }
        if (failure == null && !established) {
            throw interrupted(new EOFException("SSL peer shut down incorrectly"));
        }
        if (failure == null && !inboundClosed) {
            endInbound();
            throw new SSLException("closing inbound before receiving peer's close_notify");
        }
    }

    /** Only TLS 1.3 lets one direction go on. */
    private void endInbound() {
        inboundClosed = true;
        if (ANSWERS_GOODBYE || !getSession().getProtocol().equals("TLSv1.3")) {
            closeOutbound();
        }
    }

    @Override
    public synchronized void closeOutbound() {
        if (failure == null && !established) {
            outboundClosed = true;
            end(new SSLException("The connection was closed in its handshake."));
        }
        if (failure != null) {
            // A client that closes the engine waits for a wrap that says CLOSED.
            failure.tellNoMore();
        } else if (!outboundClosed) {
            outboundClosed = true;
            try {
                protocol.sayGoodbye();
            } catch (IOException e) {
                fail(e);
            }
        }
    }

    @Override
    public synchronized boolean isInboundDone() {
        return failure != null ? failure.isKnown() : inboundClosed;
    }

    @Override
    public synchronized boolean isOutboundDone() {
        return failure != null ? !failure.needsWrap() : outboundClosed && protocol.getAvailableOutputBytes() == 0;
    }

    @Override
    public synchronized HandshakeStatus getHandshakeStatus() {
        if (failure != null) {
            return failure.needsWrap() ? HandshakeStatus.NEED_WRAP : HandshakeStatus.NOT_HANDSHAKING;
        }
        if (waiting != null) {
            return HandshakeStatus.NEED_TASK;
        }
        if (protocol.getAvailableOutputBytes() > 0) {
            return HandshakeStatus.NEED_WRAP;
        }
        return begun && !established ? HandshakeStatus.NEED_UNWRAP : HandshakeStatus.NOT_HANDSHAKING;
    }

    @Override
    public SSLSession getSession() {
        Session session = established ? Objects.requireNonNull(client).session : null;
        return session != null ? session : noSession;
    }

    @Override
    public synchronized @Nullable Session getHandshakeSession() {
        return client == null || failure != null ? null : client.young;
    }

    @Override
    public @Nullable String getApplicationProtocol() {
        return established ? ((Session) getSession()).progress.applicationProtocol() : null;
    }

    @Override
    public @Nullable String getHandshakeApplicationProtocol() {
        Session session = getHandshakeSession();
        return session == null ? null : session.progress.applicationProtocol();
    }

    @Override
    public @Nullable String getPeerHost() {
        return host;
    }

    @Override
    public int getPeerPort() {
        return port;
    }

    @Override
    public void partOf(PqSocket owner) {
        socket = owner;
    }

    @Override
    public String nameOf(InetAddress address) {
        return JdkInternals.nameOf(address);
    }

    @Override
    public void connectedTo(@Nullable String peerHost, int peerPort) {
        host = peerHost;
        port = peerPort;
        SSLParameters parameters = getSSLParameters();
        if (parameters.getServerNames() == null) {
            // Lists that are set would no longer give way to a server's defaults.
            parameters.setProtocols(null);
            parameters.setCipherSuites(null);
            parameters.setServerNames(context.jdk
                    .createSSLEngine(peerHost, peerPort)
                    .getSSLParameters()
                    .getServerNames());
            setSSLParameters(parameters);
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
        if (failure != null) {
            return failure.tell();
        }
        String what = cause instanceof EOFException ? "Remote host terminated the handshake" : cause.getMessage();
        return end(Failures.withCause(new SSLHandshakeException(what + advice()), cause))
                .tell();
    }

    @Override
    public synchronized SocketTimeoutException timedOut() {
        return new SocketTimeoutException("Read timed out" + advice());
    }

    private String advice() {
        return heard ? "" : context.policy.largeHelloAdvice(peer());
    }

    @Override
    public void streamEnded() throws SSLException {
        if (REQUIRES_GOODBYE) {
            throw new SSLException("Remote host terminated the connection");
        }
    }

    @Override
    public boolean canHalfClose() {
        return true;
    }

    @Override
    public void free() {}
}
