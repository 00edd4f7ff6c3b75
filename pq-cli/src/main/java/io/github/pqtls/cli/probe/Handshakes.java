package io.github.pqtls.cli.probe;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.Endpoint;
import io.github.pqtls.internal.client.Engines;
import io.github.pqtls.internal.client.Securers;
import io.github.pqtls.internal.config.Settings;
import io.github.pqtls.internal.connect.Dialer;
import io.github.pqtls.internal.connect.Handshaker;
import io.github.pqtls.internal.connect.Securer;
import io.github.pqtls.internal.connect.SslEngineSecurer;
import io.github.pqtls.internal.gate.Gate;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.net.Addresses;
import io.github.pqtls.internal.net.IoThreads;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.tls.EngineConfig;
import io.github.pqtls.internal.tls.JdkTls;
import io.github.pqtls.internal.tls.Trust;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes single handshakes with the client's own dialer, gate and engines. It cannot send a request. */
final class Handshakes implements AutoCloseable {
    static final CipherPreference PREFER = CipherPreference.preferPostQuantum();

    private static final int RESUMPTION_TRIES = 4;

    final Question question;

    private final Trust trust;
    private final Duration timeout;
    private final IoThreads threads;
    private final Dialer dialer;
    private final TlsEngine automatic;
    private final Securers securers;

    Handshakes(Question question, Settings settings, Duration timeout) {
        this.question = question;
        this.trust = settings.trust();
        this.timeout = timeout;
        EngineConfig config = new EngineConfig(Set.of(question.preference()), trust, null, false);
        this.automatic = Engines.choose(null, config, false);
        this.threads = IoThreads.SHARED.acquire();
        this.dialer = new Dialer(threads, timeout.toNanos(), trust);
        this.securers = new Securers(config, dialer, timeout.toNanos(), false);
        try {
            securers.get(automatic, question.preference());
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    TlsEngine automaticEngine() {
        return automatic;
    }

    /** The engines that the default client tries next, in its order. */
    List<TlsEngine> standIns() {
        return securers.candidates(automatic, question.preference()).stream()
                .filter(engine ->
                        engine != automatic && Engines.loadProblem(engine).isEmpty())
                .toList();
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
        CompletableFuture<List<InetSocketAddress>> found = new CompletableFuture<>();
        threads.offload(() -> {
            try {
                found.complete(new Addresses(endpoint, threads).resolve());
            } catch (UnknownHostException e) {
                found.completeExceptionally(e);
            }
        });
        return found.orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** As the default client does on this engine, with this preference. */
    CompletableFuture<Attempt> asClient(Route route, TlsEngine engine, CipherPreference preference, Duration patience) {
        return CompletableFuture.supplyAsync(
                () -> dial(route, securers.get(engine, preference), patience, () -> null, Wire::close),
                threads::offload);
    }

    /** On an engine made for this handshake, so that the certificate it records is this server's. */
    CompletableFuture<Attempt> offer(Route route, TlsEngine id, CipherPreference preference, Duration patience) {
        AtomicReference<@Nullable X509Certificate> leaf = new AtomicReference<>();
        EngineConfig config =
                new EngineConfig(Set.of(preference), trust.observedBy(chain -> leaf.set(chain.get(0))), null, false);
        return CompletableFuture.supplyAsync(
                () -> {
                    try (Securer securer = securers.create(id, preference, config)) {
                        return dial(route, securer, patience, leaf::get, Wire::close);
                    }
                },
                threads::offload);
    }

    /** Offers TLS 1.2 alone, through the JDK. The client's engines always offer TLS 1.3 too, so they cannot ask. */
    Attempt tls12(Route route) {
        // The JDK is none of the engines, and the name that it borrows is never reported.
        Securer jdk = new SslEngineSecurer(
                TlsEngine.BOUNCY_CASTLE, CipherPreference.classical(), new JdkTls(trust, "TLSv1.2"), threads, false);
        return dial(route, jdk, timeout, () -> null, Wire::close);
    }

    /** Whether the server takes back its own ticket; null if that could not be tried. */
    @Nullable
    Boolean resumes(Route route, CipherPreference preference) throws InterruptedException {
        if (!selective().contains(TlsEngine.BORINGSSL)) {
            return null;
        }
        // Tickets follow the handshake, so the earlier connections stay open.
        List<Wire> open = new CopyOnWriteArrayList<>();
        try (Securer securer = securers.create(
                TlsEngine.BORINGSSL, preference, new EngineConfig(Set.of(preference), trust, null, true))) {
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

    private Attempt dial(
            Route route,
            Securer securer,
            Duration patience,
            Supplier<@Nullable X509Certificate> certificate,
            Consumer<Wire> afterwards) {
        Handshaker handshaker = new Handshaker(dialer, route, securer, patience.toNanos());
        Handshake handshake = null;
        IOException failure = null;
        try {
            Handshaker.Secured secured = handshaker.run(stuck -> {});
            handshake = secured.handshake();
            afterwards.accept(secured.wire());
        } catch (IOException e) {
            failure = e;
        }
        Gate gate = handshaker.gate();
        return new Attempt(
                Attempt.outcome(failure, gate.helloBytes() > 0 && gate.bytesReceived() == 0),
                securer.engine(),
                (int) gate.helloBytes(),
                handshake,
                certificate.get(),
                failure);
    }

    @Override
    public void close() {
        dialer.close();
        securers.close();
        IoThreads.SHARED.release();
    }
}
