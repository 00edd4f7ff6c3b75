package io.github.pqtls.internal.http;

import io.github.pqtls.internal.concurrent.Scheduler;
import io.github.pqtls.internal.config.Timeouts;
import io.github.pqtls.internal.pool.Lease;
import io.github.pqtls.internal.pool.Outcome;
import io.github.pqtls.internal.pool.Strain;
import io.github.pqtls.internal.text.Text;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpResponse;

/**
 * One request, from its wait for a connection to the last byte of its response. It owns the timeouts and gives the
 * lease back exactly once. State changes under the lock; the wire, the pool and the caller are called outside it.
 */
public final class Exchange implements Wire.Listener {
    private static final byte[] NOTHING = {};
    /** After this long without a 100 Continue the body is sent anyway (RFC 9110, section 10.1.1). */
    private static final long CONTINUE_WAIT = TimeUnit.SECONDS.toNanos(1);
    /** A caller that gave up after this long with no answer, often by its own timeout, may have met a dead path. */
    private static final long SUSPECT_SILENCE = TimeUnit.MILLISECONDS.toNanos(500);
    /** How long the unread end of a closed response may take, to save its connection. */
    private static final long LINGER = TimeUnit.MILLISECONDS.toNanos(50);

    /** Requests in flight to one endpoint. */
    private static final int BUSY = 8;

    private enum Phase {
        QUEUED,
        AWAITING_BODY,
        WRITING,
        AWAITING_CONTINUE,
        READING,
        DONE
    }

    private final RequestHead head;
    private final Caller caller;
    private final Timeouts timeouts;
    private final Scheduler clock;

    private final StrainReader strain = new StrainReader();
    private Phase phase = Phase.QUEUED;
    private @Nullable Lease<Connection> lease;
    private @Nullable Connection connection;
    private Wire.@Nullable Stream stream;
    private @Nullable SdkHttpResponse response;
    private boolean busy;
    private boolean continuePending;
    private boolean lastHandedOver;
    private long bodySent;

    /** What the response's headers still promise, or negative if they give no length. */
    private long bodyLeft = -1;

    /** The event that would tell the caller it has everything. It follows the release, so a next call finds the wire. */
    private @Nullable Runnable lastEvent;

    private long unread;
    private int uncredited;
    private long progressAt;
    private long lingerUntil = Scheduler.NEVER;

    public Exchange(RequestHead head, Caller caller, Timeouts timeouts, Scheduler clock) {
        this.head = head;
        this.caller = caller;
        this.timeouts = timeouts;
        this.clock = clock;
        this.continuePending = head.expectsContinue();
    }

    public RequestHead head() {
        return head;
    }

    public Caller caller() {
        return caller;
    }

    /** Takes the request's place in the queue, or gives it back if the request has been given up already. */
    public void queued(Lease<Connection> place) {
        synchronized (this) {
            if (phase != Phase.DONE) {
                lease = place;
                return;
            }
        }
        place.release(Outcome.UNUSED);
    }

    /** Starts the request, after {@link #queued}. If it has been given up, the lease is released already. */
    public void start(Connection granted, int inFlight) {
        synchronized (this) {
            if (phase != Phase.QUEUED) {
                return;
            }
            connection = granted;
            busy = inFlight >= BUSY;
            granted.current = this;
            enter(Phase.AWAITING_BODY);
        }
        if (head.leavesWithItsBody()) {
            caller.onBodyWanted();
        } else {
            send(NOTHING, false);
        }
    }

    /** The most that the next {@link #send} may hold. Like the SDK's own clients, callers stop at Content-Length. */
    public synchronized int room() {
        long left = head.length() == RequestHead.CHUNKED ? Long.MAX_VALUE : head.length() - bodySent;
        return (int) Math.min(left, Wire.REQUEST_CHUNK_BYTES);
    }

    /** Whether more of the request body will be asked for. That can be so after a 2xx has arrived. */
    public synchronized boolean uploading() {
        return !lastHandedOver && (phase == Phase.AWAITING_BODY || phase == Phase.WRITING);
    }

    /** Answers {@link Caller#onBodyWanted} with the next bytes, and whether the source has ended. */
    public void send(byte[] bytes, boolean ended) {
        Wire.Stream open = null;
        boolean last;
        long sent;
        synchronized (this) {
            if (phase != Phase.AWAITING_BODY || connection == null) {
                return;
            }
            bodySent += bytes.length;
            sent = bodySent;
            last = head.length() == RequestHead.CHUNKED ? ended : sent == head.length();
            if (last || !ended) {
                if (stream == null) {
                    stream = connection.wire().open(head, this, busy);
                }
                open = stream;
                lastHandedOver = last;
                enter(Phase.WRITING);
            }
        }
        if (open != null) {
            open.write(bytes, last);
        } else {
            abort(new IllegalStateException("The request body ended after " + sent
                    + " bytes, but its Content-Length is " + head.length() + ". Give the true length."));
        }
    }

