package io.github.pqtls.internal.tls;

import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.gate.Gate;
import io.github.pqtls.internal.gate.HandshakeException;
import io.github.pqtls.internal.gate.Reason;
import io.github.pqtls.internal.gate.Verdict;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/**
 * One handshake's questions to the application's trust and key managers. A library has one pair of managers for all its
 * engines, and gives them an engine that the application never saw. So ours find the handshake by the thread.
 */
final class Consultation {
    private static final ThreadLocal<@Nullable Consultation> CURRENT = new ThreadLocal<>();

    interface Step<T, E extends Exception> {
        T run() throws E;
    }

    final Target target;
    final Sessions.Line line;

    /** What the JDK's own trust manager is given. Nobody can turn its check of the host name off. */
    final SSLEngine strict;

    private final TlsProvider provider;
    private final Gate gate;
    private volatile @Nullable Session session;

    volatile Handle handle;

    /** Whether the server was accepted on ML-DSA signatures alone. */
    volatile boolean postQuantum;

    /** Whether the server has asked for a client certificate. */
    volatile boolean certificateWanted;

    /** Null until a key manager has been asked for a classical key. */
    volatile @Nullable ClientIdentity asked;

    volatile ClientIdentity.@Nullable Key key;

    /** What a manager threw. Each library wraps that in its own way, or loses it. */
    volatile @Nullable HandshakeException failure;

    Consultation(Target target, Sessions.Line line, SSLEngine strict, TlsProvider provider, Gate gate) {
        this.target = target;
        this.line = line;
        this.strict = strict;
        this.provider = provider;
        this.gate = gate;
        this.handle = new Handle(strict, null, Runnable::run);
    }

    /** Null for an engine that is not behind the gate. */
    static @Nullable Consultation current() {
        return CURRENT.get();
    }

    /** Runs a step of the library's, in which it may call a manager. */
    <T, E extends Exception> T during(Step<T, E> step) throws E {
        return with(this, step);
    }

    /** Null until the server has chosen. */
    @Nullable
    Session session() {
        Verdict.Accepted chosen = gate.accepted();
        String tls12Suite = gate.tls12Suite();
        if (session == null && tls12Suite != null) {
            session = new Session(target, line, "TLSv1.2", tls12Suite, null);
        } else if (session == null && chosen != null) {
            session =
                    new Session(target, line, "TLSv1.3", chosen.cipherSuite(), chosen.resumed() ? line.latest() : null);
        }
        return session;
    }

    /** Brings the session up to date. This must be on the library's thread, which holds the engine's lock. */
    Session sessionOn(SSLEngine library) {
        Session current = Objects.requireNonNull(session(), "A manager was asked before the server had chosen.");
        current.progress = provider.progress(library);
        return current;
    }

    /** Runs the application's code on the thread where it expects that, and notes what it throws. */
    <T> T ask(String whom, Step<T, Rejection> question) throws Rejection {
        CompletableFuture<T> answer = new CompletableFuture<>();
        handle.thread().execute(() -> {
            try {
                answer.complete(with(null, question));
            } catch (Throwable e) {
                answer.completeExceptionally(e);
            }
        });
        try {
            return answer.join();
        } catch (CompletionException e) {
            Throwable thrown = Failures.unwrap(e);
            Rejection rejection = thrown instanceof Rejection known
                    ? known
                    : new Rejection(new Reason(Reason.Kind.MANAGER_FAILED, "the " + whom + " threw " + thrown), thrown);
            failure = rejection.asFailure();
            throw rejection;
        }
    }

    private static <T, E extends Exception> T with(@Nullable Consultation current, Step<T, E> step) throws E {
        Consultation outer = CURRENT.get();
        CURRENT.set(current);
        try {
            return step.run();
        } finally {
            CURRENT.set(outer);
        }
    }
}
