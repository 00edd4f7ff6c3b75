package io.github.pqtls.internal.http;

import io.github.pqtls.internal.concurrent.Alarm;
import io.github.pqtls.internal.concurrent.Scheduler;
import io.github.pqtls.internal.concurrent.Strand;
import io.github.pqtls.internal.config.Proxy;
import io.github.pqtls.internal.net.IoThreads;
import io.github.pqtls.internal.net.Link;
import io.github.pqtls.internal.net.Tcp;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpResponse;

/**
 * HTTP/1.1 over a link. Whoever sends a request writes it. On a blocking wire the caller reads the response too, and
 * the event loop steps in only when the wire has been left alone for a while: it then notices a close, takes in session
 * tickets, and reads what a caller leaves unread. All state belongs to the strand.
 */
public final class HttpWire implements Wire {
    /** Well under the shortest idle limit that the tuner learns, and long enough that a busy wire never meets it. */
    private static final long LEFT_ALONE = TimeUnit.MILLISECONDS.toNanos(50);

    /** Wires that fall due within one tick share a wake-up of the timer. */
    private static final long TICK = TimeUnit.MILLISECONDS.toNanos(10);

    /** A close this soon after a response is a race that looking at the socket would not settle either. */
    private static final long JUST_READ = TimeUnit.MILLISECONDS.toNanos(1);

    /** A whole request of this size fits any idle socket's buffer, so a blocking socket can stay one to write it. */
    private static final int SMALL_REQUEST = 4096;

    private final Link link;
    private final Tcp socket;
    private final @Nullable Proxy forwardProxy;
    private final Scheduler clock;
    private final boolean blocking;
    private final Strand strand;
    private final Alarm leftAlone;
    private final ResponseParser parser = new ResponseParser();
    private final Runnable onReady = this::onReady;
    private volatile @Nullable Request current;
    private volatile @Nullable Throwable broken;
    private volatile boolean unusable;
    private volatile boolean callerIsReading;
    private volatile long lastUsedByCallerAt;
    private boolean onLoop;
    private boolean released;

    private HttpWire(Link link, @Nullable Proxy forwardProxy, IoThreads threads, boolean blocking) {
        this.link = link;
        this.socket = link.socket();
        this.forwardProxy = forwardProxy;
        this.clock = threads;
        this.blocking = blocking;
        this.onLoop = !blocking;
        this.strand = new Strand(threads::offload, this::fail);
        this.leftAlone = new Alarm(threads, this::checkLeftAlone);
    }

    /** The proxy is for plain HTTP only, where it is the peer that reads the requests. */
    public static HttpWire over(Link link, @Nullable Proxy forwardProxy, IoThreads threads, boolean blocking) {
        HttpWire wire = new HttpWire(link, forwardProxy, threads, blocking);
        wire.socket.onArrival(wire::onArrival);
        wire.strand.run(wire::settle);
        return wire;
    }

    @Override
    public Stream open(RequestHead head, Listener listener, boolean busy) {
        return new Request(head, listener, busy && !blocking);
    }

    @Override
    public boolean isOpen() {
        return !unusable && broken == null && socket.isOpen();
    }

    @Override
    public boolean checkOpen() {
        if (blocking && clock.now() - lastUsedByCallerAt > JUST_READ) {
            // It tells nobody what it finds, since the pool holds its lock.
            strand.tryRun(() -> {
                if (current == null && isOpen()) {
                    receive(false);
                }
            });
        }
        return isOpen();
    }

    @Override
    public void onClose(Runnable action) {
        socket.onClose(action);
    }

    @Override
    public void close() {
        if (current != null) {
            // Wakes a caller that is blocked in a read, and so holds the strand.
            socket.close();
        }
        Runnable closing = () -> strand.run(this::shutDown);
        // A caller whose response ended the connection need not wait for the goodbye.
        if (!unusable || !socket.loop().execute(closing)) {
            closing.run();
        }
    }

    private void onReady() {
        if (strand.isBusy()) {
            socket.mute();
        }
        strand.run(this::pump);
    }

    private void onArrival() {
        Request request = current;
        if (request != null) {
            request.listener.onProgress();
        }
    }

    private void checkLeftAlone() {
        // A caller that is reading sets the alarm again when it is done.
        if (!callerIsReading) {
            if (clock.now() - lastUsedByCallerAt >= LEFT_ALONE) {
                handToLoop();
            } else {
                setAlarm();
            }
        }
    }

    private void handToLoop() {
        strand.run(() -> {
            onLoop = true;
            pump();
        });
    }

    private void setAlarm() {
        leftAlone.ringBy((lastUsedByCallerAt + LEFT_ALONE + TICK) / TICK * TICK);
    }

    /** Does all that needs no waiting. */
    private void pump() {
        if (!released) {
            flush(false);
            receive(false);
            conclude().run();
        }
    }

    private void flush(boolean wait) {
        Request request = current;
        if (request != null && request.writing) {
            try {
                if (socket.flush(wait)) {
                    request.writing = false;
                    request.written = request.last;
                    request.listener.onWritten();
                }
            } catch (ClosedByInterruptException e) {
                leaveToCaller();
            } catch (IOException e) {
                // A server may reject an upload and hang up. Reading will find its answer, or else the failure.
                request.writing = false;
            }
        } else if (socket.hasUnsent()) {
            try {
                socket.flush(false);
            } catch (IOException e) {
                breakWith(e);
            }
        }
    }

