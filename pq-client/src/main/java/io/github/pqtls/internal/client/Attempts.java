package io.github.pqtls.internal.client;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.Failures;
import io.github.pqtls.internal.connect.Handshaker;
import io.github.pqtls.internal.connect.Securer;
import io.github.pqtls.internal.gate.RefusedException;
import io.github.pqtls.internal.gate.Verdict;
import io.github.pqtls.internal.http.Connection;
import io.github.pqtls.internal.http.HttpWire;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.net.Addresses;
import io.github.pqtls.internal.net.Link;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.tls.VerifyingTrustManager;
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

/** The dials for one connection, one after another: over the addresses, then over the engines. The preference stays. */
final class Attempts {
    private static final int MOST_REFUSALS = 3;

    private interface Dial {
        Connection to(Route route) throws IOException;
    }

    private final Connector.Parts parts;
    private final CipherPreference preference;
    private final Addresses addresses;
    private final EngineChoice engines;
    private final Consumer<IOException> giveUp;
    private final List<Route> refusedAt = new ArrayList<>();

    /** Where the last engine failed in a way that another may not. */
    private final Set<Route> worthAnotherEngine = new LinkedHashSet<>();

    /** The consumer gets the failure, on another thread, if a user's code holds this one past a timeout. */
    Attempts(
            Connector.Parts parts,
            CipherPreference preference,
            Addresses addresses,
            EngineChoice engines,
            Consumer<IOException> giveUp) {
        this.parts = parts;
        this.preference = preference;
        this.addresses = addresses;
        this.engines = engines;
        this.giveUp = giveUp;
    }

    Connection plain(List<Route> routes) throws IOException {
        return inTurn(routes, false, route -> {
            Link link = parts.dialer().dial(route, giveUp);
            Wire wire = HttpWire.over(
                    link, route.proxy(), parts.threads(), parts.securers().blocking());
            return new Connection(wire, null, parts.threads());
        });
    }

    /** Throws a PqPolicyException for a refusal. A network fault leaves the question open, so the SDK may retry it. */
    Connection secure(List<Route> routes) throws IOException {
        Map<TlsEngine, IOException> failures = new LinkedHashMap<>();
        List<Route> left = routes;
        for (TlsEngine engine : engines.order()) {
            Securer securer = left.isEmpty() ? null : parts.securers().find(engine, preference);
            if (securer == null) {
                continue;
            }
            try {
                return inTurn(left, failures.isEmpty(), route -> handshake(route, securer));
            } catch (IOException failure) {
                left = failure instanceof SocketTimeoutException ? List.of() : List.copyOf(worthAnotherEngine);
                worthAnotherEngine.clear();
                if (left.isEmpty() && !(failure instanceof RefusedException)) {
                    // Such as a wrong certificate, which says more than an earlier engine's refusal.
                    throw failure;
                }
                failures.put(engine, failure);
            }
        }
        throw Refusals.conclude(failures, refusedAt, preference);
    }

    /** The first engine dials a refusing address again, since that may be a balancer over a partly upgraded fleet. */
    private Connection inTurn(List<Route> routes, boolean redial, Dial dial) throws IOException {
        Deque<Route> untried = new ArrayDeque<>(routes);
        for (int refusals = 0; ; ) {
            Route route = untried.remove();
            try {
                Connection connection = dial.to(route);
                addresses.worked(route.address());
                return connection;
            } catch (IOException failure) {
                addresses.avoid(route.address());
                if (failure instanceof RefusedException) {
                    parts.ledger().refused();
                    refusedAt.add(route);
                    refusals++;
                    if (redial) {
                        untried.add(route);
                    }
                }
                // More handshake timeouts would outlast the request, which would then fail without their cause.
                if (untried.isEmpty() || refusals == MOST_REFUSALS || failure instanceof SocketTimeoutException) {
                    throw failure;
                }
            }
        }
    }

    private Connection handshake(Route route, Securer securer) throws IOException {
        long timeout = parts.settings().timeouts().handshake();
        try {
            Handshaker.Secured secured = new Handshaker(parts.dialer(), route, securer, timeout).run(giveUp);
            engines.served(securer.engine());
            return new Connection(secured.wire(), secured.handshake(), parts.threads());
        } catch (SocketTimeoutException late) {
            engines.timedOut(securer.engine());
            throw late;
        } catch (SSLHandshakeException failure) {
            if (mayBeTheEngine(failure)) {
                engines.failed(securer.engine());
                worthAnotherEngine.add(route);
            }
            throw failure;
        }
    }

    /** A certificate that was rejected gets no second opinion, and no engine has a newer TLS version than another. */
    private static boolean mayBeTheEngine(SSLHandshakeException failure) {
        return failure instanceof RefusedException refused
                ? refused.kind() != Verdict.Kind.OLD_VERSION
                : Failures.find(failure, VerifyingTrustManager.Rejection.class) == null;
    }
}