    /** The caller has read this many bytes of the response. */
    public void consumed(int bytes) {
        Wire.Stream open;
        int credit;
        synchronized (this) {
            uncredited += bytes;
            if (phase == Phase.DONE || stream == null || uncredited < Wire.RESPONSE_WINDOW_BYTES / 4) {
                return;
            }
            open = stream;
            credit = uncredited;
            unread -= credit;
            uncredited = 0;
            enter(phase);
        }
        open.widenWindow(credit);
    }

    /**
     * For a caller that would otherwise sleep: does the wire's next read on this thread. If it returns false, the next
     * event will come from another.
     */
    public boolean readHere(BooleanSupplier stillWaiting) {
        Wire.Stream open;
        synchronized (this) {
            open = phase == Phase.READING ? stream : null;
        }
        if (open != null && open.readHere(stillWaiting)) {
            return true;
        }
        readInBackground();
        return false;
    }

    /** Whether the response ends, and frees its connection, whether it is read or not. */
    public synchronized boolean endsUnread() {
        return phase == Phase.DONE || (bodyLeft >= 0 && unread + bodyLeft < Wire.RESPONSE_WINDOW_BYTES);
    }

    /** The caller wants no more of the response. */
    public void linger() {
        synchronized (this) {
            if (phase == Phase.DONE) {
                return;
            }
            lingerUntil = Math.min(lingerUntil, clock.now() + LINGER);
            enter(phase);
        }
        readInBackground();
    }

    /** Ends the exchange for a reason that is not the connection's. Does nothing once it has ended. */
    public void abort(Throwable failure) {
        boolean silent;
        synchronized (this) {
            silent = phase == Phase.READING && clock.now() - progressAt >= SUSPECT_SILENCE;
        }
        fail(failure, silent ? Outcome.SILENT : Outcome.ABANDONED);
    }

    @Override
    public void onWritten() {
        synchronized (this) {
            if (phase != Phase.WRITING) {
                return;
            }
            enter(lastHandedOver ? Phase.READING : continuePending ? Phase.AWAITING_CONTINUE : Phase.AWAITING_BODY);
            if (phase != Phase.AWAITING_BODY) {
                return;
            }
        }
        caller.onBodyWanted();
    }

    @Override
    public synchronized void onProgress() {
        progressAt = clock.now();
    }

    @Override
    public void onContinue() {
        synchronized (this) {
            continuePending = false;
            if (phase != Phase.AWAITING_CONTINUE) {
                return;
            }
            enter(Phase.AWAITING_BODY);
        }
        caller.onBodyWanted();
    }

    @Override
    public boolean onHeaders(SdkHttpResponse arrived) {
        boolean keepWriting;
        synchronized (this) {
            if (phase == Phase.DONE) {
                return false;
            }
            response = arrived;
            strain.onHeaders(arrived);
            Objects.requireNonNull(connection).everAnswered = true;
            keepWriting = arrived.statusCode() < 300 && !continuePending;
            enter(keepWriting ? phase : Phase.READING);
            bodyLeft = declaredLength(arrived);
            if (bodyLeft == 0) {
                lastEvent = () -> caller.onHeaders(arrived);
                return keepWriting;
            }
        }
        caller.onHeaders(arrived);
        return keepWriting;
    }

    @Override
    public void onBody(byte[] bytes) {
        synchronized (this) {
            if (phase == Phase.DONE) {
                return;
            }
            strain.onBody(bytes);
            unread += bytes.length;
            progressAt = clock.now();
            bodyLeft -= bytes.length;
            if (bodyLeft == 0 && bytes.length > 0) {
                lastEvent = () -> caller.onBody(bytes);
                return;
            }
        }
        caller.onBody(bytes);
    }

    @Override
    public void onComplete(boolean reusable) {
        Outcome outcome;
        Runnable withheld;
        synchronized (this) {
            withheld = lastEvent;
            if (reusable) {
                outcome = Outcome.REUSABLE;
            } else {
                outcome = lastHandedOver ? Outcome.SERVER_CLOSING : Outcome.ABANDONED;
            }
        }
        if (end(outcome, outcome)) {
            if (withheld != null) {
                withheld.run();
            }
            caller.onComplete();
        }
    }

