package io.github.pqtls.internal.http2;

import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.concurrent.Shared;
import io.github.pqtls.internal.http.RequestHead;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.pool.CloseReason;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The right to one stream at a time on a {@link Trunk}. A pool lends it as it would a connection of HTTP/1.1. */
final class Lane implements Wire {
    private final Trunk trunk;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private volatile @Nullable Request current;

    Lane(Trunk trunk) {
        this.trunk = trunk;
    }

    @Override
    public Stream open(RequestHead head, Listener listener, boolean busy) {
        Request request = new Request(trunk, head, listener, busy);
        current = request;
        return request;
    }

    @Override
    public Shared shared() {
        return trunk;
    }

    @Override
    public boolean isOpen() {
        return !ended.isDone() && trunk.takesRequests();
    }

    @Override
    public void onClose(Runnable action) {
        var unused = ended.thenRun(() -> Failures.runLogged(action));
    }

    @Override
    public void close() {
        close(CloseReason.CLIENT_CLOSED);
    }

    @Override
    public void close(CloseReason reason) {
        Request request = current;
        current = null;
        if (request != null) {
            request.cancel();
        }
        trunk.leave(this, reason);
        end();
    }

    /** A request that it carries goes on. */
    void end() {
        ended.complete(null);
    }
}
