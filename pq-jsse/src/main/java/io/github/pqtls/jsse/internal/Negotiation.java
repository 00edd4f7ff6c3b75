package io.github.pqtls.jsse.internal;

import io.github.pqtls.Handshake;
import io.github.pqtls.TlsVersion;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.Trait;
import io.github.pqtls.internal.gate.Gate;
import io.github.pqtls.internal.gate.HandshakeException;
import io.github.pqtls.internal.gate.Reason;
import io.github.pqtls.internal.gate.Records;
import io.github.pqtls.internal.gate.Verdict;
import io.github.pqtls.internal.policy.EndpointPolicy;
import io.github.pqtls.internal.policy.Policy;
import io.github.pqtls.internal.tls.Certificates;
import io.github.pqtls.internal.tls.GatedEngine;
import io.github.pqtls.internal.tls.Handle;
import io.github.pqtls.internal.tls.Reasons;
import io.github.pqtls.internal.tls.Session;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** One handshake: it sets up the library's engine behind the gate, and reports the outcome to the policy. */
final class Negotiation {
    final GatedEngine engine;
    final Flights flights;
    final Endpoint endpoint;

    private final Policy owner;
    private final EndpointPolicy policy;
    private final Offer offer;
    private final Engine library;
    private final Gate gate;
    private final boolean sessionCreation;
    private final YoungSteps young = new YoungSteps();
    private final long startedAt = System.nanoTime();
    private boolean keysChanged;

    /** Throws before a byte is sent if there is no name to verify, or the caller has left nothing that is accepted. */
    Negotiation(Connections connections, PqEngine caller, @Nullable SSLSocket socket) throws SSLException {
        CallerOptions options = caller.options;
        String peerHost = caller.getPeerHost();
        Endpoint https = endpoint(options.serverName(peerHost), caller.getPeerPort());
        this.endpoint = options.speaksHttp() ? https : https.ofAnyProtocol();
        this.owner = connections.policy();
        this.policy = owner.at(endpoint, peerHost);
        this.offer = new Offer(options, policy.preference());
        this.library = policy.takeEngine(offer::fits);
        Reason obstacle = offer.obstacle(library);
        if (obstacle != null) {
            throw policy.refuse(obstacle);
        }
        this.gate = new Gate(policy.preference());
        this.sessionCreation = caller.getEnableSessionCreation();
        this.engine = connections
                .libraries()
                .newEngine(
                        new Libraries.Setup(
                                library, policy.preference(), offer.groupsOn(library), options.applicationProtocols),
                        options.target(owner.hostToVerify(policy, peerHost), caller.getPeerPort()),
                        gate);
        this.flights = new Flights(engine);
        engine.heldAs(new Handle(caller, socket, young));
    }

    boolean canHalfClose() {
        return library.has(Trait.HALF_CLOSE);
    }

    void begin() throws SSLException {
        if (!sessionCreation && !engine.mayResume()) {
            throw noSession();
        }
        offer.narrow(engine);
        run(true, flights::begin);
    }

    /** Whether a manager may be asked about this record. The JDK leaves only those to a task. */
    boolean mayAskAManager(ByteBuffer record) {
        int kind = record.get(record.position());
        return gate.tls12Suite() != null
                ? kind == Records.HANDSHAKE && !keysChanged
                : kind == Records.HANDSHAKE || kind == Records.ENCRYPTED;
    }

    void take(ByteBuffer record) throws SSLException {
        Verdict.Accepted before = gate.accepted();
        keysChanged |= record.get(record.position()) == Records.CHANGE_CIPHER_SPEC;
        // A HelloRetryRequest draws another key share, and TLS 1.2 draws its only one late.
        run(before == null || before.version() != TlsVersion.TLS_1_3, () -> flights.advance(record));
        Verdict.Accepted accepted = gate.accepted();
        if (accepted != null) {
            offer.check(accepted, library);
            if (!sessionCreation && !accepted.resumed()) {
                throw noSession();
            }
        }
    }

    /** For when the library has ended the handshake. */
    Handshake report(@Nullable InetSocketAddress address) throws SSLException {
        Handshake handshake = gate.report(
                endpoint,
                address != null ? address : InetSocketAddress.createUnresolved(endpoint.host(), endpoint.port()),
                library.name(),
                Duration.ofNanos(System.nanoTime() - startedAt));
        if ("h2".equals(engine.getApplicationProtocol())) {
            Session session = engine.getSession();
            List<List<?>> names = Certificates.alternativeNames(session.getPeerCertificates()[0]);
            List<List<?>> shared = owner.namesToShare(policy, handshake, names);
            if (!shared.equals(names)) {
                session.showOnly(shared);
            }
        }
        return handshake;
    }

    void announce(Handshake handshake) {
        policy.accepted(handshake);
    }

    /** Counts the failure, and returns it as the user should see it. */
    SSLHandshakeException failed(Throwable failure) {
        return policy.failedForGood(library, Reasons.of(failure, gate, endpoint));
    }

    String timedOut() {
        return "The TLS handshake with " + endpoint + " did not end within the socket's timeout: "
                + Reasons.ofStall(gate, endpoint) + ".";
    }

    private void run(boolean mayDrawKey, YoungSteps.Step step) throws SSLException {
        if (mayDrawKey && library.has(Trait.SEEDS_PER_THREAD)) {
            young.run(step);
        } else {
            step.run();
        }
    }

    private static HandshakeException noSession() {
        return new HandshakeException(new Reason(
                Reason.Kind.NO_SESSION, "there is no session to resume, and the client has disabled new ones"));
    }

    private static Endpoint endpoint(@Nullable String name, int port) throws SSLHandshakeException {
        if (name == null || name.isBlank()) {
            throw new SSLHandshakeException(
                    "There is no host name to verify the server's certificate against, so no handshake "
                            + "was started. Have the client call createSSLEngine(host, port), as Netty's newHandler(allocator, host, port) "
                            + "does, or set the name with SSLParameters.setServerNames.");
        }
        Endpoint endpoint = Endpoint.of("https", name, port);
        try {
            var unused = endpoint.uri();
        } catch (IllegalArgumentException e) {
            throw Failures.withCause(new SSLHandshakeException(e.getMessage()), e);
        }
        return endpoint;
    }
}
