package io.github.pqtls.internal.policy;

import io.github.pqtls.CertificateAlgorithm;
import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.address.Metadata;
import io.github.pqtls.internal.config.ProcessOptions;
import io.github.pqtls.internal.evidence.ProcessRecord;
import io.github.pqtls.internal.evidence.Sighting;
import io.github.pqtls.internal.evidence.Sighting.Cause;
import io.github.pqtls.internal.evidence.Sighting.Kind;
import io.github.pqtls.internal.gate.Reason;
import io.github.pqtls.internal.gate.ServerAnswer;
import io.github.pqtls.internal.gate.Verdict;
import io.github.pqtls.internal.text.Warnings;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The policy for the connections of other libraries, which the agent watches. Only a setting makes it warn or refuse. */
public final class AgentPolicy {
    /** What a ClientHello offered. */
    public record Offer(boolean postQuantum, boolean tls13) {}

    public enum Upgrade {
        /** It was not asked for, or the JDK has the hybrid itself. */
        OFF,
        ON,
        GAVE_WAY
    }

    /** A host's preference, and why it does not accept a handshake. */
    private record Objection(Endpoint host, CipherPreference preference, String what) {}

    private interface Test {
        @Nullable
        String objection(CipherPreference preference);
    }

    private final ProcessRecord record;
    private final Supplier<ProcessOptions> options;
    private final Set<String> warned = ConcurrentHashMap.newKeySet();
    private final Set<Endpoint> takeLargeHellos = ConcurrentHashMap.newKeySet();
    private volatile Upgrade upgrade = Upgrade.OFF;

    public AgentPolicy(ProcessRecord record, Supplier<ProcessOptions> options) {
        this.record = record;
        this.options = options;
    }

    public boolean refuses() {
        return options.get().guard() == ProcessOptions.Guard.REFUSE;
    }

    public boolean upgrades() {
        return upgrade == Upgrade.ON;
    }

    public void upgradeIs(Upgrade state) {
        upgrade = state;
    }

    /** The post-quantum groups that an upgraded client offers this peer, best first. With none it stays on the JDK's TLS. */
    public List<NamedGroup> hybridsFor(Peer peer) {
        return peer.names().stream()
                .flatMap(name -> Stream.ofNullable(preferenceOf(peer, name)))
                .flatMap(preference -> preference.groups().stream())
                .filter(NamedGroup::postQuantum)
                .distinct()
                .toList();
    }

    /** What to add to the news that an upgraded ClientHello got no answer. Nothing if an earlier one to that peer did. */
    public String largeHelloAdvice(Peer peer) {
        return takeLargeHellos.contains(peer.name())
                ? ""
                : ". Under the pq-tls agent's upgrade the ClientHello is post-quantum, and some firewalls drop one that is so"
                        + " large. If `pqtls probe` shows that this is the cause, add "
                        + peer.name().serverName()
                        + "=classical to pqtls.hostPreferences.";
    }

    /** A client that has a timeout of its own never shows what its TLS has to say. */
    public void unanswered(Peer peer, Offer offer) {
        String advice = upgrades() && offer.postQuantum ? largeHelloAdvice(peer) : "";
        if (!advice.isEmpty()) {
            logOnce("unanswered " + describe(peer), "The server sent nothing on " + describe(peer) + advice);
        }
    }

    /** Data is about to travel without TLS. That is never stopped. */
    public void plain(Peer peer, boolean http) {
        InetAddress address = peer.address().getAddress();
        boolean metadata = http && address != null && Metadata.isAt(address.getAddress());
        record.sighting(sighting(
                metadata ? Kind.METADATA : Kind.PLAINTEXT, peer, null, metadata ? Cause.NONE : Cause.NO_TLS, ""));
        if (!metadata && required(peer)) {
            warn(peer, "it has no TLS", Cause.NO_TLS);
        }
    }

    /** Data is about to travel in a way that the agent cannot read. */
    public void unreadable(Peer peer, Cause cause) throws RefusalException {
        String what =
                cause == Cause.CRT ? "the AWS CRT does not show its key exchange" : "its key exchange cannot be read";
        Objection objection = objection(peer, preference -> preference.requiresPostQuantum() ? what : null);
        if (objection != null) {
            object(peer, objection, null, cause);
        }
        record.sighting(sighting(Kind.UNCOVERED, peer, null, cause, ""));
    }

    /** Native code has a connection open. It is too late to stop it. */
    public void found(Peer peer) {
        record.sighting(sighting(Kind.UNCOVERED, peer, null, Cause.NATIVE, ""));
        if (required(peer)) {
            warn(peer, "its key exchange cannot be read", Cause.NATIVE);
        }
    }

    /** The client has not seen the server's choice yet. Returns what to record if the connection goes on to carry data. */
    public Sighting chosen(Peer peer, Offer offer, ServerAnswer.Choice choice, Duration wait) throws RefusalException {
        if (upgrades() && offer.postQuantum && takeLargeHellos.size() < ProcessRecord.MOST_ENTRIES) {
            takeLargeHellos.add(peer.name());
        }
        Cause cause;
        if (choice.postQuantum()) {
            cause = Cause.NONE;
        } else if (offer.postQuantum) {
            cause = Cause.SERVER;
        } else if (upgrade != Upgrade.OFF) {
            cause = whyNotUpgraded(peer, offer);
        } else {
            cause = offer.tls13 && choice.version() != ServerAnswer.TLS_1_3 ? Cause.CLIENT_AND_SERVER : Cause.CLIENT;
        }
        Objection objection = objection(peer, preference -> objection(choice, preference));
        if (objection != null) {
            object(peer, objection, choice, cause);
        }
        Sighting sighting = choice.groupIsKnown()
                ? sighting(choice.postQuantum() ? Kind.POST_QUANTUM : Kind.CLASSICAL, peer, choice, cause, "")
                : sighting(Kind.UNCOVERED, peer, choice, Cause.UNREADABLE, "");
        record.handshake(sighting, peer.address(), choice.resumed(), wait);
        return sighting;
    }

