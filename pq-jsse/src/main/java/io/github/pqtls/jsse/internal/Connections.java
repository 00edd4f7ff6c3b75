package io.github.pqtls.jsse.internal;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.Endpoint;
import io.github.pqtls.internal.IpLiterals;
import io.github.pqtls.internal.Limits;
import io.github.pqtls.internal.Warnings;
import io.github.pqtls.internal.config.HostPreferences;
import io.github.pqtls.internal.evidence.ProcessRecord;
import io.github.pqtls.internal.evidence.ProcessSetup;
import io.github.pqtls.internal.tls.Explanations;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What all connections of one context share. */
public final class Connections {
    private static final Logger LOG = LoggerFactory.getLogger(Connections.class);

    private final HostPreferences preferences;
    private final Libraries libraries;
    private final @Nullable Consumer<Handshake> listener;
    private final Map<Endpoint, EndpointHistory> histories = new LinkedHashMap<>(16, 0.75f, true);

    public Connections(HostPreferences preferences, Libraries libraries, @Nullable Consumer<Handshake> listener) {
        this.preferences = preferences;
        this.libraries = libraries;
        this.listener = listener;
        ProcessSetup.refresh();
    }

    public X509TrustManager trustManager() {
        return libraries.trustManager();
    }

    public TlsEngine engine() {
        return libraries.first();
    }

    Libraries libraries() {
        return libraries;
    }

    /**
     * The preference of the name that is verified. A caller can make that another than the host it connects to, through
     * SNI, but cannot so escape a strict preference for that host.
     */
    CipherPreference preferenceFor(Endpoint verified, @Nullable String peerHost) {
        CipherPreference own = preferences.forEndpoint(verified);
        if (peerHost == null || own.requiresPostQuantum()) {
            return own;
        }
        Endpoint peer = Endpoint.of("https", peerHost, verified.port());
        CipherPreference peers =
                IpLiterals.parse(peer.serverName()) == null ? preferences.forEndpoint(peer) : preferences.ruleFor(peer);
        return peers != null && peers.requiresPostQuantum() ? peers : own;
    }

    synchronized EndpointHistory historyOf(Endpoint endpoint) {
        EndpointHistory history =
                histories.computeIfAbsent(endpoint, unused -> new EndpointHistory(libraries.first(), System::nanoTime));
        if (histories.size() > Limits.ENDPOINTS) {
            histories.remove(histories.keySet().iterator().next());
        }
        return history;
    }

    void accepted(Endpoint endpoint, CipherPreference preference, Handshake handshake) {
        EndpointHistory history = historyOf(endpoint);
        history.served(handshake.engine());
        ProcessRecord.SHARED.handshake(endpoint, handshake);
        LOG.debug("Connected to {}", handshake);
        String warning = Explanations.unprotected(endpoint, preference, handshake);
        if (warning != null && history.shouldWarn()) {
            Warnings.log(LOG, warning);
        }
        if (listener != null) {
            try {
                listener.accept(handshake);
            } catch (Throwable e) {
                LOG.warn("The handshakeListener failed. The connection is used all the same.", e);
            }
        }
    }
}
