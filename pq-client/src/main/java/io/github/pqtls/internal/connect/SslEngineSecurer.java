package io.github.pqtls.internal.connect;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.gate.Gate;
import io.github.pqtls.internal.http.HttpWire;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.net.IoThreads;
import io.github.pqtls.internal.net.Link;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.net.TlsLink;
import io.github.pqtls.internal.tls.GatedEngine;
import io.github.pqtls.internal.tls.Sessions;
import io.github.pqtls.internal.tls.Target;
import io.github.pqtls.internal.tls.TlsProvider;
import io.github.pqtls.internal.tls.Trust;
import java.io.IOException;

/** Puts HTTP on top of a gated SSLEngine. */
public final class SslEngineSecurer extends Securer {

    private final TlsProvider provider;
    private final Sessions sessions;
    private final IoThreads threads;
    private final boolean blocking;
    private final Turns turns = new Turns();

    /** Blocking means that the wires' callers will do their own I/O. */
    public SslEngineSecurer(
            Engine engine,
            CipherPreference preference,
            TlsProvider provider,
            Trust trust,
            IoThreads threads,
            boolean blocking) {
        super(engine, preference);
        this.provider = provider;
        this.sessions = new Sessions(trust);
        this.threads = threads;
        this.blocking = blocking;
    }

    @Override
    public Wire secure(Link link, Route route, Gate gate, Deadline deadline) throws IOException {
        Link top = link;
        try {
            turns.take(deadline);
            Target target = Target.of(route.endpoint());
            GatedEngine gated = new GatedEngine(provider, sessions.lineTo(target), target, gate);
            TlsLink tls = new TlsLink(link, gated, gated.releaser());
            top = tls;
            while (!tls.advanceHandshake()) {
                turns.giveBack();
                tls.awaitHandshakeBytes();
                turns.take(deadline);
            }
            return HttpWire.over(tls, null, threads, blocking);
        } catch (Throwable e) {
            top.close();
            throw e;
        } finally {
            turns.giveBack();
        }
    }

    @Override
    public void close() {
        provider.close();
    }
}
