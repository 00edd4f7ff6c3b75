package io.github.pqtls.internal.client;

import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.concurrent.Scheduler;
import io.github.pqtls.internal.http.Connection;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.http2.NoHttp2Exception;
import io.github.pqtls.internal.pool.PoolSettings;
import io.github.pqtls.internal.text.Warnings;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives one endpoint's pool a stream of HTTP/2 for each connection that it asks for. It opens a real connection only when
 * the others are full, and one at a time. A server that has no HTTP/2, such as an emulator, gets HTTP/1.1.
 */
final class Multiplexer {
    private static final Logger LOG = LoggerFactory.getLogger(Multiplexer.class);

    /** So that one node or one bad moment does not settle the matter. */
    private static final long HTTP_1_FOR = TimeUnit.MINUTES.toNanos(1);

    private final Endpoint endpoint;
    private final Connector.Parts parts;
    private final Connector http2;
    private final Connector http1;

    /** The first stream of each connection, through which more are got even after it has closed. */
    private final List<Connection> trunks = new ArrayList<>();

    private @Nullable CompletableFuture<Connection> opening;
    private long http1Until;
    private boolean spokeHttp2;
    private boolean warned;

    Multiplexer(Endpoint endpoint, Connector.Parts parts) {
        this.endpoint = endpoint;
        this.parts = parts;
        this.http2 = new Connector(endpoint, parts, true);
        this.http1 = new Connector(endpoint, parts, false);
    }

    CompletableFuture<Connection> connect() {
        CompletableFuture<Connection> own = new CompletableFuture<>();
        CompletableFuture<Connection> awaited;
        synchronized (this) {
            for (Connection trunk : trunks) {
                Connection stream = trunk.sibling();
                if (stream != null) {
                    return CompletableFuture.completedFuture(stream);
                }
            }
            if (parts.threads().now() < http1Until) {
                return connectOverHttp1();
            }
            awaited = opening;
            opening = awaited != null ? awaited : own;
        }
        if (awaited != null) {
            return awaited.thenCompose(first -> connect());
        }
        var unused = http2.connect()
                .exceptionallyCompose(failure ->
                        fallsBackAfter(failure) ? connectOverHttp1() : CompletableFuture.failedFuture(failure))
                .whenComplete((first, failure) -> {
                    opened(first);
                    if (failure != null) {
                        own.completeExceptionally(failure);
                    } else {
                        own.complete(first);
                    }
                });
        return own;
    }

    private synchronized void opened(@Nullable Connection first) {
        opening = null;
        trunks.removeIf(trunk -> !Objects.requireNonNull(trunk.shared()).takesRequests());
        Wire.Shared shared = first == null ? null : first.shared();
        if (first != null && shared != null) {
            long life = parts.settings().pool().timeToLive();
            shared.retireAt(
                    life == 0
                            ? Scheduler.NEVER
                            : parts.threads().now() + Math.max(life, PoolSettings.SHORTEST_KEPT_LIFE));
            trunks.add(first);
            spokeHttp2 = true;
            warned = false;
        } else if (first != null && !warned) {
            warned = true;
            Warnings.log(
                    LOG,
                    endpoint
                            + " does not speak HTTP/2, which this client was asked for, so it gets HTTP/1.1. An operation"
                            + " that streams both ways will fail, and one such as SubscribeToShard may.");
        }
    }

    /** A busy connection would otherwise keep the endpoint on HTTP/1.1 for good. */
    private CompletableFuture<Connection> connectOverHttp1() {
        return http1.connect()
                .thenApply(connection -> connection.until(parts.threads().now() + HTTP_1_FOR));
    }

    /** A mere hang-up decides one connection at most, or a restart would cost a server with only HTTP/2 a minute of calls. */
    private synchronized boolean fallsBackAfter(Throwable failure) {
        NoHttp2Exception found = Failures.find(failure, NoHttp2Exception.class);
        if (found != null && found.certain) {
            http1Until = parts.threads().now() + HTTP_1_FOR;
        }
        return found != null && (found.certain || !spokeHttp2);
    }
}
