package io.github.pqtls.internal.connect;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.gate.Gate;
import io.github.pqtls.internal.gate.HandshakeException;
import io.github.pqtls.internal.gate.Reason;
import io.github.pqtls.internal.http.HttpWire;
import io.github.pqtls.internal.http.Wire;
import io.github.pqtls.internal.http2.NoHttp2Exception;
import io.github.pqtls.internal.http2.Trunk;
import io.github.pqtls.internal.net.IoThreads;
import io.github.pqtls.internal.net.Link;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.net.TlsLink;
import io.github.pqtls.internal.text.Text;
import io.github.pqtls.internal.tls.EngineConfig;
import io.github.pqtls.internal.tls.GatedEngine;
import io.github.pqtls.internal.tls.Sessions;
import io.github.pqtls.internal.tls.Target;
import io.github.pqtls.internal.tls.TlsProvider;
import java.io.IOException;

/** Puts HTTP on top of a gated SSLEngine. */
public final class SslEngineSecurer extends Securer {

    private final TlsProvider provider;
    private final Sessions sessions;
    private final IoThreads threads;
    private final boolean http2;
    private final boolean blocking;
    private final Turns turns = new Turns();

    /** Blocking means that the wires' callers will do their own I/O. */
    public SslEngineSecurer(
            Engine engine,
            CipherPreference preference,
            TlsProvider provider,
            EngineConfig config,
            IoThreads threads,
            boolean blocking) {
        super(engine, preference);
        this.provider = provider;
        this.sessions = new Sessions(config.trust());
        this.http2 = config.http2();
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
            turns.giveBack();
            return http2
                    ? Trunk.over(tls, "h2".equals(gated.getApplicationProtocol()), threads, threads::offload)
                    : HttpWire.over(tls, null, threads, blocking);
        } catch (NoHttp2Exception e) {
            top.close();
            throw Failures.withCause(new HandshakeException(new Reason(Reason.Kind.NO_HTTP_2, Text.reason(e))), e);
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
