package io.github.pqtls.jsse.internal;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.internal.concurrent.Daemons;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.gate.Gate;
import io.github.pqtls.internal.restore.Restores;
import io.github.pqtls.internal.tls.EngineConfig;
import io.github.pqtls.internal.tls.GatedEngine;
import io.github.pqtls.internal.tls.Sessions;
import io.github.pqtls.internal.tls.Target;
import io.github.pqtls.internal.tls.TlsProvider;
import java.lang.ref.Cleaner;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLException;

/** One context's TLS libraries, each set up when it is first needed. They hold the session tickets. */
public final class Libraries {
    /** Frees native memory, since nobody closes an SSLContext and few clients release an engine. */
    static final Cleaner CLEANER = Cleaner.create(Daemons.named("pqtls-cleaner-"));

    private static final int MOST_SETUPS = 64;

    /** BoringSSL is given the groups and the ALPN list for a whole native context, not for one connection. */
    record Setup(
            Engine engine, CipherPreference preference, List<NamedGroup> offer, List<String> applicationProtocols) {}

    final Sessions sessions;

    private final EngineConfig config;
    private final Map<Setup, TlsProvider> made = new HashMap<>();
    private int restores = Restores.count();

    /** Throws an IllegalArgumentException if the first engine rejects the configuration. */
    public Libraries(Engine first, EngineConfig config) {
        this.config = config;
        this.sessions = new Sessions(config.trust());
        Map<Setup, TlsProvider> toClose = made;
        CLEANER.register(this, () -> closeAll(toClose));
        // Made now, so that what the engine rejects fails in build().
        config.preferences()
                .forEach(preference -> provider(new Setup(first, preference, first.offer(preference), List.of())));
    }

    GatedEngine newEngine(Setup setup, Target target, Gate gate) throws SSLException {
        // Outside the lock, since it may call the application's key manager.
        Sessions.Line line = sessions.lineTo(target);
        synchronized (this) {
            // The clones of a restored process must share no ticket.
            Restores.check();
            if (restores != Restores.count()) {
                restores = Restores.count();
                forgetTickets();
            }
            return new GatedEngine(provider(setup), line, target, gate);
        }
    }

    /** Connections that are open go on working. */
    private synchronized void forgetTickets() {
        closeAll(made);
    }

    private synchronized TlsProvider provider(Setup setup) {
        if (made.size() >= MOST_SETUPS && !made.containsKey(setup)) {
            forgetTickets();
        }
        return made.computeIfAbsent(
                setup,
                unused -> setup.engine.provider(
                        new TlsProvider.Setup(setup.preference, setup.offer, config, setup.applicationProtocols)));
    }

    private static void closeAll(Map<Setup, TlsProvider> providers) {
        providers.values().forEach(TlsProvider::close);
        providers.clear();
    }
}
