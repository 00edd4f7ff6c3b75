package io.github.pqtls.jsse.internal;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.TlsVersion;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.Engines;
import io.github.pqtls.internal.engine.Trait;
import io.github.pqtls.internal.gate.Gate;
import io.github.pqtls.internal.gate.Reason;
import io.github.pqtls.internal.gate.Verdict;
import io.github.pqtls.internal.policy.EndpointPolicy;
import io.github.pqtls.internal.restore.YoungThreads;
import io.github.pqtls.internal.tls.ClientHellos;
import io.github.pqtls.internal.tls.GatedEngine;
import io.github.pqtls.internal.tls.Reasons;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** One handshake: it sets up the library's engine behind the gate, and reports the outcome to the policy. */
final class Negotiation {
    private static final YoungThreads YOUNG = new YoungThreads();

    interface Step<T> {
        T run() throws SSLException;
    }

    private final EndpointPolicy policy;
    private final Endpoint endpoint;
    private final Engine library;
    private final List<String> suites;
    private final Gate gate;
    private final GatedEngine engine;
    private final long startedAt = System.nanoTime();

    /** Throws before a byte is sent if there is no name to verify, or the caller has left nothing that is accepted. */
    Negotiation(Connections connections, CallerOptions options, @Nullable String peerHost, int peerPort)
            throws SSLException {
        Endpoint https = endpoint(options.nameToVerify(peerHost), peerPort);
        this.endpoint = options.speaksHttp() ? https : https.ofAnyProtocol();
        this.policy = connections.policy().at(endpoint, peerHost);
        this.library = policy.takeEngine();
        CipherPreference preference = policy.preference();
        this.suites = options.usableSuites(preference);
        this.gate = new Gate(preference);

        List<String> protocols = options.protocolsUnder(preference);
        if (protocols.isEmpty()) {

            throw policy.refuse(new Reason(
                    Reason.Kind.NOTHING_ENABLED,
                    "the client enabled only " + options.protocols + " with " + options.suites,
                    "Let the client enable TLSv1.3 and "
                            + ClientHellos.suites(preference).get(0)));
        }
        this.engine = connections
                .libraries()
                .newEngine(new Libraries.Setup(library, preference, options.applicationProtocols), endpoint, gate);
        if (suites.size() < ClientHellos.SUITES.size()) {
            engine.setEnabledCipherSuites(suites.toArray(String[]::new));
        }
        if (suites.size() < ClientHellos.SUITES.size()
                || protocols.size() < ClientHellos.protocols(preference).length) {
            engine.setEnabledProtocols(protocols.toArray(String[]::new));
        }
    }

    GatedEngine engine() {
        return engine;
    }

    Endpoint endpoint() {
        return endpoint;
    }

    boolean canHalfClose() {
        return library.has(Trait.HALF_CLOSE);
    }

    void begin() throws SSLException {
        onYoungThread(() -> {
            engine.beginHandshake();
            return true;
        });
    }

    SSLEngineResult wrap(ByteBuffer target) throws SSLException {
        return engine.wrap(ByteBuffer.allocate(0), target);
    }

    SSLEngineResult unwrap(ByteBuffer source, ByteBuffer[] targets, int offset, int length) throws SSLException {
        Verdict.Accepted before = gate.accepted();
        Step<SSLEngineResult> step = () -> engine.unwrap(source, targets, offset, length);
        // A HelloRetryRequest draws another key share, and TLS 1.2 draws its only one late.
        boolean mayDrawKey = source.hasRemaining() && (before == null || before.version() != TlsVersion.TLS_1_3);
        SSLEngineResult result = mayDrawKey ? onYoungThread(step) : step.run();
        Verdict.Accepted accepted = gate.accepted();
        if (accepted != null && !suites.contains(accepted.cipherSuite())) {
            throw new SSLHandshakeException(
                    "the server chose " + accepted.cipherSuite() + ", which the client has not enabled. The " + library
                            + " engine always offers all three TLS 1.3 suites, so enable it or name one of "
                            + Engines.with(Trait.LIMITS_SUITES, policy.preference()));
        }
        return result;
    }

    /** For when the engine has ended the handshake. */
    Handshake report(@Nullable InetSocketAddress address) throws SSLException {
        return gate.report(
                endpoint,
                address != null ? address : InetSocketAddress.createUnresolved(endpoint.host(), endpoint.port()),
                library.name(),
                Duration.ofNanos(System.nanoTime() - startedAt));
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

    /** The caller's thread may be older than a snapshot, and its random generator the same in every clone. */
    private <T> T onYoungThread(Step<T> step) throws SSLException {
        if (!library.has(Trait.SEEDS_PER_THREAD)) {
            return step.run();
        }
        CompletableFuture<T> result = new CompletableFuture<>();
        YOUNG.execute(() -> {
            try {
                result.complete(step.run());
            } catch (Throwable failure) {
                result.completeExceptionally(failure);
            }
        });
        try {
            return result.join();
        } catch (CompletionException e) {
            IOException failure = Failures.asIo(Failures.unwrap(e));
            throw failure instanceof SSLException ssl ? ssl : new SSLException(failure);
        }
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
