package io.github.pqtls.internal.engine;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.Endpoint;
import io.github.pqtls.internal.http.Wire;
import io.netty.channel.Channel;
import java.util.concurrent.CompletableFuture;

/** A TLS library, set up for one client. Session tickets live in it, so they never cross to another client. */
public interface Engine extends AutoCloseable {
    TlsEngine id();

    /**
     * Starts a handshake that verifies the certificate and the host name. Called on the channel's event loop, with the
     * gate already in its pipeline. The future completes on that loop, and the caller fails it to give up.
     */
    CompletableFuture<Wire> secure(Channel channel, Endpoint endpoint, CipherPreference preference);

    @Override
    void close();
}
