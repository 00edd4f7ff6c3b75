package io.github.pqtls.internal.client;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.internal.connect.Dialer;
import io.github.pqtls.internal.connect.Securer;
import io.github.pqtls.internal.connect.SslEngineSecurer;
import io.github.pqtls.internal.crt.CertificateDiagnosis;
import io.github.pqtls.internal.crt.CrtSecurer;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.Engines;
import io.github.pqtls.internal.engine.Trait;
import io.github.pqtls.internal.tls.EngineConfig;
import io.github.pqtls.internal.tls.TlsProvider;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One client's securers, one for each engine and preference, each made when it is first needed. */
public final class Securers implements AutoCloseable {
    /** Both, because a server that has neither of the offered protocols may end the handshake. */
    private static final List<String> OFFER_HTTP_2 = List.of("h2", "http/1.1");

    private final EngineConfig config;
    private final Dialer dialer;
    private final long handshakeTimeout;
    private final boolean blocking;
    private final Map<List<?>, Securer> made = new HashMap<>();
    private boolean closed;

    /** An engine that cannot resume ignores the configuration's wish for that. */
    public Securers(EngineConfig config, Dialer dialer, long handshakeTimeout, boolean blocking) {
        this.config = config;
        this.dialer = dialer;
        this.handshakeTimeout = handshakeTimeout;
        this.blocking = blocking;
    }

    /** Throws an IllegalArgumentException if the engine rejects the configuration. */
    public Securer get(Engine engine, CipherPreference preference) {
        return get(engine, preference, config.http2());
    }

    private synchronized Securer get(Engine engine, CipherPreference preference, boolean http2) {
        if (closed) {
            throw new IllegalStateException("The HTTP client is closed. Build a new one.");
        }
        return made.computeIfAbsent(
                List.of(engine, preference, http2), key -> create(engine, preference, config.withHttp2(http2)));
    }

    /** Like {@link #get}, but null if the engine does not load or rejects the configuration. */
    @Nullable
    Securer find(Engine engine, CipherPreference preference, boolean http2) {
        try {
            return isMade(List.of(engine, preference, http2)) || engine.loads() ? get(engine, preference, http2) : null;
        } catch (IllegalArgumentException rejected) {
            return null;
        }
    }

    /** Spares each opening the check that the CRT can still start, which takes locks that the whole JVM shares. */
    private synchronized boolean isMade(List<?> key) {
        return made.containsKey(key);
    }

    boolean blocking() {
        return blocking;
    }

    /** A securer with a configuration of its own, for the caller to close. */
    public Securer create(Engine engine, CipherPreference preference, EngineConfig own) {
        if (engine.has(Trait.SSL_ENGINE)) {
            TlsProvider provider = engine.provider(new TlsProvider.Setup(
                    preference, engine.offer(preference), own, own.http2() ? OFFER_HTTP_2 : List.of()));
            return new SslEngineSecurer(engine, preference, provider, own, dialer.threads(), blocking);
        }
        try {
            return new CrtSecurer(engine, preference, own, diagnosis(preference), dialer.threads());
        } catch (GeneralSecurityException | RuntimeException e) {
            throw engine.rejectedSetup(e);
        }
    }

    /** Closes the securers made so far, and with them their tickets and native threads. */
    synchronized CompletableFuture<Void> forget() {
        List<Securer> old = List.copyOf(made.values());
        made.clear();
        old.forEach(Securer::close);
        return CompletableFuture.allOf(old.stream().map(Securer::stopped).toArray(CompletableFuture<?>[]::new));
    }

    @Override
    public synchronized void close() {
        closed = true;
        var unused = forget();
    }

    private CertificateDiagnosis diagnosis(CipherPreference preference) {
        return new CertificateDiagnosis(
                dialer,
                handshakeTimeout,
                (group, observer) -> Engines.with(Trait.SSL_ENGINE, preference).stream()
                        .filter(engine -> engine.groups().contains(group) && engine.loads())
                        .findFirst()
                        .map(engine -> create(
                                engine,
                                preference,
                                new EngineConfig(
                                        Set.of(preference), config.trust().observedBy(observer), null, false))));
    }
}
