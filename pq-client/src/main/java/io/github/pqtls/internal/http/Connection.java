package io.github.pqtls.internal.http;

import io.github.pqtls.Handshake;
import io.github.pqtls.internal.Alarm;
import io.github.pqtls.internal.Scheduler;
import io.github.pqtls.internal.pool.Poolable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A wire that may carry requests, with what it negotiated and the timer for its current request. */
public final class Connection implements Poolable {
    private final Wire wire;
    private final @Nullable Handshake handshake;
    private final CompletableFuture<Void> closed;
    final Alarm alarm;
    volatile @Nullable Exchange current;

    /** The handshake is null for plain HTTP. The future completes when the socket closes. */
    public Connection(Wire wire, @Nullable Handshake handshake, CompletableFuture<Void> closed, Scheduler scheduler) {
        this.wire = wire;
        this.handshake = handshake;
        this.closed = closed;
        this.alarm = new Alarm(scheduler, this::checkTimeouts);
    }

    public @Nullable Handshake handshake() {
        return handshake;
    }

    Wire wire() {
        return wire;
    }

    @Override
    public boolean isOpen() {
        return wire.isOpen();
    }

    @Override
    public boolean resumed() {
        return handshake != null && handshake.resumed();
    }

    @Override
    public void onClose(Runnable action) {
        var unused = closed.thenRun(action);
    }

    @Override
    public void close() {
        alarm.stop();
        wire.close();
    }

    private void checkTimeouts() {
        Exchange exchange = current;
        if (exchange != null) {
            exchange.checkTimeouts();
        }
    }
}
