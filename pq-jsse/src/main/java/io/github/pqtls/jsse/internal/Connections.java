package io.github.pqtls.jsse.internal;

import io.github.pqtls.CertificateAlgorithm;
import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.TlsVersion;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.address.IpLiterals;
import io.github.pqtls.internal.config.HostPreferences;
import io.github.pqtls.internal.evidence.ProcessRecord;
import io.github.pqtls.internal.evidence.ProcessSetup;
import io.github.pqtls.internal.text.Warnings;
import io.github.pqtls.internal.tls.Explanations;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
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
     * Through SNI, a caller can have another name verified than that of the host it connects to. Only what the
     * preferences of both accept is then accepted. An IP address has a say only if a rule matches it.
     */
    CipherPreference preferenceFor(Endpoint verified, @Nullable String peerHost) throws RefusalException {
        CipherPreference own = preferences.forEndpoint(verified);
        Endpoint peer = peerHost == null ? verified : Endpoint.of("https", peerHost, verified.port());
        CipherPreference peers =
                IpLiterals.parse(peer.serverName()) == null ? preferences.forEndpoint(peer) : preferences.ruleFor(peer);
        if (peers == null || peers.equals(own)) {
            return own;
        }
        try {
            return bothAccept(own, peers);
        } catch (IllegalArgumentException e) {
            String reason = "its preference has nothing in common with that of " + peer.host()
                    + ", to which the client connected";
            ProcessRecord.SHARED.refusal(verified, own, reason);
            throw new RefusalException(
                    "Refused " + verified + ": " + reason + ". No request was sent. Give both names one preference.");
        }
    }

    /** Throws an IllegalArgumentException if no connection could be accepted by both. */
    private static CipherPreference bothAccept(CipherPreference one, CipherPreference other) {
        List<NamedGroup> groups = common(one.groups(), other.groups());
        boolean tls12 = one.minimumTlsVersion() == TlsVersion.TLS_1_2
                && other.minimumTlsVersion() == TlsVersion.TLS_1_2
                && !groups.stream().allMatch(NamedGroup::postQuantum);
        return CipherPreference.builder()
                .groups(groups)
                .minimumTlsVersion(tls12 ? TlsVersion.TLS_1_2 : TlsVersion.TLS_1_3)
                .certificates(common(one.certificates(), other.certificates()).toArray(CertificateAlgorithm[]::new))
                .cipherSuites(common(one.cipherSuites(), other.cipherSuites()).toArray(String[]::new))
                .build();
    }

    /** An empty collection sets no limit. */
    private static <T> List<T> common(Collection<T> one, Collection<T> other) {
        if (one.isEmpty() || other.isEmpty()) {
            return List.copyOf(one.isEmpty() ? other : one);
        }
        List<T> common = one.stream().filter(other::contains).toList();
        if (common.isEmpty()) {
            throw new IllegalArgumentException();
        }
        return common;
    }

    synchronized EndpointHistory historyOf(Endpoint endpoint) {
        EndpointHistory history =
                histories.computeIfAbsent(endpoint, unused -> new EndpointHistory(libraries.first(), System::nanoTime));
        if (histories.size() > Endpoint.MOST_REMEMBERED) {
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
