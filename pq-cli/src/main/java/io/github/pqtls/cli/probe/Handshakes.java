package io.github.pqtls.cli.probe;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.Endpoint;
import io.github.pqtls.internal.Failures;
import io.github.pqtls.internal.client.CertificateDiagnosis;
import io.github.pqtls.internal.client.Engines;
import io.github.pqtls.internal.config.Settings;
import io.github.pqtls.internal.config.Trust;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.EngineConfig;
import io.github.pqtls.internal.engine.Handshaker;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.net.Addresses;
import io.github.pqtls.internal.net.Dialer;
import io.github.pqtls.internal.net.IoThreads;
import io.github.pqtls.internal.net.Route;
import java.net.InetSocketAddress;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes single handshakes with the client's own dialer, gate and engines. It cannot send a request. */
final class Handshakes implements AutoCloseable {
    static final CipherPreference REQUIRE = CipherPreference.requirePostQuantum();
    static final CipherPreference PREFER = CipherPreference.preferPostQuantum();

    private static final int RESUMPTION_TRIES = 4;

    private final Trust trust;
    private final Duration timeout;
    private final IoThreads threads;
    private final Dialer dialer;
    private final Handshaker.Diagnosis diagnosis;
    private final Engine automatic;

    Handshakes(Settings settings, Duration timeout) {
        this.trust = settings.trust();
        this.timeout = timeout;
        TlsEngine chosen = Engines.choose(null, new EngineConfig(Set.of(REQUIRE), trust, null, false), false);
        this.threads = IoThreads.SHARED.acquire();
        this.dialer = new Dialer(threads, timeout.toNanos(), trust);
        this.diagnosis = new CertificateDiagnosis(settings, dialer, threads);
        try {
            this.automatic =
                    Engines.create(chosen, new EngineConfig(Set.of(REQUIRE, PREFER), trust, null, false), threads);
        } catch (RuntimeException e) {
            IoThreads.SHARED.release();
            throw e;
        }
    }

    TlsEngine automaticEngine() {
        return automatic.id();
    }

    Duration timeout() {
        return timeout;
    }

    /** The engines that load and can limit their offer, the faster first. */
    static List<TlsEngine> selective() {
        return Stream.of(TlsEngine.BORINGSSL, TlsEngine.BOUNCY_CASTLE)
                .filter(engine -> Engines.loadProblem(engine).isEmpty())
                .toList();
    }

    CompletableFuture<List<InetSocketAddress>> resolve(Endpoint endpoint) {
        return new Addresses(endpoint, threads).resolve().orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** On the automatic engine, with {@link #REQUIRE} or {@link #PREFER}. */
    CompletableFuture<Attempt> automatic(Route route, CipherPreference preference, Duration patience) {
        return dial(route, automatic, preference, patience, () -> null, Wire::close);
    }

    /** On an engine made for this handshake, so that the certificate it records is this server's. */
    CompletableFuture<Attempt> offer(Route route, TlsEngine id, CipherPreference preference, Duration patience) {
        RecordingTrustManager recorder = new RecordingTrustManager(trust);
        Engine engine = Engines.create(
                id, new EngineConfig(Set.of(preference), new Trust(recorder, false), null, false), threads);
        return dial(route, engine, preference, patience, recorder::leaf, Wire::close)
                .whenComplete((attempt, failure) -> engine.close());
    }

    Attempt tls12(Route route) {
        return dial(route, new Tls12Engine(trust), CipherPreference.classical(), timeout, () -> null, Wire::close)
                .join();
    }

    /** Whether the server takes back its own ticket; null if that could not be tried. */
    @Nullable
    Boolean resumes(Route route, CipherPreference preference) throws InterruptedException {
        if (!selective().contains(TlsEngine.BORINGSSL)) {
            return null;
        }
        // Tickets follow the handshake, so the earlier connections stay open.
        List<Wire> open = new CopyOnWriteArrayList<>();
        try (Engine engine =
                Engines.create(TlsEngine.BORINGSSL, new EngineConfig(Set.of(preference), trust, null, true), threads)) {
            for (int i = 0; i < RESUMPTION_TRIES; i++) {
                Thread.sleep(50L * i);
                Handshake handshake = dial(route, engine, preference, timeout, () -> null, open::add)
                        .join()
                        .handshake();
                if (handshake == null) {
                    return null;
                }
                if (handshake.resumed()) {
                    return true;
                }
            }
            return false;
        } finally {
            open.forEach(Wire::close);
        }
    }

    private CompletableFuture<Attempt> dial(
            Route route,
            Engine engine,
            CipherPreference preference,
            Duration patience,
            Supplier<@Nullable X509Certificate> certificate,
            Consumer<Wire> afterwards) {
        MeteredEngine metered = new MeteredEngine(engine);
        return Handshaker.dial(dialer, route, metered, preference, patience.toNanos(), diagnosis)
                .handle((secured, wrapped) -> {
                    if (secured != null) {
                        afterwards.accept(secured.wire());
                    }
                    Throwable failure = wrapped == null ? null : Failures.unwrap(wrapped);
                    return new Attempt(
                            Attempt.outcome(failure, metered.unanswered()),
                            engine.id(),
                            metered.helloBytes(),
                            secured == null ? null : secured.handshake(),
                            certificate.get(),
                            failure);
                });
    }

    @Override
    public void close() {
        dialer.close();
        automatic.close();
        IoThreads.SHARED.release();
    }
}
