package io.github.pqtls.internal.policy;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.address.IpLiterals;
import io.github.pqtls.internal.config.HostPattern;
import io.github.pqtls.internal.config.HostPreferences;
import io.github.pqtls.internal.evidence.ProcessRecord;
import io.github.pqtls.internal.evidence.ProcessSetup;
import io.github.pqtls.internal.gate.Reason;
import io.github.pqtls.internal.tls.Certificates;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The policy of one client or context. It gives each endpoint its preference, and remembers what it has seen there. */
public final class Policy {
    private static final long ORIGIN = System.nanoTime();

    public final Counts counts = new Counts();
    final @Nullable Consumer<Handshake> listener;
    private final HostPreferences preferences;
    private final @Nullable EngineSelection engines;
    private final Map<Map.Entry<Endpoint, CipherPreference>, EndpointPolicy> endpoints =
            new LinkedHashMap<>(16, 0.75f, true);

    /** There are no engines for a client that asks only about plain HTTP. Throws if the process's settings cannot hold. */
    public Policy(
            HostPreferences preferences, @Nullable EngineSelection engines, @Nullable Consumer<Handshake> listener) {
        this.preferences = preferences;
        this.engines = engines;
        this.listener = listener;
        ProcessSetup.refresh();
        Escapes.checkWatched();
    }

    public EndpointPolicy at(Endpoint endpoint) {
        return at(endpoint, preferences.forEndpoint(endpoint));
    }

    /** A dial without TLS is no evidence yet. Only a request over it is, unless that asks for the instance's metadata. */
    public EndpointPolicy forDialling(Endpoint endpoint) {
        return endpoint.tls()
                ? at(endpoint)
                : new EndpointPolicy(this, endpoint, preferences.forEndpoint(endpoint), List.of());
    }

    /**
     * Through SNI, a caller can have another name verified than that of the host it connects to. Only what the
     * preferences of both accept is then accepted. An IP address has a say only if a rule matches it.
     */
    public EndpointPolicy at(Endpoint verified, @Nullable String peerHost) throws RefusalException {
        CipherPreference own = preferences.forEndpoint(verified);
        Endpoint peer = peerHost == null ? verified : Endpoint.of("https", peerHost, verified.port());
        CipherPreference peers =
                IpLiterals.parse(peer.serverName()) == null ? preferences.forEndpoint(peer) : preferences.ruleFor(peer);
        CipherPreference both = peers == null || peers.equals(own) ? own : Preferences.bothAccept(own, peers);
        if (both == null) {
            throw at(verified)
                    .refuse(new Reason(
                            Reason.Kind.NAMES_DISAGREE,
                            "its preference has nothing in common with that of " + peer.host()
                                    + ", to which the client connected",
                            "Give both names one preference"));
        }
        return at(verified, both);
    }

    /**
     * As in the JDK, the certificate may name the host that the client connected to in place of the name for SNI. That
     * must not let an address have the preference of a name that its server never proved.
     */
    public String hostToVerify(EndpointPolicy at, @Nullable String peerHost) {
        if (peerHost == null || peerHost.isEmpty()) {
            return at.endpoint().host();
        }
        Endpoint peer = Endpoint.of("https", peerHost, at.endpoint().port());
        boolean hadNoSay = IpLiterals.parse(peer.serverName()) != null && preferences.ruleFor(peer) == null;
        return hadNoSay && !preferences.forEndpoint(peer).equals(at.preference())
                ? at.endpoint().host()
                : peerHost;
    }

    /** For each request, before it gets a connection. One without TLS has no handshake at which to be refused. */
    public void admit(Endpoint endpoint) throws RefusalException {
        if (!endpoint.tls() && preferences.forEndpoint(endpoint).requiresPostQuantum()) {
            throw at(endpoint)
                    .refuse(new Reason(
                            Reason.Kind.NO_TLS,
                            "it has no TLS",
                            "Use an https:// endpoint, or let this host go unprotected with " + leniencyFor(endpoint)));
        }
    }

    /** A request is about to be sent. The handshake is null for plain HTTP. An offence may wait for the disk. */
    public void request(Endpoint endpoint, @Nullable Handshake handshake) {
        if (handshake == null) {
            at(endpoint).warnUnprotected("it has no TLS");
        }
        ProcessRecord.SHARED.request(endpoint, handshake);
        counts.request(handshake);
    }

    String leniencyFor(Endpoint endpoint) {
        return preferences.dialect.leniencyFor(endpoint.serverName());
    }

    /**
     * The alternative names of a server's certificate, without those of the hosts that would refuse this connection.
     * Under HTTP/2 a client may send a request over any connection whose certificate lists the request's host.
     */
    public List<List<?>> namesToShare(EndpointPolicy at, Handshake handshake, List<List<?>> names) {
        Predicate<CipherPreference> accepts = other -> Preferences.accepts(other, handshake, at.preference());
        if (preferences.all().stream().allMatch(accepts)) {
            return names;
        }
        Endpoint own = at.endpoint();
        List<List<?>> shared = new ArrayList<>();
        for (List<?> name : names) {
            if (!Certificates.namesAHost(name)) {
                shared.add(name);
                continue;
            }
            Endpoint other = Endpoint.of("https", (String) name.get(1), own.port());
            if (other.host().contains("*")) {
                // It may stand for any of the strict hosts.
                if (HostPattern.of(other.host()).matches(own.serverName())) {
                    shared.add(List.of(name.get(0), own.serverName()));
                }
            } else if (accepts.test(preferences.forEndpoint(other))) {
                shared.add(name);
            }
        }
        return shared;
    }

    static long now() {
        return System.nanoTime() - ORIGIN;
    }

    private synchronized EndpointPolicy at(Endpoint endpoint, CipherPreference preference) {
        EndpointPolicy found = endpoints.computeIfAbsent(Map.entry(endpoint, preference), unused -> {
            ProcessRecord.SHARED.preference(endpoint, preference);
            return new EndpointPolicy(
                    this,
                    endpoint,
                    preference,
                    engines == null || !endpoint.tls() ? List.of() : engines.candidates(endpoint, preference));
        });
        if (endpoints.size() > Endpoint.MOST_REMEMBERED) {
            endpoints.remove(endpoints.keySet().iterator().next());
        }
        return found;
    }
}
