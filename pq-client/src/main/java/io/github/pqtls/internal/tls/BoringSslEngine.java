package io.github.pqtls.internal.tls;

import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.gate.HandshakeException;
import io.github.pqtls.internal.gate.Records;
import io.github.pqtls.internal.text.Text;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSession;
import javax.security.auth.x500.X500Principal;
import org.jspecify.annotations.Nullable;
import shaded.pqtls.io.netty.internal.tcnative.SSL;

/**
 * One connection of BoringSSL's. Like the JDK's engine, it takes or gives one record of data in a call, throws a failure
 * at once, and then has the alert for the next wrap. Managers run within those calls, so it has no tasks.
 */
final class BoringSslEngine extends ClientEngine {

    /** The most that a suite adds to a record, and a key update that goes ahead of it. */
    private static final int WRAP_OVERHEAD = 64;

    /** A header and a tag. TLS 1.3 adds the content's type. */
    private static final int LEAST_OVERHEAD = 5 + 16;

    /** Holds what BoringSSL writes outside a wrap. It stops, and goes on in the next wrap, if that is more. */
    private static final int QUEUE_BYTES = 2048;

    /** Valid until {@link #retire}, and only under this engine's lock. */
    final long ssl;

    private final long bio;
    private final Session session = new Session();
    private List<String> protocols;
    private List<String> suites = ClientHellos.SUITES;
    private volatile @Nullable String applicationProtocol;

    /** Why a callback failed. BoringSSL learns only that it did. */
    private @Nullable Throwable objection;

    private boolean begun;
    private boolean wantsToWrite;
    private boolean verified;
    private boolean handshakeEnded;
    private boolean established;
    private boolean tls13;
    private boolean inboundDone;
    private boolean outboundClosed;
    private boolean retired;

    BoringSslEngine(long ssl, List<String> protocols, String host, int ticketKey) {
        super(host, ticketKey);
        this.ssl = ssl;
        this.protocols = protocols;
        this.bio = SSL.bioNewByteBuffer(ssl, QUEUE_BYTES);
    }

    /** BoringSSL always offers all the suites of TLS 1.3. */
    static String tls12Suites(List<String> suites) {
        return suites.stream().filter(suite -> suite.contains("_WITH_")).collect(Collectors.joining(":"));
    }

    @Override
    public synchronized void beginHandshake() throws SSLException {
        if (begun || outboundClosed) {
            return;
        }
        begun = true;
        String older = protocols.contains("TLSv1.2") ? tls12Suites(suites) : "";
        SSL.setOptions(
                ssl,
                (older.isEmpty() ? SSL.SSL_OP_NO_TLSv1_2 : 0)
                        | (protocols.contains("TLSv1.3") ? 0 : SSL.SSL_OP_NO_TLSv1_3 | SSL.SSL_OP_NO_TICKET));
        if (!older.isEmpty() && !suites.equals(ClientHellos.SUITES)) {
            try {
                SSL.setCipherSuites(ssl, older, false);
            } catch (Exception e) {
                throw fail(Text.reason(e));
            }
        }
        shakeHands();
    }

    @Override
    public synchronized SSLEngineResult wrap(ByteBuffer[] sources, int offset, int length, ByteBuffer target)
            throws SSLException {
        requireWritable(target);
        beginHandshake();
        if (isOutboundDone()) {
            return result(Status.CLOSED, 0, 0);
        }
        int queued = queued();
        int size = established && !outboundClosed && queued == 0
                ? (int) Math.min(Records.CONTENT, remaining(sources, offset, length))
                : 0;
        if (target.remaining() < (size > 0 ? size + WRAP_OVERHEAD : Math.max(queued, wantsToWrite ? 1 : 0))) {
            return result(Status.BUFFER_OVERFLOW, 0, 0);
        }
        try (NativeBuffers room = NativeBuffers.borrow()) {
            int limit = Math.min(target.remaining(), room.out.capacity());
            int produced;
            SSL.bioSetByteBuffer(bio, room.outAddress, limit, true);
            try {
                if (size > 0) {
                    room.in.limit(size);
                    for (int i = offset; room.in.hasRemaining(); i++) {
                        move(sources[i], room.in);
                    }
                    if (SSL.writeToSSL(ssl, room.inAddress, size) != size) {
                        throw fail(lastError());
                    }
                } else {
                    SSL.bioFlushByteBuffer(bio);
                    if (wantsToWrite && !outboundClosed) {
                        shakeHands();
                    }
                }
                produced = limit - SSL.bioLengthByteBuffer(bio);
            } finally {
                SSL.bioClearByteBuffer(bio);
            }
            target.put(room.out.limit(produced));
            return result(outboundClosed ? Status.CLOSED : Status.OK, size, produced);
        }
    }

