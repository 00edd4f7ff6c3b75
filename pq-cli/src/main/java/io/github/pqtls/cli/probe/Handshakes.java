package io.github.pqtls.cli.probe;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.client.Securers;
import io.github.pqtls.internal.config.Proxy;
import io.github.pqtls.internal.connect.Dialer;
import io.github.pqtls.internal.connect.Handshaker;
import io.github.pqtls.internal.connect.Securer;
import io.github.pqtls.internal.connect.SslEngineSecurer;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.Engines;
import io.github.pqtls.internal.engine.Trait;
import io.github.pqtls.internal.gate.Gate;
import io.github.pqtls.internal.gate.HandshakeException;
import io.github.pqtls.internal.gate.Reason;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.net.Addresses;
import io.github.pqtls.internal.net.IoThreads;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.policy.EngineSelection;
import io.github.pqtls.internal.text.Text;
import io.github.pqtls.internal.tls.EngineConfig;
import io.github.pqtls.internal.tls.JdkTls;
import io.github.pqtls.internal.tls.Trust;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes single handshakes with the client's own dialer, gate and engines. It cannot send a request. */
final class Handshakes implements AutoCloseable {
    private static final int RESUMPTION_TRIES = 4;

    private final CipherPreference clientPreference;
    private final Trust trust;
    private final Duration timeout;
    private final IoThreads threads;
    private final Dialer dialer;
    private final EngineSelection engines;
    private final Securers securers;

