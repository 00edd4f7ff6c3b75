package io.github.pqtls.jsse.internal;

import io.github.pqtls.TlsEngine;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * What one endpoint's handshakes have shown. The client owns the socket, so a failed handshake cannot be repeated on the
 * other engine at once, as the SDK's clients do. The next connection tries it.
 */
final class EndpointHistory {
    private static final long MINUTE = TimeUnit.MINUTES.toNanos(1);

    private final TlsEngine first;
    private final LongSupplier clock;
    private TlsEngine current;
    private long keepUntil;
    private boolean warned;

    EndpointHistory(TlsEngine first, LongSupplier clock) {
        this.first = first;
        this.clock = clock;
        this.current = first;
        this.keepUntil = clock.getAsLong();
    }

    synchronized TlsEngine engine() {
        return current;
    }

    /** One classical node of a fleet must not cost the endpoint an engine that works. */
    synchronized void served(TlsEngine engine) {
        if (engine == first || engine == current) {
            current = engine;
            keepUntil = clock.getAsLong() + MINUTE;
        }
    }

    /** A handshake failed in a way that may be the engine's doing. */
    synchronized void failed(TlsEngine engine, TlsEngine second) {
        long now = clock.getAsLong();
        if (engine != current || now - keepUntil < 0) {
            return;
        }
        current = engine == first ? second : first;
        if (current == first) {
            // Both have failed, so the server is at fault. Once it is mended, the faster engine should find that out.
            keepUntil = now + MINUTE;
        }
    }

    /** True only the first time. */
    synchronized boolean shouldWarn() {
        boolean due = !warned;
        warned = true;
        return due;
    }
}