    @Override
    public synchronized SSLEngineResult unwrap(ByteBuffer source, ByteBuffer[] targets, int offset, int length)
            throws SSLException {
        for (int i = offset; i < offset + length; i++) {
            requireWritable(targets[i]);
        }
        beginHandshake();
        if (inboundDone) {
            return result(Status.CLOSED, 0, 0);
        }
        if (!established && getHandshakeStatus() != HandshakeStatus.NEED_UNWRAP) {
            return result(Status.OK, 0, 0);
        }
        int size = Records.nextSize(source);
        if (size > Session.LARGEST_RECORD || !Records.mayStart(source)) {
            throw fail("The server sent a TLS record that is not valid.");
        }
        if (size > source.remaining()) {
            return result(Status.BUFFER_UNDERFLOW, 0, 0);
        }
        int content = Math.min(Records.CONTENT, size - LEAST_OVERHEAD - (tls13 ? 1 : 0));
        if (established && remaining(targets, offset, length) < content) {
            return result(Status.BUFFER_OVERFLOW, 0, 0);
        }
        try (NativeBuffers room = NativeBuffers.borrow()) {
            room.in.put(0, source, source.position(), size);
            int produced = 0;
            SSL.bioSetByteBuffer(bio, room.inAddress, size, false);
            try {
                if (established) {
                    produced = read(room);
                } else {
                    shakeHands();
                }
            } finally {
                size -= SSL.bioLengthByteBuffer(bio);
                SSL.bioClearByteBuffer(bio);
                source.position(source.position() + size);
            }
            room.out.limit(produced);
            for (int i = offset; room.out.hasRemaining(); i++) {
                move(room.out, targets[i]);
            }
            return result(inboundDone ? Status.CLOSED : Status.OK, size, produced);
        }
    }

    private int read(NativeBuffers room) throws SSLException {
        int count = SSL.readFromSSL(ssl, room.outAddress, room.out.capacity());
        if (count > 0) {
            return count;
        }
        int error = SSL.getError(ssl, count);
        if (error == SSL.SSL_ERROR_ZERO_RETURN) {
            inboundDone = true;
            if (!tls13) {
                // That version cannot close one direction.
                closeOutbound();
            }
        } else if (error != SSL.SSL_ERROR_WANT_READ) {
            throw fail(lastError());
        }
        return 0;
    }

    /** Goes on until BoringSSL needs bytes or room. */
    private void shakeHands() throws SSLException {
        while (true) {
            int code = SSL.doHandshake(ssl);
            int error = code > 0 ? SSL.SSL_ERROR_NONE : SSL.getError(ssl, code);
            wantsToWrite = error == SSL.SSL_ERROR_WANT_WRITE;
            if (code > 0) {
                endHandshake();
                return;
            }
            if (wantsToWrite || error == SSL.SSL_ERROR_WANT_READ) {
                return;
            }
            Runnable task = SSL.getTask(ssl);
            if (task == null) {
                throw fail(lastError());
            }
            task.run();
        }
    }

    private void endHandshake() throws SSLException {
        if (SSL.isSessionReused(ssl)) {
            try {
                session.peerChain = List.of(decode(SSL.getPeerCertChain(ssl)));
            } catch (CertificateException e) {
                throw fail(Text.reason(e));
            }
        } else if (!verified) {
            throw fail("the server's certificate was not checked");
        }
        tls13 = SSL.getVersion(ssl).equals("TLSv1.3");
        applicationProtocol = Objects.requireNonNullElse(SSL.getAlpnSelected(ssl), "");
        handshakeEnded = true;
    }

    /** BoringSSL calls this for the server's chain. Returns why it is rejected, or null. */
    @Nullable
    Throwable verify(byte[][] encoded, VerifyingTrustManager trust) {
        try {
            X509Certificate[] chain = decode(encoded);
            session.peerChain = List.of(chain);
            trust.checkServerTrusted(chain, "UNKNOWN", this);
            verified = true;
            return null;
        } catch (Throwable e) {
            objection = e;
            return e;
        }
    }

