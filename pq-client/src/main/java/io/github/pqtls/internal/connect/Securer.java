package io.github.pqtls.internal.connect;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.gate.Gate;
import io.github.pqtls.internal.gate.Reason;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.net.Link;
import io.github.pqtls.internal.net.Route;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A way to turn a connected link into a wire that may carry requests, set up for one client and one preference. There
 * are two: a gated SSLEngine with HTTP above it, and the CRT, which brings its own TLS and HTTP.
 */
public abstract class Securer implements AutoCloseable {
    public final Engine engine;
    final CipherPreference preference;

    protected Securer(Engine engine, CipherPreference preference) {
        this.engine = engine;
        this.preference = preference;
    }

    /**
     * Blocks for a handshake that passes through the gate, and verifies the certificate and the host name. It takes
     * the link over, and closes it if it fails. The deadline closes the socket when the time is up.
     */
    protected abstract Wire secure(Link link, Route route, Gate gate, Deadline deadline) throws IOException;

    /** What it means that a handshake stalled after the gate accepted it, if this engine has a known reason. */
    protected @Nullable Reason reasonForStall() {
        return null;
    }

    /** Completes once it is closed and its native threads have ended, with the descriptors that they hold. */
    public CompletableFuture<?> stopped() {
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public abstract void close();
}
