package io.github.pqtls.internal.facade;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.ProxyConfiguration;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.client.Engines;
import io.github.pqtls.internal.client.Securers;
import io.github.pqtls.internal.config.ClientOptions;
import io.github.pqtls.internal.config.Proxy;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.utils.AttributeMap;

/** Makes single handshakes with the client's own dialer, gate and engines. It cannot send a request. */
public final class Handshakes implements AutoCloseable {
    private static final int RESUMPTION_TRIES = 4;

    private final CipherPreference clientPreference;
    private final Trust trust;
    private final Duration timeout;
    private final IoThreads threads;
    private final Dialer dialer;
    private final TlsEngine automatic;
    private final Securers securers;

    /**
     * For a client with this preference. Throws an IllegalArgumentException if no such client can be built.
     *
     * @param caFile the CAs to trust, or null for the JVM's
     */
    public Handshakes(
            CipherPreference clientPreference, @Nullable Path caFile, char @Nullable [] caPassword, Duration timeout) {
        this.clientPreference = clientPreference;
        this.trust = trust(caFile, caPassword);
        this.timeout = timeout;
        EngineConfig config = new EngineConfig(Set.of(clientPreference), trust, null, false);
        this.automatic = Engines.choose(null, config, false);
        this.threads = IoThreads.SHARED.acquire();
        this.dialer = new Dialer(threads, timeout.toNanos(), trust);
        this.securers = new Securers(config, dialer, timeout.toNanos(), false);
        try {
            securers.get(automatic, clientPreference);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private static Trust trust(@Nullable Path caFile, char @Nullable [] caPassword) {
        ClientOptions options = new ClientOptions();
        options.trustedCertificates = caFile;
        options.trustedCertificatesPassword = caPassword;
        // Each destination names its own proxy, so a broken variable must not stop handshakes that use another.
        options.proxyConfiguration = ProxyConfiguration.builder()
                .useSystemPropertyValues(false)
                .useEnvironmentVariableValues(false)
                .build();
        return options.resolve(AttributeMap.empty()).trust();
    }

    public TlsEngine automaticEngine() {
        return automatic;
    }

    /** The engines that the default client tries next, in its order. */
    public List<TlsEngine> standIns() {
        return securers.candidates(automatic, clientPreference).stream()
                .filter(engine ->
                        engine != automatic && Engines.loadProblem(engine).isEmpty())
                .toList();
    }

    public Duration timeout() {
        return timeout;
    }

    /** The engines that load and can limit their offer, the faster first. */
    public static List<TlsEngine> selective() {
        return Stream.of(TlsEngine.BORINGSSL, TlsEngine.BOUNCY_CASTLE)
                .filter(engine -> Engines.loadProblem(engine).isEmpty())
                .toList();
    }

    /** Looks up the target, or its proxy. Fails with an UnknownHostException or a TimeoutException. */
    public CompletableFuture<List<Destination>> resolve(Target target, Proxies proxies) {
        Proxy proxy = proxies.rules.forEndpoint(target.endpoint);
        Endpoint firstHop = proxy == null ? target.endpoint : proxy.endpoint();
        CompletableFuture<List<Destination>> found = new CompletableFuture<>();
        threads.offload(() -> {
            try {
                found.complete(new Addresses(firstHop, threads)
                        .resolve().stream()
                                .map(address -> new Destination(new Route(target.endpoint, proxy, address)))
                                .toList());
            } catch (UnknownHostException e) {
                found.completeExceptionally(e);
            }
        });
        return found.orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** As the default client does on this engine, with this preference. */
    public CompletableFuture<Attempt> asClient(
            Destination destination, TlsEngine engine, CipherPreference preference, Duration patience) {
        return CompletableFuture.supplyAsync(
                () -> dial(destination, securers.get(engine, preference), patience, () -> null, Wire::close),
                threads::offload);
    }

    /** On an engine made for this handshake, so that the certificate it records is this server's. */
    public CompletableFuture<Attempt> offer(
            Destination destination, TlsEngine engine, CipherPreference preference, Duration patience) {
        AtomicReference<@Nullable X509Certificate> leaf = new AtomicReference<>();
        EngineConfig config =
                new EngineConfig(Set.of(preference), trust.observedBy(chain -> leaf.set(chain.get(0))), null, false);
        return CompletableFuture.supplyAsync(
                () -> {
                    try (Securer securer = securers.create(engine, preference, config)) {
                        return dial(destination, securer, patience, leaf::get, Wire::close);
                    }
                },
                threads::offload);
    }

    /** Offers TLS 1.2 alone, through the JDK. The client's engines always offer TLS 1.3 too, so they cannot ask. */
    public Attempt tls12(Destination destination) {
        // The JDK is none of the engines, and the name that it borrows is never reported.
        Securer jdk = new SslEngineSecurer(
                TlsEngine.BOUNCY_CASTLE, CipherPreference.classical(), new JdkTls(trust, "TLSv1.2"), threads, false);
        return dial(destination, jdk, timeout, () -> null, Wire::close);
    }

    /** Whether the server takes back its own ticket; null if that could not be tried. */
    public @Nullable Boolean resumes(Destination destination, CipherPreference preference) throws InterruptedException {
        if (!selective().contains(TlsEngine.BORINGSSL)) {
            return null;
        }
        // Tickets follow the handshake, so the earlier connections stay open.
        List<Wire> open = new CopyOnWriteArrayList<>();
        try (Securer securer = securers.create(
                TlsEngine.BORINGSSL, preference, new EngineConfig(Set.of(preference), trust, null, true))) {
            for (int i = 0; i < RESUMPTION_TRIES; i++) {
                Thread.sleep(50L * i);
                Handshake handshake = dial(destination, securer, timeout, () -> null, open::add)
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

    /** For one handshake that the caller makes on another TLS stack, with the same trust. */
    public CertificateCheck newCertificateCheck() {
        return new CertificateCheck(trust);
    }

    private Attempt dial(
            Destination destination,
            Securer securer,
            Duration patience,
            Supplier<@Nullable X509Certificate> certificate,
            Consumer<Wire> afterwards) {
        Handshaker handshaker = new Handshaker(dialer, destination.route, securer, patience.toNanos());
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
        return Attempt.of(
                securer.engine(),
                (int) gate.helloBytes(),
                handshake,
                certificate.get(),
                failure,
                gate.helloUnanswered());
    }

    @Override
    public void close() {
        dialer.close();
        securers.close();
        IoThreads.SHARED.release();
    }
}
