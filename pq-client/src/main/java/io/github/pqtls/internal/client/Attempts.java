package io.github.pqtls.internal.client;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.connect.Handshaker;
import io.github.pqtls.internal.connect.Securer;
import io.github.pqtls.internal.gate.RefusedException;
import io.github.pqtls.internal.http.Connection;
import io.github.pqtls.internal.http.HttpWire;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.net.Addresses;
import io.github.pqtls.internal.net.Link;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.pool.CloseReason;
import io.github.pqtls.internal.restore.Restores;
import io.github.pqtls.internal.tls.Explanations;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The attempts to open one connection, one after another: over the addresses, then over the engines. The preference
 * stays the same. One attempt, a TCP connection and its handshake, is also called a dial.
 */
final class Attempts {
    private static final Logger LOG = LoggerFactory.getLogger(Attempts.class);

    private interface Dial {
        Connection to(Route route) throws IOException;
    }

    /** What one endpoint's openings share. */
    record Target(
            CipherPreference preference, Addresses addresses, EngineChoice engines, Map<TlsEngine, Fleet> fleets) {}

    private final Connector.Parts parts;
    private final Target target;
    private final Consumer<IOException> giveUp;
    private final int restores = Restores.count();
    private final long startedAt;
    private final List<Route> refusedAt = new ArrayList<>();

    /** Where the last engine failed in a way that another may not. */
    private final Set<Route> worthAnotherEngine = new LinkedHashSet<>();

    /** The consumer gets the failure, on another thread, if a user's code holds this one past a timeout. */
    Attempts(Connector.Parts parts, Target target, Consumer<IOException> giveUp) {
        this.parts = parts;
        this.target = target;
        this.giveUp = giveUp;
        this.startedAt = parts.threads().now();
    }

    Connection plain(List<Route> routes) throws IOException {
        return inTurn(routes, null, route -> {
            Link link = parts.dialer().dial(route, giveUp);
            Wire wire = HttpWire.over(
                    link, route.proxy(), parts.threads(), parts.securers().blocking());
            return new Connection(route, wire, null, () -> false, parts.threads());
        });
    }

    /** Throws a PqPolicyException for a refusal. A network fault leaves the question open, so the SDK may retry it. */
    Connection secure(List<Route> routes) throws IOException {
        Map<TlsEngine, IOException> failures = new LinkedHashMap<>();
        List<Route> left = routes;
        for (TlsEngine engine : target.engines().order()) {
            Fleet fleet = target.fleets().computeIfAbsent(engine, unused -> new Fleet(parts.threads()::now));
            boolean first = failures.isEmpty();
            List<Route> open = left.stream()
                    .filter(route -> first || !fleet.hopeless(route.address()))
                    .toList();
            Securer securer = open.isEmpty() ? null : parts.securers().find(engine, target.preference());
            if (securer == null) {
                continue;
            }
            try {
                return inTurn(open, first ? fleet : null, route -> handshake(route, securer, fleet));
            } catch (IOException failure) {
                left = hasTimeAfter(failure) ? List.copyOf(worthAnotherEngine) : List.of();
                worthAnotherEngine.clear();
                if (!first && left.isEmpty() && !(failure instanceof RefusedException)) {
                    // Such as a wrong certificate, which says more than an earlier engine's refusal.
                    throw failure;
                }
                failures.put(engine, failure);
            }
        }
        throw Refusals.conclude(failures, refusedAt, target.preference());
    }

    /**
     * Tries every address, and throws a refusal only if nothing else went wrong.
     *
     * @param fleet if given, a refusing address is dialled again until that is hopeless
     */
    private Connection inTurn(List<Route> routes, @Nullable Fleet fleet, Dial dial) throws IOException {
        Deque<Route> untried = new ArrayDeque<>(routes);
        IOException fault = null;
        while (!restored()) {
            Route route = untried.remove();
            try {
                Connection connection = dial.to(route);
                if (restored()) {
                    connection.close(CloseReason.RESTORED);
                    break;
                }
                target.addresses().worked(route.address());
                return connection;
            } catch (IOException failure) {
                LOG.debug(
                        "Closed an attempt to connect to {}: {}{}",
                        route,
                        failure instanceof RefusedException ? "the server " : "",
                        failure.getMessage());
                target.addresses().avoid(route.address());
                if (failure instanceof RefusedException) {
                    parts.ledger().refused(route.endpoint(), target.preference(), "the server " + failure.getMessage());
                    refusedAt.add(route);
                    if (fleet != null) {
                        redialUnlessHopeless(route, untried, fleet);
                    }
                } else {
                    fault = failure;
                }
                if (untried.isEmpty() || !hasTimeAfter(failure)) {
                    throw fault != null ? fault : failure;
                }
            }
        }
        throw new IOException(
                "This process was frozen, or a snapshot was taken of it, while it was connecting. Retry the call.");
    }

    private void redialUnlessHopeless(Route refused, Deque<Route> untried, Fleet fleet) {
        if (timeLeft() > parts.settings().pool().acquisitionTimeout() / 2) {
            untried.add(refused);
        }
        untried.removeIf(next -> fleet.hopeless(next.address()));
    }

    /** Another handshake timeout may outlast the request, which would then fail without its cause. */
    private boolean hasTimeAfter(IOException failure) {
        return !(failure instanceof SocketTimeoutException)
                || timeLeft() > parts.settings().timeouts().handshake();
    }

    private long timeLeft() {
        return startedAt
                + parts.settings().pool().acquisitionTimeout()
                - parts.threads().now();
    }

    /** This thread's random generator is then the same in every clone, and so is what it has opened. */
    private boolean restored() {
        Restores.check();
        return Restores.count() != restores;
    }

    private Connection handshake(Route route, Securer securer, Fleet fleet) throws IOException {
        long timeout = parts.settings().timeouts().handshake();
        EngineChoice engines = target.engines();
        TlsEngine engine = securer.engine();
        try {
            Handshaker.Secured secured = new Handshaker(parts.dialer(), route, securer, timeout).run(giveUp);
            engines.served(engine);
            fleet.served();
            return new Connection(
                    route, secured.wire(), secured.handshake(), () -> engines.passOver(engine), parts.threads());
        } catch (SocketTimeoutException late) {
            engines.timedOut(engine);
            throw late;
        } catch (SSLHandshakeException failure) {
            if (failure instanceof RefusedException) {
                fleet.refused(route.address());
            }
            if (Explanations.mayBeTheEngine(failure)) {
                engines.failed(engine);
                worthAnotherEngine.add(route);
            }
            throw failure;
        }
    }
}