    /**
     * For a client with this preference. Throws an IllegalArgumentException if no such client can be built.
     *
     * @param caFile the CAs to trust, or null for the JVM's
     */
    Handshakes(
            CipherPreference clientPreference, @Nullable Path caFile, char @Nullable [] caPassword, Duration timeout) {
        this.clientPreference = clientPreference;
        this.trust = caFile == null ? Trust.fromJvm() : Trust.fromFile(caFile, caPassword);
        this.timeout = timeout;
        EngineConfig config = new EngineConfig(Set.of(clientPreference), trust, null, false);
        this.engines = new EngineSelection(null, config, true, null);
        this.threads = IoThreads.SHARED.acquire();
        this.dialer = new Dialer(threads, timeout.toNanos(), trust);
        this.securers = new Securers(config, dialer, timeout.toNanos(), false);
        try {
            securers.get(engines.first(), clientPreference);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    Engine automaticEngine() {
        return engines.first();
    }

    /** The engines that the default client tries next, in its order. */
    List<Engine> standIns() {
        return engines.candidates(clientPreference).stream()
                .skip(1)
                .filter(Engine::loads)
                .toList();
    }

    Duration timeout() {
        return timeout;
    }

    /** Of the engines that load and can limit their offer, the fastest and then the one that reaches the most servers. */
    static List<Engine> selective() {
        List<Engine> able = Engines.with(Trait.LIMITS_OFFER, CipherPreference.requirePostQuantum()).stream()
                .filter(Engine::loads)
                .toList();
        return able.size() > 2 ? List.of(able.get(0), able.get(able.size() - 1)) : able;
    }

    /** Looks up the target, or its proxy. Fails with an UnknownHostException or a TimeoutException. */
    CompletableFuture<List<Route>> resolve(Endpoint target, @Nullable Proxy proxy) {

        CompletableFuture<List<Route>> found = new CompletableFuture<>();
        threads.offload(() -> {
            try {
                found.complete(new Addresses(target, proxy, threads).resolve());
            } catch (UnknownHostException e) {
                found.completeExceptionally(e);
            }
        });
        return found.orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** As the default client does on this engine, with this preference. */
    CompletableFuture<Attempt> asClient(Route route, Engine engine, CipherPreference preference, Duration patience) {
        return CompletableFuture.supplyAsync(
                () -> dial(route, securers.get(engine, preference), patience, () -> null, Wire::close),
                threads::offload);
    }

    /** On an engine made for this handshake, so that the certificate it records is this server's. */
    CompletableFuture<Attempt> offer(Route route, Engine engine, CipherPreference preference, Duration patience) {
        AtomicReference<@Nullable X509Certificate> leaf = new AtomicReference<>();
        EngineConfig config =
                new EngineConfig(Set.of(preference), trust.observedBy(chain -> leaf.set(chain.get(0))), null, false);
        return CompletableFuture.supplyAsync(
                () -> {
                    try (Securer securer = securers.create(engine, preference, config)) {
                        return dial(route, securer, patience, leaf::get, Wire::close);
                    }
                },
                threads::offload);
    }

    /** Offers TLS 1.2 alone, through the JDK. The client's engines always offer TLS 1.3 too, so they cannot ask. */
    Attempt tls12(Route route) {
        // The engine whose name it borrows is never reported.
        Securer jdk = new SslEngineSecurer(
                engines.first(),
                CipherPreference.classical(),
                JdkTls.ordinary(trust, "TLSv1.2"),
                new EngineConfig(Set.of(), trust, null, false),
                threads,
                false);
        return dial(route, jdk, timeout, () -> null, Wire::close);
    }

    /** Whether the server takes back its own ticket; null if that could not be tried. */
    @Nullable
    Boolean resumes(Route route, CipherPreference preference) throws InterruptedException {
        Engine engine = Engines.with(Trait.RESUMES, preference).stream()
                .filter(Engine::loads)
                .findFirst()
                .orElse(null);
        if (engine == null) {
            return null;
        }
        // Tickets follow the handshake, so the earlier connections stay open.
        List<Wire> open = new CopyOnWriteArrayList<>();
        try (Securer securer =
                securers.create(engine, preference, new EngineConfig(Set.of(preference), trust, null, true))) {
            for (int i = 0; i < RESUMPTION_TRIES; i++) {
                Thread.sleep(50L * i);
                Handshake handshake =
                        dial(route, securer, timeout, () -> null, open::add).handshake();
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

    /** For one handshake that the caller makes on another TLS stack, with the same trust. */
    CertificateCheck newCertificateCheck() {
        return new CertificateCheck(trust);
    }

    private Attempt dial(
            Route route,
            Securer securer,
            Duration patience,
            Supplier<@Nullable X509Certificate> certificate,
            Consumer<Wire> afterwards) {
        Handshaker handshaker = new Handshaker(dialer, route, securer, patience.toNanos());
        Handshake handshake = null;
        Reason failure = null;
        try {
            Handshaker.Secured secured = handshaker.run(stuck -> {});
            handshake = secured.handshake();
            afterwards.accept(secured.wire());
        } catch (IOException e) {
            failure = reason(e, handshaker, route, patience);
        }
        Gate gate = handshaker.gate();
        return new Attempt(
                securer.engine.name(),
                (int) gate.helloBytes(),
                handshake,
                certificate.get(),
                failure,
                gate.helloUnanswered());
    }

    /** The exceptions' own messages name the client's options, which the command does not have. */
    private Reason reason(IOException failure, Handshaker handshaker, Route route, Duration patience) {
        String start = "The TLS handshake with " + route;
        if (failure instanceof HandshakeException handshake) {
            Reason reason = handshake.reason();
            return reason.refusal()
                    ? reason
                    : new Reason(reason.kind(), start + " failed: " + reason.what(), reason.advice());
        }
        if (failure instanceof SocketTimeoutException) {
            return new Reason(
                    Reason.Kind.TIMED_OUT,
                    start + " did not end within " + Text.duration(patience.toNanos()) + ": "
                            + handshaker.stall().what());
        }
        String late = failure.getCause() instanceof SocketTimeoutException
                ? " within " + Text.duration(timeout.toNanos())
                : "";
        return new Reason(Reason.Kind.NOT_CONNECTED, "Cannot connect to " + route + ": " + Text.reason(failure) + late);
    }

    @Override
    public void close() {
        dialer.close();
        securers.close();
        IoThreads.SHARED.release();
    }
}
