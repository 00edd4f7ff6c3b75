package io.github.pqtls.internal.policy;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.Engines;
import io.github.pqtls.internal.evidence.ProcessRecord;
import io.github.pqtls.internal.gate.HandshakeException;
import io.github.pqtls.internal.gate.Reason;
import io.github.pqtls.internal.text.Warnings;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import javax.net.ssl.SSLHandshakeException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client's policy at one endpoint. It is told how each handshake ended, and says which engine is next. */
public final class EndpointPolicy {
    private static final Logger LOG = LoggerFactory.getLogger(EndpointPolicy.class);

    private final Policy owner;
    private final Endpoint endpoint;
    private final CipherPreference preference;
    private final EngineChoice engines;
    private final Map<Engine, Fleet> fleets = new ConcurrentHashMap<>();
    private final AtomicBoolean warned = new AtomicBoolean();

    EndpointPolicy(Policy owner, Endpoint endpoint, CipherPreference preference, List<Engine> candidates) {
        this.owner = owner;
        this.endpoint = endpoint;
        this.preference = preference;
        this.engines = new EngineChoice(endpoint, candidates, Policy::now);
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    public CipherPreference preference() {
        return preference;
    }

    /** The engines for the next connection, in the order in which to try them. Some may not load. */
    public List<Engine> engines() {
        return engines.order();
    }

    /** For a client that cannot dial again: the one engine of the connection that it is starting, if possible a fit one. */
    public Engine takeEngine(Predicate<Engine> fit) {
        Engine next = engines.take();
        return fit.test(next)
                ? next
                : engines().stream()
                        .filter(fit)
                        .filter(Engine::loads)
                        .findFirst()
                        .orElse(next);
    }

    /** Whether another dial to this address would only add to the server's load. */
    public boolean hopeless(Engine engine, InetSocketAddress address) {
        return fleet(engine).hopeless(address);
    }

    /** The engine connects, but cannot read what the server answers. Returns whether another will be tried before it. */
    public boolean passOver(Engine engine) {
        return engines.passOver(engine);
    }

    /** For each handshake that the gate accepted, before its connection carries a request. It runs the user's listener. */
    public void accepted(Handshake handshake) {
        Engine engine = Engines.of(handshake.engine());
        engines.served(engine);
        fleet(engine).served();
        ProcessRecord.SHARED.handshake(endpoint, handshake);
        owner.counts.handshake(handshake);
        LOG.debug("Connected to {}", handshake);
        if (!handshake.postQuantum()) {
            warnUnprotected("it chose " + handshake.group() + " on " + handshake.tlsVersion());
        }
        try {
            if (owner.listener != null) {
                owner.listener.accept(handshake);
            }
        } catch (Throwable e) {
            LOG.warn("The handshakeListener failed. The connection is used all the same.", e);
        }
    }

    public void timedOut(Engine engine) {
        engines.timedOut(engine);
    }

    /** For a client that can dial again. Returns whether another engine is worth trying at this address. */
    public boolean failed(Engine engine, InetSocketAddress address, Reason reason) {
        if (reason.refusal()) {
            record(reason);
            fleet(engine).refused(address);
        }
        if (mayBeTheEngine(reason)) {
            engines.failed(engine);
        }
        return mayBeTheEngine(reason);
    }

    /** For a client that cannot dial again. Returns the failure as its user should see it. */
    public SSLHandshakeException failedForGood(Engine engine, HandshakeException failure) {
        Reason reason = failure.reason();
        Engine next = engine;
        // Only a server that answered can have objected to this engine.
        if (mayBeTheEngine(reason) && reason.kind() != Reason.Kind.UNANSWERED) {
            engines.moveOn(engine);
            next = engines().get(0);
        }
        if (reason.refusal()) {
            record(reason);
        }
        String advice = (next.equals(engine) ? "" : "The next connection will try " + next + ". ")
                + Explanations.keyAdvice(
                        this, List.of(reason), engines().stream().filter(Engine::loads));
        return reason.refusal()
                ? Explanations.refusal(this, "", reason, Explanations.engineAdvice(this, reason, engine) + advice)
                : Explanations.failure(endpoint, failure, advice);
    }

    /** For a refusal that needs no handshake. */
    public RefusalException refuse(Reason reason) {
        record(reason);
        return Explanations.refusal(this, "", reason, "");
    }

    String leniency() {
        return owner.leniencyFor(endpoint);
    }

    void warnUnprotected(String why) {
        if (preference.groups().stream().anyMatch(NamedGroup::postQuantum) && !warned.getAndSet(true)) {
            Warnings.log(
                    LOG,
                    "Traffic to " + endpoint + " is not post-quantum: " + why
                            + ". This is logged once for each endpoint; the evidence counts all.");
        }
    }

    private void record(Reason refusal) {
        owner.counts.refusal();
        if (ProcessRecord.SHARED.refusal(endpoint, refusal.what())) {
            Warnings.log(LOG, Explanations.firstRefusal(this, refusal));
        }
    }

    /** No manager is asked for a second opinion, and no engine has a newer TLS version than another. */
    private static boolean mayBeTheEngine(Reason reason) {
        return switch (reason.kind()) {
            case MANAGER_FAILED, CLIENT_CERTIFICATE, NO_SESSION, NO_HTTP_2, OLD_VERSION, GARBLED -> false;
            default -> !reason.badCertificate();
        };
    }

    private Fleet fleet(Engine engine) {
        return fleets.computeIfAbsent(engine, unused -> new Fleet(Policy::now));
    }
}
