package io.github.pqtls.internal.http;

import io.github.pqtls.Handshake;
import io.github.pqtls.internal.concurrent.Alarm;
import io.github.pqtls.internal.concurrent.Scheduler;
import io.github.pqtls.internal.net.IoThreads;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.pool.CloseReason;
import io.github.pqtls.internal.pool.Poolable;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A wire that may carry requests, with what it negotiated and the timer for its current request. */
public final class Connection implements Poolable {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

    private final Route route;
    private final IoThreads threads;
    private final Wire wire;
    private final @Nullable Handshake handshake;
    final BooleanSupplier passOverEngine;
    final Alarm alarm;
    volatile @Nullable Exchange current;
    volatile boolean everAnswered;
    private volatile long retiresAt = Scheduler.NEVER;

    /**
     * The handshake is null for plain HTTP.
     *
     * @param passOverEngine has later connections made by another engine, or returns false if there is none
     */
    public Connection(
            Route route, Wire wire, @Nullable Handshake handshake, BooleanSupplier passOverEngine, IoThreads threads) {
        this.route = route;
        this.threads = threads;
        this.passOverEngine = passOverEngine;
        wire.onStrayBytes(() -> {
            var unused = passOverEngine.getAsBoolean();
        });
        this.wire = wire;
        this.handshake = handshake;
        // An HTTP/2 server has sent its settings.
        this.everAnswered = wire.shared() != null;
        this.alarm = new Alarm(threads, this::checkTimeouts);
    }

    public @Nullable Handshake handshake() {
        return handshake;
    }

    public Wire.@Nullable Shared shared() {
        return wire.shared();
    }

    /** Another wire on the same connection, or null if there can be none now. */
    public @Nullable Connection sibling() {
        Wire.Shared shared = wire.shared();
        Wire next = shared == null ? null : shared.newWire();
        return next == null ? null : new Connection(route, next, handshake, passOverEngine, threads);
    }

    /** It takes no request after that time. */
    public Connection until(long time) {
        retiresAt = time;
        return this;
    }

    Wire wire() {
        return wire;
    }

    @Override
    public boolean isOpen() {
        return wire.isOpen() && threads.now() < retiresAt;
    }

    @Override
    public boolean checkOpen() {
        return wire.checkOpen() && threads.now() < retiresAt;
    }

    @Override
    public boolean resumed() {
        return handshake != null && handshake.resumed();
    }

    @Override
    public void onClose(Runnable action) {
        wire.onClose(action);
    }

    @Override
    public void close(CloseReason reason) {
        alarm.stop();
        wire.close(reason);
        if (LOG.isDebugEnabled()) {
            // An appender may block, and this can be the timer's thread or an event loop's.
            threads.offload(() -> LOG.debug(
                    "Closed a {} to {}: {}.",
                    wire.shared() == null ? "connection" : "stream",
                    route,
                    reason.explanation()));
        }
    }

    private void checkTimeouts() {
        Exchange exchange = current;
        if (exchange != null) {
            exchange.checkTimeouts();
        }
    }
}
