package io.github.pqtls.internal.crt;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.internal.Failures;
import io.github.pqtls.internal.connect.Dialer;
import io.github.pqtls.internal.connect.Handshaker;
import io.github.pqtls.internal.connect.Securer;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.tls.VerifyingTrustManager;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Names what s2n-tls will not: one more handshake, on another engine, with the same trust and preference, no client
 * certificate and no request. It can only turn a failure into a clearer one.
 */
public final class CertificateDiagnosis {
    private final Dialer dialer;
    private final long timeout;
    private final Function<NamedGroup, Optional<Securer>> otherEngine;

    /** Handshakes that stall together share one diagnosis. */
    private final Map<Route, CompletableFuture<Void>> running = new ConcurrentHashMap<>();

    /** The function makes a securer that has the group, for one handshake, if any other engine loads. */
    public CertificateDiagnosis(Dialer dialer, long timeout, Function<NamedGroup, Optional<Securer>> otherEngine) {
        this.dialer = dialer;
        this.timeout = timeout;
        this.otherEngine = otherEngine;
    }

    /** Fails with the certificate's problem if it has one, and completes normally otherwise. */
    CompletableFuture<Void> check(Route route, NamedGroup group) {
        CompletableFuture<Void> verdict = new CompletableFuture<>();
        CompletableFuture<Void> earlier = running.putIfAbsent(route, verdict);
        if (earlier != null) {
            return earlier;
        }
        dialer.threads().offload(() -> {
            Throwable rejection = handshake(route, group);
            running.remove(route);
            if (rejection != null) {
                verdict.completeExceptionally(rejection);
            } else {
                verdict.complete(null);
            }
        });
        return verdict;
    }

    private @Nullable Throwable handshake(Route route, NamedGroup group) {
        try (Securer securer = otherEngine.apply(group).orElse(null)) {
            if (securer != null) {
                new Handshaker(dialer, route, securer, timeout)
                        .run(stuck -> {})
                        .wire()
                        .close();
            }
            return null;
        } catch (Throwable e) {
            return Failures.find(e, VerifyingTrustManager.Rejection.class) != null ? e : null;
        }
    }
}
