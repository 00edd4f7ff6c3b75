package io.github.pqtls.internal.policy;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.address.IpLiterals;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.Engines;
import io.github.pqtls.internal.engine.Trait;
import io.github.pqtls.internal.text.Warnings;
import io.github.pqtls.internal.tls.EngineConfig;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The engines of one client: its first choice, and those that may stand in for it. */
public final class EngineSelection {
    private static final Logger LOG = LoggerFactory.getLogger(EngineSelection.class);
    private static final Set<Engine> REPORTED = ConcurrentHashMap.newKeySet();

    private final EngineConfig needed;
    private final boolean dials;
    private final boolean named;
    private final Engine first;

    /**
     * Throws an IllegalArgumentException unless the named engine, or with none named any engine, can be used.
     *
     * @param dials whether the client opens its own sockets. If not, it needs an SSLEngine and cannot dial again.
     * @param welcome a trait that puts an engine first, although the configuration does not need it
     */
    public EngineSelection(@Nullable TlsEngine named, EngineConfig needed, boolean dials, @Nullable Trait welcome) {
        this.needed = needed;
        this.dials = dials;
        this.named = named != null;
        this.first = named != null ? checked(Engines.of(named)) : automatic(welcome);
        if (needed.identity() != null && !first.has(Trait.SSL_ENGINE)) {
            Warnings.log(
                    LOG,
                    "The " + first + " engine cannot ask a key manager at each handshake. It sends the manager's one"
                            + " certificate to every server that asks for any, whichever CAs that server names. For an engine"
                            + " that asks, name none, and have "
                            + Engines.firstWith(Trait.SSL_ENGINE).needs() + ".");
        }
    }

    public Engine first() {
        return first;
    }

    /** The first choice, and then the others that fit this preference. They are loaded only if they are needed. */
    public List<Engine> candidates(CipherPreference preference) {
        if (named) {
            return List.of(first);
        }
        // Where each try costs a call, the engine that reaches the most servers is next.
        Stream<Engine> others = inOrder(dials ? null : Trait.ML_DSA)
                .filter(engine -> !engine.equals(first) && obstacle(engine, needed.only(preference)) == null);
        return Stream.concat(Stream.of(first), others).toList();
    }

    /** An engine with checks of its own may take an address for a name, so it gets one only if no other loads. */
    List<Engine> candidates(Endpoint endpoint, CipherPreference preference) {
        List<Engine> all = candidates(preference);
        List<Engine> strict =
                all.stream().filter(engine -> engine.has(Trait.SSL_ENGINE)).toList();
        return IpLiterals.parse(endpoint.serverName()) != null
                        && strict.stream().anyMatch(Engine::loads)
                ? strict
                : all;
    }

    private Engine checked(Engine engine) {
        String problem = problem(engine);
        if (problem == null) {
            return engine;
        }
        List<Engine> able =
                Engines.ALL.stream().filter(other -> problem(other) == null).toList();
        throw new IllegalArgumentException("The engine " + engine + " cannot be used: " + problem + ". "
                + (able.isEmpty()
                        ? "Nor can another." + problems()
                        : "Name one that can, " + able + ", or leave the engine unset."));
    }

    private Engine automatic(@Nullable Trait welcome) {
        for (Engine engine : inOrder(welcome).toList()) {
            if (obstacle(engine, needed) == null) {
                String problem = engine.loadProblem();
                if (problem == null) {
                    return engine;
                }
                if (REPORTED.add(engine)) {
                    Warnings.log(
                            LOG,
                            "The TLS engine " + engine + " is passed over: " + problem
                                    + ". If you meant to leave it out, name another engine.");
                }
            }
        }
        throw new IllegalArgumentException("No TLS engine can be used." + problems());
    }

    /** An engine that cannot ask the key manager is the last resort, even for a manager whose key never changes. */
    private Stream<Engine> inOrder(@Nullable Trait ahead) {
        return Engines.ALL.stream()
                .sorted(Comparator.<Engine, Boolean>comparing(
                                engine -> needed.identity() != null && !engine.has(Trait.SSL_ENGINE))
                        .thenComparing(engine -> ahead == null || !engine.has(ahead)));
    }

    private @Nullable String obstacle(Engine engine, EngineConfig config) {
        return dials || engine.has(Trait.SSL_ENGINE)
                ? engine.obstacle(config)
                : "it has no SSLEngine to give to other clients";
    }

    private @Nullable String problem(Engine engine) {
        String obstacle = obstacle(engine, needed);
        return obstacle != null ? obstacle : engine.loadProblem();
    }

    private String problems() {
        return Engines.ALL.stream()
                .map(engine -> " " + engine + ": " + problem(engine) + ".")
                .collect(Collectors.joining());
    }
}
