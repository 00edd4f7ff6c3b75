package io.github.pqtls.internal.connect;

import io.github.pqtls.Handshake;
import io.github.pqtls.internal.gate.Gate;
import io.github.pqtls.internal.gate.HandshakeException;
import io.github.pqtls.internal.gate.Reason;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.net.Link;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.text.Text;
import io.github.pqtls.internal.tls.Reasons;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.function.Consumer;

/** One dial and its handshake, on the calling thread. It keeps the time, and finds out what went wrong. */
public final class Handshaker {
    /** A connection that may carry requests. */
    public record Secured(Wire wire, Handshake handshake) {}

    private final Dialer dialer;
    private final Route route;
    private final Securer securer;
    private final long timeout;
    private final Gate gate;

    public Handshaker(Dialer dialer, Route route, Securer securer, long timeout) {
        this.dialer = dialer;
        this.route = route;
        this.securer = securer;
        this.timeout = timeout;
        this.gate = new Gate(securer.preference);
    }

    /** Has the counts of a handshake that failed, too. */
    public Gate gate() {
        return gate;
    }

    /**
     * Succeeds only if the gate accepted the server's choice and the engine then authenticated it. Throws a
     * {@link ConnectException}, a {@link SocketTimeoutException} or a {@link HandshakeException}.
     *
     * @param giveUp gets the failure instead, on another thread, if a user's code holds this one past a timeout
     */
    public Secured run(Consumer<IOException> giveUp) throws IOException {
        Link link = dialer.dial(route, giveUp);
        long startedAt = System.nanoTime();
        Deadline deadline =
                new Deadline(dialer.threads(), timeout, link.socket(), () -> giveUp.accept(timedOut(whyStuck())));
        Wire wire = null;
        try {
            try (deadline) {
                wire = securer.secure(link, route, gate, deadline);
            }
            if (deadline.expired()) {
                throw new SocketTimeoutException();
            }
            Duration duration = Duration.ofNanos(System.nanoTime() - startedAt);
            return new Secured(wire, gate.report(route.endpoint(), route.address(), securer.engine.name(), duration));
        } catch (Throwable failure) {
            if (wire != null) {
                wire.close();
            }
            throw deadline.expired() || failure instanceof SocketTimeoutException
                    ? timedOut(stall())
                    : explain(failure);
        }
    }

    /** How far it had come when its time ran out. */
    public Reason stall() {
        Reason known = gate.accepted() == null ? null : securer.reasonForStall();
        return known != null ? known : Reasons.ofStall(gate, route.endpoint());
    }

    private HandshakeException explain(Throwable failure) {
        Throwable cause =
                failure instanceof ClosedChannelException ? new EOFException("the connection closed") : failure;
        return Reasons.of(cause, gate, route.endpoint());
    }

    /** No manager is asked before the server has answered. */
    private Reason whyStuck() {
        return gate.helloUnanswered()
                ? stall()
                : new Reason(
                        Reason.Kind.TIMED_OUT,
                        "a trust manager or key manager has not returned, or the machine is overloaded");
    }

    private SocketTimeoutException timedOut(Reason detail) {
        return new SocketTimeoutException("The TLS handshake with " + route
                + " did not end within the tlsNegotiationTimeout of " + Text.duration(timeout) + ": " + detail + ".");
    }
}
