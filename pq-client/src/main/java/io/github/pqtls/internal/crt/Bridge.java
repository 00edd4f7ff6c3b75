package io.github.pqtls.internal.crt;

import io.github.pqtls.internal.concurrent.Scheduler;
import io.github.pqtls.internal.gate.Gate;
import io.github.pqtls.internal.gate.Records;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.net.EventLoop;
import io.github.pqtls.internal.net.Link;
import io.github.pqtls.internal.net.Tcp;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * Copies TLS bytes between the server's link and the CRT's socket, through the gate until the handshake ends. Neither
 * side is read while the other has bytes unsent. It runs on the event loop that both sockets share.
 */
final class Bridge {
    /**
     * The CRT buffers response headers without limit, in native memory. So the server is not read once it is this far
     * ahead of the last thing that the CRT reported.
     */
    private static final int MOST_UNREPORTED = Wire.RESPONSE_WINDOW_BYTES;

    /**
     * The CRT must not learn of a close while a request is being started (see CrtStream). So what may be a close_notify
     * waits this long for the end of the stream, which is passed on under the lock.
     */
    private static final long CLOSE_NOTIFY_WAIT = TimeUnit.MILLISECONDS.toNanos(2);

    /** How long a server that has rejected an upload may pause within its answer. It outlasts one lost packet. */
    private static final long EARLY_ANSWER_PAUSE = TimeUnit.MILLISECONDS.toNanos(500);

    /** An encrypted TLS 1.3 alert: a header, two bytes, their type and a tag. Two bytes of data look the same. */
    private static final int ALERT_BYTES = 5 + 2 + 1 + 16;

    /** What the request on the wire wants to know. Called on the event loop. */
    interface Observer {
        void onProgress();

        void onFarAhead();
    }

    /** Guards every call into this connection's native objects. */
    final Object lock = new Object();

    /** Failed here if the gate shuts or the socket is closed. Otherwise it is for the CRT to end. */
    final CompletableFuture<Wire> handshake = new CompletableFuture<>();

    final Scheduler clock;

    private final Link server;
    private final Tcp socket;
    private final Gate gate;
    private final AtomicLong unreported = new AtomicLong();
    private final Runnable onServerReady = this::onServerReady;
    private final Runnable onCrtReady = this::onCrtReady;
    private volatile @Nullable Tcp crt;
    private volatile @Nullable Observer observer;
    private volatile @Nullable Throwable fault;
    private volatile boolean serverEnded;
    private volatile boolean carriedMuch;
    private volatile Runnable onCrtLeft = () -> {};
    private boolean serverSentAlert;
    private long forwardedAt;
    private boolean gated = true;
    private boolean endPassedOn;
    private @Nullable ByteBuffer heldCloseNotify;

    Bridge(Link server, Gate gate, Scheduler clock) {
        this.server = server;
        this.socket = server.socket();
        this.gate = gate;
        this.clock = clock;
        socket.onArrival(this::onProgress);
        socket.onClose(() -> {
            if (!serverEnded) {
                close();
            }
        });
    }

    EventLoop loop() {
        return socket.loop();
    }

    void join(Tcp local) {
        crt = local;
        if (serverEnded) {
            local.close();
        }
        step(joined -> {});
    }

    /** Called on the loop, once the CRT has authenticated the server. */
    void endHandshake(Wire wire) {
        // The client's Finished may still lie in the socket, and belongs to the handshake's bytes.
        onCrtReady();
        gated = false;
        if (!handshake.complete(wire)) {
            wire.close();
        }
    }

    /** Null once the request has ended. */
    void observe(@Nullable Observer next) {
        observer = next;
        if (next == null && carriedMuch) {
            carriedMuch = false;
            loop().execute(() -> step(local -> {
                server.rest();
                local.rest();
            }));
        }
    }

    /** The CRT has made sense of what it was sent so far. */
    void reported() {
        if (unreported.getAndSet(0) > MOST_UNREPORTED) {
            loop().execute(onServerReady);
        }
    }

    /** The CRT sees only that its local socket closed. This gives the real socket's failure, if it had one. */
    Throwable explain(IOException seenByCrt) {
        Throwable real = fault;
        return real != null ? real : seenByCrt;
    }

    /**
     * Tells the server that nothing more will be sent, while its response can still arrive. The CRT reports the end of
     * that response only when the stream ends, so a server that falls silent is cut off. The CRT knows if it was whole.
     */
    void endUpload() {
        loop().execute(() -> step(local -> {
            if (!serverEnded) {
                socket.shutdownOutput();
                endWhenSilent(local);
            }
        }));
    }

    private void endWhenSilent(Tcp local) throws IOException {
        if (wantsServer(local) && clock.now() - forwardedAt >= EARLY_ANSWER_PAUSE) {
            endStream(local);
        } else if (!serverEnded) {
            after(EARLY_ANSWER_PAUSE / 4, () -> step(this::endWhenSilent));
        }
    }

    void after(long nanos, Runnable task) {
        clock.at(clock.now() + nanos, () -> loop().execute(task));
    }

    boolean isOpen() {
        return !serverEnded && socket.isOpen();
    }

    void onClose(Runnable action) {
        socket.onClose(action);
    }

