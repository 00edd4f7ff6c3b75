package io.github.pqtls.jsse.internal;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.client.Engines;
import io.github.pqtls.internal.concurrent.Daemons;
import io.github.pqtls.internal.gate.Gate;
import io.github.pqtls.internal.restore.Restores;
import io.github.pqtls.internal.tls.EngineConfig;
import io.github.pqtls.internal.tls.GatedEngine;
import io.github.pqtls.internal.tls.TlsProvider;
import java.lang.ref.Cleaner;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.SSLException;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** One context's TLS libraries, each set up when it is first needed. They hold the session tickets. */
public final class Libraries {
    /** Frees native memory, since nobody closes an SSLContext and few clients release an engine. */
    static final Cleaner CLEANER = Cleaner.create(Daemons.named("pqtls-cleaner-"));

    private static final List<TlsEngine> ENGINES = List.of(TlsEngine.BORINGSSL, TlsEngine.BOUNCY_CASTLE);
    private static final int MOST_SETUPS = 64;

    /** Netty's BoringSSL takes the groups and the ALPN list for a whole native context, not for one connection. */
    record Setup(TlsEngine engine, CipherPreference preference, List<String> applicationProtocols) {}

    private final EngineConfig needed;
    private final boolean resumption;
    private final boolean named;
    private final TlsEngine first;
    private final Map<Setup, TlsProvider> made = new HashMap<>();
    private int restores = Restores.count();

    /** Throws an IllegalArgumentException unless an engine can honour what is needed. */
    public Libraries(@Nullable TlsEngine engine, EngineConfig needed, boolean resumption, boolean expectsMlDsa) {
        if (engine != null && !ENGINES.contains(engine)) {
            throw new IllegalArgumentException("The engine " + engine
                    + " cannot be used: it has no SSLEngine to give to other clients. Name one of " + ENGINES
                    + ", or leave the engine unset.");
        }
        this.needed = needed;
        this.resumption = resumption;
        this.named = engine != null;
        // A failed handshake costs a call here, so where ML-DSA is expected the engine that has it goes first.
        this.first = Engines.choose(
                expectsMlDsa ? List.of(TlsEngine.BOUNCY_CASTLE, TlsEngine.BORINGSSL) : ENGINES, engine, needed, false);
        Map<Setup, TlsProvider> toClose = made;
        CLEANER.register(this, () -> closeAll(toClose));
        // Made now, so that what the engine rejects fails in build().
        needed.preferences().forEach(preference -> provider(new Setup(first, preference, List.of())));
    }

    TlsEngine first() {
        return first;
    }

    X509TrustManager trustManager() {
        return needed.trust().manager();
    }

    /** The engine to try where the first fails, or null if there is none. */
    @Nullable
    TlsEngine second(CipherPreference preference) {
        EngineConfig config =
                new EngineConfig(Set.of(preference), needed.trust(), needed.identity(), needed.resumption());
        return ENGINES.stream()
                .filter(engine -> !named && engine != first && Engines.isAble(engine, config))
                .findFirst()
                .orElse(null);
    }

    synchronized GatedEngine newEngine(Setup setup, Endpoint endpoint, Gate gate) throws SSLException {
        // The clones of a restored process must share no ticket.
        Restores.check();
        if (restores != Restores.count()) {
            restores = Restores.count();
            forgetTickets();
        }
        return new GatedEngine(provider(setup), endpoint.serverName(), endpoint.port(), gate);
    }

    /** Connections that are open go on working. */
    synchronized void forgetTickets() {
        closeAll(made);
    }

    private synchronized TlsProvider provider(Setup setup) {
        if (made.size() >= MOST_SETUPS && !made.containsKey(setup)) {
            forgetTickets();
        }
        return made.computeIfAbsent(
                setup,
                unused -> TlsProvider.of(
                        setup.engine, setup.preference, needed.withResumption(resumption), setup.applicationProtocols));
    }

    private static void closeAll(Map<Setup, TlsProvider> providers) {
        providers.values().forEach(TlsProvider::close);
        providers.clear();
    }
}