    @Override
    public void onFailure(Throwable cause) {
        String when;
        boolean unproven;
        Connection used;
        synchronized (this) {
            used = connection;
            when = response == null ? "before the response came" : "during the response";
            unproven = connection != null && connection.handshake() != null && !connection.everAnswered;
        }
        Outcome outcome = cause instanceof ProtocolException ? Outcome.ABANDONED : Outcome.RESET;
        if (used != null && cause instanceof UnreadableResponseException) {
            outcome = used.passOverEngine.getAsBoolean() ? Outcome.UNREADABLE : outcome;
        }
        String reason = Text.reason(cause);
        // In TLS 1.3 a server judges the client's certificate after the client has finished its handshake, and its
        // alert can be lost in the close.
        String advice = unproven && !(cause instanceof ProtocolException || cause instanceof SSLHandshakeException)
                ? " If the server wants a client certificate, check tlsKeyManagersProvider."
                : "";
        fail(
                new IOException(
                        "The connection to " + head.endpoint() + " failed " + when + ": " + reason + "." + advice,
                        cause),
                outcome);
    }

    void checkTimeouts() {
        // A caller that is busy elsewhere may have left bytes in the socket, and those are no silence.
        readInBackground();
        Phase late;
        synchronized (this) {
            late = phase;
            long deadline = deadline();
            if (clock.now() < deadline) {
                watch(deadline);
                return;
            }
            if (deadline == lingerUntil) {
                late = Phase.DONE;
            } else if (late == Phase.AWAITING_BODY && head.duplex()) {
                // A stream of events may pause, so only silence both ways is a fault.
                late = Phase.READING;
            }
        }
        switch (late) {
            case AWAITING_CONTINUE -> onContinue();
            case AWAITING_BODY -> fail(timeout("The request body for %s gave no bytes", "write"), Outcome.ABANDONED);
            case WRITING -> fail(timeout("%s took no bytes of the request", "write"), Outcome.SILENT);
            case READING -> fail(timeout("%s sent nothing", "read"), Outcome.SILENT);
            case QUEUED, DONE -> abort(new IOException("The response was closed before its end."));
        }
    }

    private void readInBackground() {
        Wire.Stream open;
        synchronized (this) {
            open = phase == Phase.DONE ? null : stream;
        }
        if (open != null) {
            open.readInBackground();
        }
    }

    private long declaredLength(SdkHttpResponse arrived) {
        if (head.answeredWithoutBody(arrived.statusCode())) {
            return 0;
        }
        try {
            return arrived.firstMatchingHeader("Transfer-Encoding").isPresent()
                    ? -1
                    : Long.parseLong(
                            arrived.firstMatchingHeader("Content-Length").orElse("-1"));
        } catch (NumberFormatException e) {
            return -1;
        }
    }

    private SocketTimeoutException timeout(String what, String kind) {
        long limit = kind.equals("read") ? timeouts.read() : timeouts.write();
        return new SocketTimeoutException(what.replace("%s", head.endpoint().toString()) + " within the " + kind
                + "Timeout of " + Text.duration(limit) + ". If that is normal for this call, raise it.");
    }

    private void fail(Throwable failure, Outcome ifUnanswered) {
        if (end(ifUnanswered, Outcome.ABANDONED)) {
            caller.onFailure(failure);
        }
    }

    /** Releases the lease before the caller hears of the end, so that its next request finds the connection free. */
    private boolean end(Outcome ifUnanswered, Outcome ifAnswered) {
        Lease<Connection> held;
        Outcome outcome;
        Strain shown;
        synchronized (this) {
            if (phase == Phase.DONE) {
                return false;
            }
            phase = Phase.DONE;
            shown = strain.strain();
            held = lease;
            outcome = stream == null ? Outcome.UNUSED : response == null ? ifUnanswered : ifAnswered;
            if (connection != null) {
                connection.current = null;
            }
        }
        if (held != null) {
            held.release(outcome, shown);
        }
        return true;
    }

    private void enter(Phase next) {
        phase = next;
        progressAt = clock.now();
        watch(deadline());
    }

    private void watch(long deadline) {
        if (connection != null) {
            connection.alarm.ringBy(deadline);
        }
    }

    /** With the window full it is the caller, not the server, who is slow. */
    private long readTimeout() {
        return unread >= Wire.RESPONSE_WINDOW_BYTES ? 0 : timeouts.read();
    }

    private long deadline() {
        long limit = switch (phase) {
            case AWAITING_BODY -> head.duplex() ? readTimeout() : timeouts.write();
            case WRITING -> timeouts.write();
            case AWAITING_CONTINUE -> CONTINUE_WAIT;
            case READING -> readTimeout();
            case QUEUED, DONE -> 0;
        };
        long byProgress = limit == 0 ? Scheduler.NEVER : progressAt + limit;
        return phase == Phase.DONE ? Scheduler.NEVER : Math.min(byProgress, lingerUntil);
    }
}