    /** Runs the action if the CRT hangs up although the server has not. */
    void onCrtLeft(Runnable action) {
        onCrtLeft = action;
    }

    /** Any thread may call this. */
    void close() {
        hangUp();
        if (!handshake.isDone()) {
            handshake.completeExceptionally(new ClosedChannelException());
        }
    }

    private void onServerReady() {
        step(this::fromServer);
    }

    private void onCrtReady() {
        step(this::fromCrt);
    }

    private interface Step {
        void run(Tcp local) throws IOException;
    }

    /** Runs the step, and then says what to wait for. Any failure that reaches here ends the connection. */
    private void step(Step step) {
        Tcp local = crt;
        if (local == null) {
            return;
        }
        try {
            step.run(local);
            watchSockets(local);
        } catch (IOException | RuntimeException e) {
            if (gated && (e instanceof SSLHandshakeException || e instanceof RuntimeException)) {
                handshake.completeExceptionally(e);
            }
            hangUp();
        }
    }

    private void fromServer(Tcp local) throws IOException {
        flushToServer();
        if (!wantsServer(local)) {
            return;
        }
        ByteBuffer bytes;
        try {
            bytes = server.read(false);
        } catch (IOException e) {
            fault = e;
            bytes = null;
        }
        if (bytes == null) {
            endStream(local);
        } else if (bytes.hasRemaining()) {
            forward(bytes, local);
        }
    }

    private void endStream(Tcp local) throws IOException {
        synchronized (lock) {
            serverEnded = true;
        }
        socket.close();
        passOnCloseNotify(local);
    }

    private void forward(ByteBuffer bytes, Tcp local) throws IOException {
        forwardedAt = clock.now();
        noteSize(bytes);
        if (gated) {
            gate.admit(bytes);
        }
        boolean farAhead = unreported.addAndGet(bytes.remaining()) > MOST_UNREPORTED;
        passOnCloseNotify(local);
        boolean mayBeCloseNotify = endsLikeAnAlert(bytes);
        serverSentAlert = mayBeCloseNotify || bytes.get(bytes.position()) == Records.ALERT;
        if (mayBeCloseNotify) {
            // Copied, because the server is read again while it waits.
            heldCloseNotify = ByteBuffer.allocate(bytes.remaining()).put(bytes).flip();
            after(CLOSE_NOTIFY_WAIT, () -> step(this::passOnCloseNotify));
        } else {
            local.write(bytes);
            local.flush(false);
        }
        Observer current = observer;
        if (farAhead && current != null) {
            current.onFarAhead();
        }
    }

    private void passOnCloseNotify(Tcp local) throws IOException {
        if (heldCloseNotify != null) {
            local.write(heldCloseNotify);
            heldCloseNotify = null;
            local.flush(false);
        }
    }

    private void fromCrt(Tcp local) throws IOException {
        local.flush(false);
        if (!wantsCrt()) {
            return;
        }
        ByteBuffer bytes = local.read(false);
        if (bytes == null) {
            if (!serverEnded && !serverSentAlert) {
                onCrtLeft.run();
            }
            // If the CRT has left in the handshake, it is about to say why.
            hangUp();
        } else if (!serverEnded) {
            if (gated) {
                gate.sending(bytes);
            }
            noteSize(bytes);
            server.write(bytes);
            flushToServer();
        }
    }

    /** Only such a read makes a buffer large, and other calls should not pay for waking the loop. */
    private void noteSize(ByteBuffer read) {
        if (read.remaining() >= Records.CONTENT) {
            carriedMuch = true;
        }
    }

    private void flushToServer() {
        try {
            if (!serverEnded && socket.hasUnsent() && socket.flush(false)) {
                onProgress();
            }
        } catch (IOException e) {
            // Not fatal here: a server may stop reading, and still have a response on its way.
        }
    }

    private void onProgress() {
        Observer current = observer;
        if (current != null) {
            current.onProgress();
        }
    }

    private boolean wantsServer(Tcp local) {
        return !serverEnded && !local.hasUnsent() && unreported.get() <= MOST_UNREPORTED;
    }

    private boolean wantsCrt() {
        return serverEnded || !socket.hasUnsent();
    }

    private void watchSockets(Tcp local) throws IOException {
        if (!local.isOpen()) {
            return;
        }
        local.watch(wantsCrt(), onCrtReady);
        if (!serverEnded) {
            socket.watch(wantsServer(local), onServerReady);
            if (wantsServer(local) && server.hasBuffered()) {
                loop().execute(onServerReady);
            }
        } else if (!local.hasUnsent() && !endPassedOn) {
            // Only half closed: a full close could reset the socket, and lose the end of a response in it.
            endPassedOn = true;
            local.shutdownOutput();
        }
    }

    private void hangUp() {
        serverEnded = true;
        socket.close();
        Tcp local = crt;
        if (local != null) {
            local.close();
        }
    }

    private static boolean endsLikeAnAlert(ByteBuffer bytes) {
        int start = bytes.limit() - ALERT_BYTES;
        return start >= bytes.position()
                && bytes.getInt(start) == 0x17030300
                && bytes.get(start + 4) == ALERT_BYTES - 5;
    }
}
