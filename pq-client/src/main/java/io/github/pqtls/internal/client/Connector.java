package io.github.pqtls.internal.client;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.PqPolicyException;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.address.IpLiterals;
import io.github.pqtls.internal.config.Proxy;
import io.github.pqtls.internal.config.Settings;
import io.github.pqtls.internal.connect.Dialer;
import io.github.pqtls.internal.evidence.ProcessRecord;
import io.github.pqtls.internal.http.Connection;
import io.github.pqtls.internal.net.Addresses;
import io.github.pqtls.internal.net.IoThreads;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.pool.CloseReason;
import io.github.pqtls.internal.restore.Restores;
import io.github.pqtls.internal.text.Text;
import io.github.pqtls.internal.text.Warnings;
import io.github.pqtls.internal.tls.Explanations;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens one endpoint's connections. Each gets a worker thread for its whole opening, so name look-ups, trust managers,
 * key managers and the listener may block, and no caller is tied to a connection that it may not need by then.
 */
final class Connector {
    private static final Logger LOG = LoggerFactory.getLogger(Connector.class);

    /** What all of a client's connectors share. */
    record Parts(Settings settings, Securers securers, Dialer dialer, Ledger ledger, IoThreads threads) {}

    private final Endpoint endpoint;
    private final Parts parts;
    private final CipherPreference preference;
    private final @Nullable Proxy proxy;
    private final Attempts.Target target;
    private final AtomicBoolean warned = new AtomicBoolean();

    /** Throws a PqPolicyException for a plain endpoint that the preference does not accept. */
    Connector(Endpoint endpoint, TlsEngine engine, Parts parts) {
        this.endpoint = endpoint;
        this.parts = parts;
        this.preference = parts.settings.preferences().forEndpoint(endpoint);
        ProcessRecord.SHARED.preference(endpoint, preference);
        if (!endpoint.tls() && preference.requiresPostQuantum()) {

            throw new PqPolicyException(Explanations.plaintext(endpoint, preference));
        }
        this.proxy = parts.settings.proxies().forEndpoint(endpoint);
        this.target = new Attempts.Target(
                preference,
                new Addresses(proxy != null ? proxy.endpoint() : endpoint, parts.threads),
                new EngineChoice(
                        endpoint,
                        parts.settings.engine() != null ? List.of(engine) : candidates(engine),
                        parts.threads::now),
                new ConcurrentHashMap<>());
    }

    /** s2n-tls takes an address for a name: it sends it as SNI, and lets a certificate's DNS names match it. */
    private List<TlsEngine> candidates(TlsEngine first) {
        List<TlsEngine> all = parts.securers.candidates(first, preference);
        if (!endpoint.tls() || IpLiterals.parse(endpoint.serverName()) == null) {
            return all;
        }
        List<TlsEngine> strict =
                all.stream().filter(engine -> engine != TlsEngine.CRT).toList();
        return strict.stream().anyMatch(engine -> Engines.loadProblem(engine).isEmpty()) ? strict : all;
    }

    CompletableFuture<Connection> connect() {
        CompletableFuture<Connection> result = new CompletableFuture<>();
        Runnable opening = () -> {
            List<Route> routes = new ArrayList<>();
            try {
                Restores.check();
                Attempts attempts = new Attempts(parts, target, result::completeExceptionally);
                target.addresses().resolve().forEach(address -> routes.add(new Route(endpoint, proxy, address)));
                deliver(endpoint.tls() ? attempts.secure(routes) : attempts.plain(routes), result);
            } catch (Throwable failure) {
                result.completeExceptionally(failure);
            }
        };
        try {
            parts.threads.offloadHandshake(opening);
        } catch (OutOfMemoryError noThread) {
            result.completeExceptionally(noThread);
        }
        return result;
    }

    private void deliver(Connection connection, CompletableFuture<Connection> result) {
        if (result.isDone()) {
            connection.close(CloseReason.OPENED_TOO_LATE);
            return;
        }
        Handshake handshake = connection.handshake();
        warnIfUnprotected(handshake);
        AtomicBoolean handedOver = new AtomicBoolean();
        Runnable handOver = () -> {
            if (!handedOver.getAndSet(true) && !result.complete(connection)) {
                connection.close(CloseReason.OPENED_TOO_LATE);
            }
        };
        if (handshake != null) {
            parts.ledger.accepted(endpoint, handshake);
            tellListener(handshake, handOver);
        }
        handOver.run();
    }

    /** An opening that never ended would keep the pool from starting another for the calls that come later. */
    private void tellListener(Handshake handshake, Runnable goOnWithoutIt) {
        Consumer<Handshake> listener = parts.settings.listener();
        if (listener == null) {
            return;
        }
        long limit = parts.settings.timeouts().handshake();
        Runnable cancel = parts.threads.at(
                parts.threads.now() + limit,
                () -> parts.threads.offload(() -> {
                    goOnWithoutIt.run();
                    LOG.warn(
                            "The handshakeListener has not returned within {}. The connection to {} is used all the same.",
                            Text.duration(limit),
                            endpoint);
                }));
        try {
            listener.accept(handshake);
        } catch (Throwable e) {
            LOG.warn("The handshakeListener failed. The connection is used all the same.", e);
        }
        cancel.run();
    }

    private void warnIfUnprotected(@Nullable Handshake handshake) {
        String warning = Explanations.unprotected(endpoint, preference, handshake);
        if (warning != null && !warned.getAndSet(true)) {
            Warnings.log(LOG, warning);
        }
    }
}
