package io.github.pqtls.internal.connect;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.gate.Gate;
import io.github.pqtls.internal.http.HttpWire;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.net.IoThreads;
import io.github.pqtls.internal.net.Link;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.net.TlsLink;
import io.github.pqtls.internal.tls.GatedEngine;
import io.github.pqtls.internal.tls.TlsProvider;
import java.io.IOException;

/**
 * Puts HTTP on top of a gated SSLEngine.
 *
 * @param blocking whether the wire's callers will do its I/O themselves
 */
public record SslEngineSecurer(
        TlsEngine engine, CipherPreference preference, TlsProvider provider, IoThreads threads, boolean blocking)
        implements Securer {
    @Override
    public Wire secure(Link link, Route route, Gate gate, long timeout) throws IOException {
        Link top = link;
        try {
            GatedEngine gated = new GatedEngine(
                    provider, route.endpoint().serverName(), route.endpoint().port(), gate);
            TlsLink tls = new TlsLink(link, gated, gated::free);
            top = tls;
            tls.handshake();
            return HttpWire.over(tls, null, threads, blocking);
        } catch (Throwable e) {
            top.close();
            throw e;
        }
    }

    @Override
    public void close() {
        provider.close();
    }
}
