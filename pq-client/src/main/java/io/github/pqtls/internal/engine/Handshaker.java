package io.github.pqtls.internal.engine;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.Failures;
import io.github.pqtls.internal.Text;
import io.github.pqtls.internal.gate.Gate;
import io.github.pqtls.internal.gate.RefusedException;
import io.github.pqtls.internal.gate.Verdict;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.net.Channels;
import io.github.pqtls.internal.net.Dialer;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.net.VerifyingTrustManager;
import io.netty.channel.Channel;
import java.net.SocketTimeoutException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * One handshake on a connected channel. It succeeds only if the gate accepted the server's choice and the engine then
 * authenticated it. It fails with a {@link RefusedException}, a {@link SocketTimeoutException} or an
 * {@link SSLHandshakeException}. Runs on the channel's event loop.
 */
public final class Handshaker {
    /** A ClientHello with an ML-KEM share is above this size, and a classical one is well below. */
    private static final int LARGE_HELLO_BYTES = 1000;

    private static final long STALL = TimeUnit.MILLISECONDS.toNanos(500);

    /** A connection that may carry requests. */
    public record Secured(Channel channel, Wire wire, Handshake handshake) {}

    /** Finds out why s2n-tls stalled or failed, which it hides on purpose. */
    public interface Diagnosis {
        /** Fails with the certificate's problem if it has one, and completes normally otherwise. */
        CompletableFuture<Void> checkCertificate(Route route, NamedGroup group);
    }

    private final Channel channel;
    private final Route route;
    private final TlsEngine engine;
    private final long timeout;
    private final Diagnosis diagnosis;
    private final CompletableFuture<Secured> result;
    private final Gate gate;
    private final long startedAt = System.nanoTime();

    private Handshaker(
            Channel channel,
            Route route,
            TlsEngine engine,
            CipherPreference preference,
            long timeout,
            Diagnosis diagnosis,
            CompletableFuture<Secured> result) {
        this.channel = channel;
        this.route = route;
        this.engine = engine;
        this.timeout = timeout;
        this.diagnosis = diagnosis;
        this.result = result;
        this.gate = new Gate(preference, this::onVerdict);
    }

    /** Connects, and makes a handshake. Fails with a ConnectException if it does not get that far. */
    public static CompletableFuture<Secured> dial(
            Dialer dialer, Route route, Engine engine, CipherPreference preference, long timeout, Diagnosis diagnosis) {
        return dialer.dial(
                route, (channel, result) -> start(channel, route, engine, preference, timeout, diagnosis, result));
    }

    private static void start(
            Channel channel,
            Route route,
            Engine engine,
            CipherPreference preference,
            long timeout,
            Diagnosis diagnosis,
            CompletableFuture<Secured> result) {
        Handshaker handshaker = new Handshaker(channel, route, engine.id(), preference, timeout, diagnosis, result);
        channel.pipeline().addLast(handshaker.gate);
        CompletableFuture<Wire> secured = engine.secure(channel, route.endpoint(), preference);
        Runnable cancelTimeout = Channels.after(channel, timeout, handshaker::onTimeout);
        var unused = result.whenComplete((value, failure) -> {
            cancelTimeout.run();
            secured.cancel(false);
        });
        var unusedToo = secured.whenComplete(handshaker::onEngineDone);
    }

    private void onVerdict(Verdict verdict) {
        if (verdict instanceof Verdict.Refused refused) {
            result.completeExceptionally(new RefusedException(refused));
        } else if (verdict instanceof Verdict.Broken broken) {
            fail(broken.problem(), null);
        } else if (verdict instanceof Verdict.Accepted accepted && engine == TlsEngine.CRT) {
            // After rejecting a certificate, s2n-tls stays silent for 10 to 30 s, to hide timing.
            long patience = Math.min(STALL + 2 * (System.nanoTime() - startedAt), timeout / 2);
            Runnable cancel = Channels.after(channel, patience, () -> diagnose(accepted, () -> {}));
            var unused = result.whenComplete((value, failure) -> cancel.run());
        }
    }

    private void onEngineDone(@Nullable Wire wire, @Nullable Throwable failure) {
        Verdict.Accepted accepted = gate.accepted();
        if (wire == null) {
            onEngineFailure(failure == null ? new ClosedChannelException() : failure, accepted);
            return;
        }
        if (accepted == null) {
            fail("the engine finished a handshake that the gate did not accept", null);
        } else {
            // A channel that has closed meanwhile has emptied its pipeline.
            if (channel.pipeline().context(gate) != null) {
                channel.pipeline().remove(gate);
            }
            if (result.complete(new Secured(channel, wire, report(accepted)))) {
                return;
            }
        }
        wire.close();
    }

    private void onEngineFailure(Throwable failure, Verdict.@Nullable Accepted accepted) {
        if (result.isDone()) {
            return;
        }
        VerifyingTrustManager.Rejection rejection = Failures.find(failure, VerifyingTrustManager.Rejection.class);
        String reason = failure instanceof ClosedChannelException ? "the connection closed" : Text.reason(failure);
        if (rejection != null) {
            fail(Text.reason(rejection), rejection);
        } else if (accepted != null && engine == TlsEngine.CRT && failure instanceof SSLHandshakeException) {
            diagnose(accepted, () -> fail(reason, failure));
        } else {
            fail(gate.bytesReceived() == 0 ? reason + ", with no answer" + largeHelloHint() : reason, failure);
        }
    }

    private void diagnose(Verdict.Accepted accepted, Runnable otherwise) {
        var unused = diagnosis.checkCertificate(route, accepted.group()).whenComplete((fine, problem) -> {
            if (problem != null) {
                result.completeExceptionally(Failures.unwrap(problem));
            } else {
                otherwise.run();
            }
        });
    }

    private void onTimeout() {
        String detail;
        if (gate.bytesReceived() == 0) {
            detail = "the server sent nothing" + largeHelloHint();
        } else if (engine == TlsEngine.CRT && gate.accepted() != null) {
            detail = "the server answered, and then the handshake stalled. s2n-tls stalls on purpose when it rejects "
                    + "a certificate: check the host name, the CA and the dates with `pqtls probe`";
        } else {
            detail = "the server stopped after " + gate.bytesReceived() + " bytes";
        }
        result.completeExceptionally(new SocketTimeoutException("The TLS handshake with " + route
                + " did not end within the tlsNegotiationTimeout of " + Text.duration(timeout) + ": " + detail + "."));
    }

    private String largeHelloHint() {
        if (gate.bytesSent() < LARGE_HELLO_BYTES) {
            return "";
        }
        return ". The ClientHello was " + gate.bytesSent() + " bytes, and some firewalls drop one that is this large. "
                + "Run `pqtls probe " + route.endpoint() + "` to see whether a small one gets through";
    }

    private void fail(String problem, @Nullable Throwable cause) {
        result.completeExceptionally(Failures.withCause(
                new SSLHandshakeException("The TLS handshake with " + route + " failed: " + problem + "."), cause));
    }

    private Handshake report(Verdict.Accepted accepted) {
        return new Negotiated(
                route.endpoint().uri(),
                route.address(),
                engine,
                accepted.version(),
                accepted.group(),
                accepted.cipherSuite(),
                accepted.resumed(),
                accepted.helloRetry(),
                Duration.ofNanos(System.nanoTime() - startedAt),
                gate.bytesSent(),
                gate.bytesReceived());
    }
}