    /** Reads once, unless the window is full. A failure is only noted, and {@link #conclude} reports it. */
    private void receive(boolean wait) {
        try {
            for (boolean first = true;
                    !unusable && broken == null && wantsBytes() && (first || link.hasBuffered());
                    first = false) {
                ByteBuffer bytes = link.read(wait && first);
                Request request = parser.ended() ? null : current;
                if (bytes == null) {
                    if (request != null) {
                        parser.endOfStream(link.endedCleanly());
                    }
                    unusable = true;
                    return;
                }
                if (bytes.hasRemaining() && request != null) {

                    parser.feed(bytes);
                }
                if (parser.ended() && (request == null ? bytes.hasRemaining() : parser.hasLeftovers())) {
                    throw new IOException("the server sent bytes that were not asked for");
                }
            }
        } catch (ClosedByInterruptException e) {
            leaveToCaller();
        } catch (IOException | RuntimeException e) {
            breakWith(e);
        }
    }

    /** An interrupt has closed the socket. The caller ends its own call, so that the path does not get the blame. */
    private void leaveToCaller() {
        current = null;
    }

    private boolean wantsBytes() {
        Request request = current;
        return request == null || parser.ended() || request.window > 0;
    }

    /** Returns the task that tells the listener of a whole response, for the caller to run. Otherwise it does nothing. */
    private Runnable conclude() {
        Request request = current;
        if (request == null || !parser.ended()) {
            settle();
            return () -> {};
        }
        current = null;
        boolean reusable = parser.keepAlive() && request.written && isOpen();
        if (reusable) {
            link.rest();
            settle();
        } else {
            // The pool will close it.
            unusable = true;
        }
        return () -> request.listener.onComplete(reusable);
    }

    /** Arranges for whoever acts next. */
    private void settle() {
        try {
            if (!isOpen()) {
                shutDown();
            } else if (!onLoop) {
                lastUsedByCallerAt = clock.now();
                setAlarm();
            } else {
                socket.watch(wantsBytes(), onReady);
                if (wantsBytes() && link.hasBuffered()) {
                    socket.loop().execute(onReady);
                }
            }
        } catch (IOException e) {
            fail(e);
        }
    }

    /** The caller is back, so the loop steps aside. */
    private void takeBackFromLoop() {
        if (blocking && onLoop) {
            onLoop = false;
            socket.unwatch();
        }
    }

    private void breakWith(Throwable cause) {
        if (broken == null) {
            broken = cause;
        }
    }

    private void fail(Throwable cause) {
        breakWith(cause);
        shutDown();
    }

    private void shutDown() {
        Request request = current;
        current = null;
        try {
            if (request != null) {
                request.listener.onFailure(
                        Objects.requireNonNullElseGet(broken, () -> new IOException(CLOSED_BY_PEER)));
            }
        } finally {
            if (!released) {
                released = true;
                leftAlone.stop();
                link.close();
                parser.close();
            }
        }
    }

    private final class Request implements Stream, ResponseParser.Events {
        private final RequestHead head;
        private final Listener listener;
        private final boolean batched;
        private boolean started;
        private boolean writing;
        private boolean last;
        private boolean written;
        private long window = Wire.RESPONSE_WINDOW_BYTES;

        Request(RequestHead head, Listener listener, boolean batched) {
            this.batched = batched;
            this.head = head;
            this.listener = listener;
        }

        @Override
        public void write(byte[] bytes, boolean isLast) {
            if (blocking && strand.tryRun(() -> writeNow(bytes, isLast, true))) {
                return;
            }
            Runnable write = () -> strand.run(() -> writeNow(bytes, isLast, false));
            if (!batched || !socket.loop().execute(write)) {
                write.run();
            }
        }

        @Override
        public void widenWindow(int bytes) {
            strand.run(() -> {
                window += bytes;
                if (current == this) {
                    settle();
                }
            });
        }

        @Override
        public boolean readHere(BooleanSupplier stillWaiting) {
            boolean[] read = new boolean[1];
            Runnable[] completion = {() -> {}};
            strand.tryRun(() -> {
                // A blocked read could not wait for room to write as well.
                read[0] = current == this && !socket.hasUnsent() && wantsBytes() && isOpen();
                if (read[0] && stillWaiting.getAsBoolean()) {
                    takeBackFromLoop();
                    callerIsReading = true;
                    receive(true);
                    callerIsReading = false;
                    completion[0] = conclude();
                }
            });
            // Told outside the strand, so that the next borrower finds the wire free.
            completion[0].run();
            return read[0];
        }

        @Override
        public void readInBackground() {
            if (blocking && !callerIsReading) {
                handToLoop();
            }
        }

        private void writeNow(byte[] bytes, boolean isLast, boolean byCaller) {
            boolean first = !started;
            if (first) {
                started = true;
                current = this;
                parser.expect(this);
                if (!isOpen()) {
                    shutDown();
                }
            }
            if (current != this) {
                return;
            }
            last = isLast;
            ByteBuffer frame = RequestEncoder.encode(head, forwardProxy, first, bytes, isLast);
            boolean small = first && frame.remaining() <= SMALL_REQUEST;
            try {
                link.write(frame);
                writing = true;
            } catch (IOException e) {
                breakWith(e);
            }
            if (isLast) {
                takeBackFromLoop();
                flush(byCaller && small);
                settle();
            } else {
                // An upload that never has to wait must still notice an early answer.
                pump();
            }
        }

        @Override
        public boolean hasNoBody(int status) {
            return head.answeredWithoutBody(status);
        }

        @Override
        public void onContinue() {
            listener.onContinue();
        }

        @Override
        public void onHeaders(SdkHttpResponse response) {
            listener.onHeaders(response);
        }

        @Override
        public void onBody(byte[] bytes) {
            window -= bytes.length;
            listener.onBody(bytes);
        }
    }
}