    public void carriesData(Sighting sighting) {
        record.sighting(sighting);
    }

    /** Connections may have gone unseen. The reason is a sentence. */
    public void doubt(String reason) {
        if (record.doubt(reason)) {
            Warnings.log(AgentPolicy.class, reason + " The report on this process cannot tell.");
        }
    }

    private Cause whyNotUpgraded(Peer peer, Offer offer) {
        if (!offer.tls13) {
            return Cause.OLD_CLIENT;
        }
        if (upgrade == Upgrade.GAVE_WAY) {
            return Cause.OWN_PROVIDER;
        }
        return hybridsFor(peer).isEmpty() ? Cause.EXEMPT : Cause.NOT_UPGRADED;
    }

    private static @Nullable String objection(ServerAnswer.Choice choice, CipherPreference preference) {
        // These two mean "classical will do", and other libraries have more groups and versions than our clients.
        if (preference.equals(CipherPreference.preferPostQuantum())
                || preference.equals(CipherPreference.classical())) {
            return null;
        }
        if (Verdict.of(choice, preference) instanceof Reason reason) {
            // A resumed TLS 1.2 session names no group. Its first handshake did.
            boolean resumed = reason.kind() == Reason.Kind.OTHER_GROUP && choice.resumesTls12();
            return resumed
                    ? null
                    : reason.what() + (reason.kind() == Reason.Kind.OLD_VERSION ? " with " + group(choice) : "");
        }
        return preference.certificates().contains(CertificateAlgorithm.CLASSICAL)
                ? null
                : "the server chose " + choice.groupName()
                        + ", but the agent cannot see whether its certificate is ML-DSA";
    }

    private static String group(ServerAnswer.Choice choice) {
        return choice.group() == ServerAnswer.NO_GROUP ? "no key-exchange group" : "the group " + choice.groupName();
    }

    /** Each of the peer's names has a say, but beside a name an address has one only if a rule matches it. */
    private @Nullable CipherPreference preferenceOf(Peer peer, Endpoint name) {
        var preferences = options.get().preferences();
        return peer.serverName() != null && !name.equals(peer.name()) && Peer.isAddress(name)
                ? preferences.ruleFor(name)
                : preferences.forEndpoint(name);
    }

    private @Nullable Objection objection(Peer peer, Test test) {
        for (Endpoint name : peer.names()) {
            CipherPreference preference = preferenceOf(peer, name);
            String what = preference == null ? null : test.objection(preference);
            if (preference != null && what != null) {
                return new Objection(name, preference, what);
            }
        }
        return null;
    }

    private boolean required(Peer peer) {
        return objection(peer, preference -> preference.requiresPostQuantum() ? "" : null) != null;
    }

    private void object(Peer peer, Objection objection, ServerAnswer.@Nullable Choice choice, Cause cause)
            throws RefusalException {
        if (!refuses()) {
            warn(peer, objection.what, cause);
            return;
        }
        record.sighting(sighting(Kind.REFUSED, peer, choice, cause, objection.what));
        String message = "The pq-tls agent refused " + describe(peer) + ": " + objection.what
                + ". The preference accepts " + objection.preference + ". No request was sent. "
                + (cause == Cause.NONE ? "" : cause.remedy + " ") + "To allow this host all the same, add "
                + objection.host.serverName() + "=prefer to pqtls.hostPreferences.";
        // Many clients wrap or swallow the exception.
        logOnce("refused " + describe(peer), message);
        throw new RefusalException(message);
    }

    private void warn(Peer peer, String what, Cause cause) {
        if (options.get().guard() != ProcessOptions.Guard.OFF) {
            logOnce(
                    "warned of " + describe(peer),
                    ("Post-quantum TLS is not enforced for " + describe(peer) + ": " + what + ". " + cause.remedy)
                            .strip());
        }
    }

    private void logOnce(String subject, String message) {
        if (warned.size() < ProcessRecord.MOST_ENTRIES && warned.add(subject)) {
            Warnings.log(
                    AgentPolicy.class,
                    message + " This is logged once for each endpoint and library; the evidence counts all.");
        }
    }

    private static String describe(Peer peer) {
        return "a connection to " + peer.name()
                + (peer.library().isEmpty() ? "" : " (opened by " + peer.library() + ")");
    }

    private Sighting sighting(Kind kind, Peer peer, ServerAnswer.@Nullable Choice choice, Cause cause, String refusal) {
        return new Sighting(
                kind,
                peer.name().toString(),
                peer.library(),
                choice == null ? "" : choice.versionName(),
                choice == null ? "" : choice.groupName(),
                choice == null ? "" : choice.suiteName(),
                cause,
                refusal,
                required(peer));
    }
}
