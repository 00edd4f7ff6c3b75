package io.github.pqtls.internal.client;

import io.github.pqtls.Handshake;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.config.Settings;
import io.github.pqtls.internal.connect.Dialer;
import io.github.pqtls.internal.http.Connection;
import io.github.pqtls.internal.net.Addresses;
import io.github.pqtls.internal.net.IoThreads;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.policy.EndpointPolicy;
import io.github.pqtls.internal.policy.Policy;
import io.github.pqtls.internal.pool.CloseReason;
import io.github.pqtls.internal.restore.Restores;
import io.github.pqtls.internal.text.Text;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens one endpoint's connections. Each gets a worker thread for its whole opening, so name look-ups, trust managers,
 * key managers and the listener may block, and no caller is tied to a connection that it may not need by then.
 */
final class Connector {
    private static final Logger LOG = LoggerFactory.getLogger(Connector.class);

    /** What all of a client's connectors share. */
    record Parts(Settings settings, Securers securers, Dialer dialer, Policy policy, IoThreads threads) {}

    private final Endpoint endpoint;
    private final Parts parts;

    private final Addresses addresses;
    private final boolean http2;

    Connector(Endpoint endpoint, Parts parts, boolean http2) {
        this.http2 = http2;
        this.endpoint = endpoint;
        this.parts = parts;
        this.addresses = new Addresses(endpoint, parts.settings.proxies().forEndpoint(endpoint), parts.threads);
    }

    CompletableFuture<Connection> connect() {
        CompletableFuture<Connection> result = new CompletableFuture<>();
        Runnable opening = () -> {
            try {
                Restores.check();
                EndpointPolicy policy = parts.policy.forDialling(endpoint);
                Attempts attempts = new Attempts(parts, policy, addresses, http2, result::completeExceptionally);
                List<Route> routes = addresses.resolve();
                deliver(endpoint.tls() ? attempts.secure(routes) : attempts.plain(routes), policy, result);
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

    private void deliver(Connection connection, EndpointPolicy policy, CompletableFuture<Connection> result) {
        if (result.isDone()) {
            connection.close(CloseReason.OPENED_TOO_LATE);
            return;
        }
        Handshake handshake = connection.handshake();
        AtomicBoolean handedOver = new AtomicBoolean();
        Runnable handOver = () -> {
            if (!handedOver.getAndSet(true) && !result.complete(connection)) {
                connection.close(CloseReason.OPENED_TOO_LATE);
            }
        };
        if (handshake != null) {
            Runnable cancel = parts.settings.listener() == null ? () -> {} : limitListener(handOver);
            policy.accepted(handshake);
            cancel.run();
        }
        handOver.run();
    }

    /** An opening that never ended would keep the pool from starting another for the calls that come later. */
    private Runnable limitListener(Runnable goOnWithoutIt) {
        long limit = parts.settings.timeouts().handshake();
        return parts.threads.at(
                parts.threads.now() + limit,
                () -> parts.threads.offload(() -> {
                    goOnWithoutIt.run();
                    LOG.warn(
                            "The handshakeListener has not returned within {}. The connection to {} is used all the same.",
                            Text.duration(limit),
                            endpoint);
                }));
    }
}
