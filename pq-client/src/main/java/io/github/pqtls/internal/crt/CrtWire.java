package io.github.pqtls.internal.crt;

import io.github.pqtls.internal.http.RequestHead;
import io.github.pqtls.internal.http.Wire;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.crt.http.HttpClientConnection;
import software.amazon.awssdk.crt.http.HttpClientConnectionManager;

/**
 * A connection of the CRT's. Using a native object after it is freed would crash the JVM, so every call into the
 * connection or its streams is made under the bridge's lock.
 */
final class CrtWire implements Wire {
    private final HttpClientConnectionManager manager;
    final HttpClientConnection connection;
    final Bridge bridge;

    /** The request that the CRT has not finished with. Guarded by the lock. */
    @Nullable
    CrtStream active;

    /** Whether the last response, if any, left the connection open. */
    volatile boolean keptAlive = true;

    private volatile boolean closed;

    CrtWire(HttpClientConnectionManager manager, HttpClientConnection connection, Bridge bridge) {
        this.manager = manager;
        this.connection = connection;
        this.bridge = bridge;
    }

    @Override
    public Stream open(RequestHead head, Listener listener, boolean busy) {
        return new CrtStream(this, head, listener);
    }

    @Override
    public boolean isOpen() {
        synchronized (bridge.lock) {
            return !closed && bridge.isOpen() && connection.isOpen();
        }
    }

    @Override
    public void onClose(Runnable action) {
        bridge.onClose(action);
    }

    /** The CRT reports none, but hangs up on them. */
    @Override
    public void onStrayBytes(Runnable action) {
        bridge.onCrtLeft(() -> {
            if (keptAlive && !closed) {
                action.run();
            }
        });
    }

    @Override
    public void close() {
        boolean midRequest;
        synchronized (bridge.lock) {
            if (closed) {
                return;
            }
            closed = true;
            midRequest = active != null;
            if (active != null) {
                active.cancel();
            }
            connection.shutdown();
            connection.close();
            manager.close();
        }
        // An idle connection says goodbye and closes its socket, and the bridge follows.
        if (midRequest) {
            bridge.close();
        }
    }
}
