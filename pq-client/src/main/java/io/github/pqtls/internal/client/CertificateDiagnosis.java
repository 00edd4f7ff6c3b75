package io.github.pqtls.internal.client;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.Failures;
import io.github.pqtls.internal.config.Settings;
import io.github.pqtls.internal.engine.Capabilities;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.EngineConfig;
import io.github.pqtls.internal.engine.Handshaker;
import io.github.pqtls.internal.net.Dialer;
import io.github.pqtls.internal.net.IoThreads;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.net.VerifyingTrustManager;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Names what s2n-tls will not: one more handshake, on another engine, with the same trust and preference, no client
 * certificate and no request. It can only turn a failure into a clearer one.
 */
public final class CertificateDiagnosis implements Handshaker.Diagnosis {
    private final Settings settings;
    private final Dialer dialer;
    private final IoThreads threads;
    /** Handshakes that stall together share one diagnosis. */
    private final Map<Route, CompletableFuture<Void>> running = new ConcurrentHashMap<>();

    public CertificateDiagnosis(Settings settings, Dialer dialer, IoThreads threads) {
        this.settings = settings;
        this.dialer = dialer;
        this.threads = threads;
    }

    @Override
    public CompletableFuture<Void> checkCertificate(Route route, NamedGroup group) {
        CompletableFuture<Void> verdict = new CompletableFuture<>();
        CompletableFuture<Void> earlier = running.putIfAbsent(route, verdict);
        if (earlier != null) {
            return earlier;
        }

        // Off the event loop, since it may load a library.
        var unused = CompletableFuture.completedFuture(route)
                .thenComposeAsync(same -> handshake(same, group), threads::offload)
                .whenComplete((ignored, failure) -> {
                    running.remove(route);
                    if (failure != null && Failures.find(failure, VerifyingTrustManager.Rejection.class) != null) {
                        verdict.completeExceptionally(Failures.unwrap(failure));
                    } else {
                        verdict.complete(null);
                    }
                });
        return verdict;
    }

    private CompletableFuture<Void> handshake(Route route, NamedGroup group) {
        TlsEngine other = Stream.of(TlsEngine.BORINGSSL, TlsEngine.BOUNCY_CASTLE)
                .filter(engine -> Capabilities.groups(engine).contains(group))
                .filter(engine -> Engines.loadProblem(engine).isEmpty())
                .findFirst()
                .orElse(null);
        if (other == null) {
            return CompletableFuture.completedFuture(null);
        }
        CipherPreference preference = settings.preferences().forEndpoint(route.endpoint());
        Engine engine =
                Engines.create(other, new EngineConfig(Set.of(preference), settings.trust(), null, false), threads);
        return Handshaker.dial(
                        dialer, route, engine, preference, settings.timeouts().handshake(), this)
                .thenAccept(secured -> secured.wire().close())
                .whenComplete((ignored, failure) -> engine.close());
    }
}
