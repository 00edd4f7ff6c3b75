package io.github.pqtls.internal.client;

import io.github.pqtls.internal.connect.Handshaker;
import io.github.pqtls.internal.connect.Securer;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.gate.HandshakeException;
import io.github.pqtls.internal.http.Connection;
import io.github.pqtls.internal.http.HttpWire;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.net.Addresses;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.policy.EndpointPolicy;
import io.github.pqtls.internal.pool.CloseReason;
import io.github.pqtls.internal.restore.Restores;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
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

    private final Connector.Parts parts;
    private final EndpointPolicy policy;
    private final Addresses addresses;
    private final boolean http2;
    private final Consumer<IOException> giveUp;
    private final int restores = Restores.count();
    private final long startedAt;
    private final Outcomes outcomes = new Outcomes();

    /** Where the last engine failed in a way that another may not. */
    private final Set<Route> worthAnotherEngine = new LinkedHashSet<>();

    /** The consumer gets the failure, on another thread, if a user's code holds this one past a timeout. */
    Attempts(
            Connector.Parts parts,
            EndpointPolicy policy,
            Addresses addresses,
            boolean http2,
            Consumer<IOException> giveUp) {
        this.parts = parts;
        this.policy = policy;
        this.addresses = addresses;
        this.http2 = http2;
        this.giveUp = giveUp;
        this.startedAt = parts.threads().now();
    }

    Connection plain(List<Route> routes) throws IOException {
        return inTurn(routes, null, route -> {
            // A proxy reads plain requests itself, and expects HTTP/1.1.
            Wire wire = http2 && route.proxy() == null
                    ? parts.dialer().dialHttp2(route)
                    : HttpWire.over(
                            parts.dialer().dial(route, giveUp),
                            route.proxy(),
                            parts.threads(),
                            parts.securers().blocking());
            return new Connection(route, wire, null, () -> false, parts.threads());
        });
    }

    /** Throws a PqPolicyException for a refusal. A network fault leaves the question open, so the SDK may retry it. */
    Connection secure(List<Route> routes) throws IOException {
        List<Route> left = routes;
        for (Engine engine : policy.engines()) {
            boolean first = outcomes.isEmpty();
            List<Route> open = left.stream()
                    .filter(route -> first || !policy.hopeless(engine, route.address()))
                    .toList();
            Securer securer = open.isEmpty() ? null : parts.securers().find(engine, policy.preference(), http2);
            if (securer == null) {
                continue;
            }
            try {
                return inTurn(open, first ? engine : null, route -> handshake(route, securer));
            } catch (IOException failure) {
                left = hasTimeAfter(failure) ? List.copyOf(worthAnotherEngine) : List.of();
                worthAnotherEngine.clear();
                if (!first && left.isEmpty() && !Outcomes.isRefusal(failure)) {
                    // Such as a wrong certificate, which says more than an earlier engine's refusal.
                    throw outcomes.worded(failure, "");
                }
                outcomes.engineFailed(engine, failure);
            }
        }
        throw outcomes.conclude(policy);
    }

    /**
     * Tries every address, and throws a refusal only if nothing else went wrong.
     *
     * @param redialled if given, a refusing address is dialled again on this engine until that is hopeless
     */
    private Connection inTurn(List<Route> routes, @Nullable Engine redialled, Dial dial) throws IOException {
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
                addresses.worked(route.address());
                return connection;
            } catch (IOException failure) {
                LOG.debug("Closed an attempt to connect to {}: {}", route, failure.getMessage());
                addresses.avoid(route.address());
                outcomes.dialFailed(route, failure);
                if (!Outcomes.isRefusal(failure)) {
                    fault = failure;
                } else if (redialled != null) {
                    redialUnlessHopeless(route, untried, redialled);
                }
                if (untried.isEmpty() || !hasTimeAfter(failure)) {
                    throw fault != null ? fault : failure;
                }
            }
        }
        throw new IOException(
                "This process was frozen, or a snapshot was taken of it, while it was connecting. Retry the call.");
    }

    private void redialUnlessHopeless(Route refused, Deque<Route> untried, Engine engine) {
        if (timeLeft() > parts.settings().pool().acquisitionTimeout() / 2) {
            untried.add(refused);
        }
        untried.removeIf(next -> policy.hopeless(engine, next.address()));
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

    private Connection handshake(Route route, Securer securer) throws IOException {
        long timeout = parts.settings().timeouts().handshake();
        Engine engine = securer.engine;
        try {
            Handshaker.Secured secured = new Handshaker(parts.dialer(), route, securer, timeout).run(giveUp);
            // Not through this object, which the connection would then keep with all its failures.
            EndpointPolicy at = policy;
            return new Connection(
                    route, secured.wire(), secured.handshake(), () -> at.passOver(engine), parts.threads());
        } catch (SocketTimeoutException late) {
            policy.timedOut(engine);
            throw late;
        } catch (HandshakeException failure) {
            if (policy.failed(engine, route.address(), failure.reason())) {
                worthAnotherEngine.add(route);
            }
            throw failure;
        }
    }
}
