package io.github.pqtls.internal.client;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.internal.Endpoint;
import io.github.pqtls.internal.Failures;
import io.github.pqtls.internal.config.Proxy;
import io.github.pqtls.internal.config.Settings;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.Handshaker;
import io.github.pqtls.internal.engine.netty.NettyWire;
import io.github.pqtls.internal.gate.RefusedException;
import io.github.pqtls.internal.http.Connection;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.net.Addresses;
import io.github.pqtls.internal.net.Dialer;
import io.github.pqtls.internal.net.IoThreads;
import io.github.pqtls.internal.net.Route;
import io.netty.channel.Channel;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens one endpoint's connections, trying its addresses in turn, always with the same preference. */
final class Connector {
    private static final Logger LOG = LoggerFactory.getLogger(Connector.class);
    private static final int MOST_REFUSALS = 3;

    /** What all of a client's connectors share. */
    record Parts(
            Settings settings,
            Engine engine,
            Dialer dialer,
            Handshaker.Diagnosis diagnosis,
            Ledger ledger,
            IoThreads threads) {}

    private final Endpoint endpoint;
    private final Parts parts;
    private final CipherPreference preference;
    private final @Nullable Proxy proxy;
    private final Addresses addresses;
    private final AtomicBoolean warned = new AtomicBoolean();

    /** Throws a PqPolicyException for a plain endpoint that the preference does not accept. */
    Connector(Endpoint endpoint, Parts parts) {
        this.endpoint = endpoint;
        this.parts = parts;
        this.preference = parts.settings.preferences().forEndpoint(endpoint);
        if (!endpoint.tls() && preference.requiresPostQuantum()) {
            parts.ledger.refused();
            throw Refusals.plaintext(endpoint, preference);
        }
        this.proxy = parts.settings.proxies().forEndpoint(endpoint);
        this.addresses = new Addresses(proxy != null ? proxy.endpoint() : endpoint, parts.threads);
    }

    CompletableFuture<Connection> connect() {
        return addresses.resolve().thenCompose(found -> new Attempts(found).next());
    }

    private CompletableFuture<Connection> dial(Route route) {
        if (!endpoint.tls()) {
            return parts.dialer.dial(
                    route,
                    (channel, result) -> result.complete(ready(channel, NettyWire.attach(channel, proxy), null)));
        }
        long timeout = parts.settings.timeouts().handshake();
        return Handshaker.dial(parts.dialer, route, parts.engine, preference, timeout, parts.diagnosis)
                .thenApply(secured -> ready(secured.channel(), secured.wire(), secured.handshake()));
    }

    private Connection ready(Channel channel, Wire wire, @Nullable Handshake handshake) {
        if (handshake != null) {
            parts.ledger.accepted(handshake);
        }
        boolean unprotected = handshake == null || !handshake.postQuantum();
        if (unprotected && preference.groups().stream().anyMatch(NamedGroup::postQuantum) && !warned.getAndSet(true)) {
            LOG.warn(
                    "Traffic to {} is not post-quantum: {}. This is logged once for each endpoint; stats() counts all.",
                    endpoint,
                    handshake == null
                            ? "it has no TLS"
                            : "it chose " + handshake.group() + " on " + handshake.tlsVersion());
        }
        CompletableFuture<Void> closed = new CompletableFuture<>();
        channel.closeFuture().addListener(ignored -> closed.complete(null));
        return new Connection(wire, handshake, closed, parts.threads);
    }

    /** The dials for one connection, one after another. */
    private final class Attempts {
        private final Deque<InetSocketAddress> untried;
        private final List<Route> refusedAt = new ArrayList<>();

        Attempts(List<InetSocketAddress> found) {
            this.untried = new ArrayDeque<>(found);
        }

        CompletableFuture<Connection> next() {
            Route route = new Route(endpoint, proxy, untried.remove());
            return dial(route)
                    .thenApply(connection -> {
                        addresses.worked(route.address());
                        return connection;
                    })
                    .exceptionallyCompose(failure -> after(route, Failures.unwrap(failure)));
        }

        private CompletableFuture<Connection> after(Route route, Throwable failure) {
            addresses.avoid(route.address());
            if (failure instanceof RefusedException) {
                parts.ledger.refused();
                refusedAt.add(route);
                // One address may be a load balancer in front of a partly upgraded fleet.
                untried.add(route.address());
            }
            // More handshake timeouts would outlast the request, which would then fail without their cause.
            boolean timedOut = failure instanceof SocketTimeoutException;
            if (!untried.isEmpty() && refusedAt.size() < MOST_REFUSALS && !timedOut) {
                return next();
            }
            // A network fault leaves the question open, so it stays one that the SDK may retry.
            return CompletableFuture.failedFuture(
                    failure instanceof RefusedException refused
                            ? Refusals.after(refusedAt, refused, preference, parts.engine.id())
                            : failure);
        }
    }
}