    /** BoringSSL calls this if the server asks for a certificate. Only a client with keys can fail here, and only within a task. */
    void identify(byte @Nullable [][] issuers, EngineKeyManager keys) throws Exception {
        try {
            X500Principal[] names = Stream.ofNullable(issuers)
                    .flatMap(Stream::of)
                    .map(X500Principal::new)
                    .toArray(X500Principal[]::new);
            if (keys.chooseEngineClientAlias(new String[0], names, this) != null) {
                BoringSslKeys.use(ssl, keys.chosen());
            }
        } catch (Exception e) {
            objection = e;
            throw e;
        }
    }

    private static X509Certificate[] decode(byte[][] encoded) throws CertificateException {
        CertificateFactory factory = CertificateFactory.getInstance("X.509");
        X509Certificate[] chain = new X509Certificate[encoded.length];
        for (int i = 0; i < chain.length; i++) {
            chain[i] = (X509Certificate) factory.generateCertificate(new ByteArrayInputStream(encoded[i]));
        }
        return chain;
    }

    private static String lastError() {
        int error = SSL.getLastErrorNumber();
        return error == 0 ? "the server closed the connection" : SSL.getErrorString(error);
    }

    private SSLException fail(String message) {
        SSL.clearError();
        inboundDone = true;
        outboundClosed = true;
        if (objection instanceof HandshakeException known) {
            return known;
        }
        SSLException failure = established ? new SSLException(message) : new SSLHandshakeException(message);
        return objection == null ? failure : Failures.withCause(failure, objection);
    }

    private SSLEngineResult result(Status status, int consumed, int produced) {
        boolean finished = handshakeEnded && !established && !outboundClosed && queued() == 0;
        established |= finished;
        return new SSLEngineResult(
                status, finished ? HandshakeStatus.FINISHED : getHandshakeStatus(), consumed, produced);
    }

    private int queued() {
        return retired ? 0 : SSL.bioLengthNonApplication(bio);
    }

    private static void requireWritable(ByteBuffer target) {
        if (target.isReadOnly()) {
            throw new ReadOnlyBufferException();
        }
    }

    private static long remaining(ByteBuffer[] buffers, int offset, int length) {
        long sum = 0;
        for (int i = offset; i < offset + length; i++) {
            sum += buffers[i].remaining();
        }
        return sum;
    }

    private static void move(ByteBuffer from, ByteBuffer to) {
        int size = Math.min(from.remaining(), to.remaining());
        to.put(to.position(), from, from.position(), size).position(to.position() + size);
        from.position(from.position() + size);
    }

    @Override
    public synchronized HandshakeStatus getHandshakeStatus() {
        if (queued() > 0 || (wantsToWrite && !outboundClosed)) {
            return HandshakeStatus.NEED_WRAP;
        }
        return !begun || established || outboundClosed ? HandshakeStatus.NOT_HANDSHAKING : HandshakeStatus.NEED_UNWRAP;
    }

    @Override
    public synchronized void closeOutbound() {
        if (!outboundClosed && established) {
            SSL.shutdownSSL(ssl);
            SSL.clearError();
        }
        outboundClosed = true;
        inboundDone |= !established;
    }

    @Override
    public synchronized void closeInbound() throws SSLException {
        if (!inboundDone) {
            inboundDone = true;
            throw new SSLException("closing inbound before receiving peer's close_notify");
        }
    }

    /** After this it makes no native call, so its memory can be freed. */
    synchronized void retire() {
        retired = true;
        inboundDone = true;
        outboundClosed = true;
    }

    @Override
    public synchronized boolean isInboundDone() {
        return inboundDone;
    }

    @Override
    public synchronized boolean isOutboundDone() {
        return outboundClosed && queued() == 0;
    }

    @Override
    public @Nullable Runnable getDelegatedTask() {
        return null;
    }

    @Override
    public @Nullable String getApplicationProtocol() {
        return applicationProtocol;
    }

    /** It has only the server's chain. The gate knows the rest. */
    @Override
    public SSLSession getSession() {
        return session;
    }

    @Override
    public String[] getSupportedCipherSuites() {
        return ClientHellos.SUITES.toArray(String[]::new);
    }

    @Override
    public synchronized String[] getEnabledCipherSuites() {
        return suites.toArray(String[]::new);
    }

    @Override
    public synchronized void setEnabledCipherSuites(String[] enabled) {
        suites = List.of(enabled);
    }

    @Override
    public String[] getSupportedProtocols() {
        return new String[] {"TLSv1.3", "TLSv1.2"};
    }

    @Override
    public synchronized String[] getEnabledProtocols() {
        return protocols.toArray(String[]::new);
    }

    @Override
    public synchronized void setEnabledProtocols(String[] enabled) {
        protocols = List.of(enabled);
    }
}
