package io.github.pqtls.internal.evidence;

import io.github.pqtls.Authentication;
import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.PqEvidence;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.TlsVersion;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.agent.Agent;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The agent's record, as a library in any class loader writes and reads it. {@link #serve} is the agent's end. */
public final class AgentRecord implements Recorder {
    /** The parts of a handshake that the evidence and its events have. */
    private record Passed(
            Endpoint at,
            InetSocketAddress address,
            TlsEngine engine,
            TlsVersion tlsVersion,
            NamedGroup group,
            String cipherSuite,
            String serverKey,
            Authentication authentication,
            boolean resumed,
            boolean helloRetryRequest,
            Duration duration,
            long bytesSent,
            long bytesReceived)
            implements Handshake {
        static List<Object> pack(Handshake it) {
            return List.of(
                    it.address(),
                    it.engine().name(),
                    it.tlsVersion().name(),
                    it.group().name(),
                    it.cipherSuite(),
                    it.serverKey(),
                    it.authentication().name(),
                    it.resumed(),
                    it.helloRetryRequest(),
                    it.duration(),
                    it.bytesSent(),
                    it.bytesReceived());
        }

        static Passed unpack(Endpoint endpoint, List<?> parts) {
            return new Passed(
                    endpoint,
                    (InetSocketAddress) parts.get(0),
                    TlsEngine.valueOf((String) parts.get(1)),
                    TlsVersion.valueOf((String) parts.get(2)),
                    NamedGroup.valueOf((String) parts.get(3)),
                    (String) parts.get(4),
                    (String) parts.get(5),
                    Authentication.valueOf((String) parts.get(6)),
                    (Boolean) parts.get(7),
                    (Boolean) parts.get(8),
                    (Duration) parts.get(9),
                    (Long) parts.get(10),
                    (Long) parts.get(11));
        }

        @Override
        public URI endpoint() {
            return at.uri();
        }
    }

    /** An object of the evidence's format. */
    private record Fields(Map<?, ?> map) {
        Object get(String name) {
            return Objects.requireNonNull(map.get(name), name);
        }

        String text(String name) {
            return String.valueOf(Objects.requireNonNullElse(map.get(name), ""));
        }

        long count(String name) {
            return (Long) get(name);
        }

        Instant time(String name) {
            return Instant.parse(text(name));
        }

        List<String> texts(String name) {
            return ((List<?>) get(name)).stream().map(String::valueOf).toList();
        }

        <T> List<T> each(String name, Function<Fields, T> reader) {
            return ((List<?>) get(name))
                    .stream()
                            .map(it -> reader.apply(new Fields((Map<?, ?>) it)))
                            .toList();
        }
    }

    AgentRecord() {}

    public static Object serve(ProcessRecord record, String operation, Object[] arguments) {
        if (operation.equals("snapshot")) {
            return EvidenceFormat.of(record.snapshot());
        }
        Endpoint endpoint = new Endpoint(
                (Boolean) arguments[0], (String) arguments[1], (Integer) arguments[2], (Boolean) arguments[3]);
        Object detail = arguments[4];
        switch (operation) {
            case "service" -> record.service(endpoint, (String) detail);
            case "preference" -> record.preference(endpoint, (String) detail);
            case "handshake" -> record.handshake(endpoint, Passed.unpack(endpoint, (List<?>) detail));
            case "request" -> record.request(endpoint, Passed.unpack(endpoint, (List<?>) detail));
            case "refusal" -> {
                return record.refusal(endpoint, (String) detail);
            }
            default -> throw new IllegalArgumentException("There is no operation " + operation + ".");
        }
        return false;
    }

    @Override
    public void service(Endpoint endpoint, String service) {
        send("service", endpoint, service);
    }

    @Override
    public void preference(Endpoint endpoint, CipherPreference preference) {
        send("preference", endpoint, preference.toString());
    }

    @Override
    public void handshake(Endpoint endpoint, Handshake handshake) {
        send("handshake", endpoint, Passed.pack(handshake));
    }

    /** The agent counts plain HTTP itself, since there is no ClientHello by which to claim it. */
    @Override
    public void request(Endpoint endpoint, @Nullable Handshake handshake) {
        if (handshake != null) {
            send("request", endpoint, Passed.pack(handshake));
        }
    }

    @Override
    public boolean refusal(Endpoint endpoint, String reason) {
        return send("refusal", endpoint, reason);
    }

    /** The agent judges such a call by its connection. */
    @Override
    public void uncovered(Escape escape, boolean stopped) {}

    @Override
    public Snapshot snapshot() {
        Fields evidence = new Fields((Map<?, ?>) Agent.call("snapshot"));
        return new Snapshot(
                evidence.time("since"),
                evidence.time("time"),
                true,
                evidence.each("endpoints", AgentRecord::endpoint),
                List.of(),
                new Snapshot.AgentPart(
                        new Run(evidence.text("run"), evidence.text("host"), evidence.count("pid")),
                        evidence.each("connections", AgentRecord::sighting),
                        evidence.texts("doubts")));
    }

    private static boolean send(String operation, Endpoint to, Object detail) {
        return (Boolean) Agent.call(operation, to.tls(), to.host(), to.port(), to.http(), detail);
    }

    private static Snapshot.EndpointEntry endpoint(Fields it) {
        return new Snapshot.EndpointEntry(
                it.text("endpoint"),
                it.texts("services"),
                it.texts("preferences"),
                it.each("traffic", AgentRecord::traffic),
                it.count("plaintextRequests"),
                it.count("refusals"),
                Optional.of(it.text("lastRefusal")).filter(reason -> !reason.isEmpty()),
                (Boolean) it.get("refusing"),
                it.time("firstSeen"),
                it.time("lastSeen"));
    }

    private static PqEvidence.Traffic traffic(Fields it) {
        return new Snapshot.TrafficEntry(
                TlsEngine.valueOf(it.text("engine")),
                TlsVersion.valueOf(it.text("tlsVersion").replaceAll("\\W", "_")),
                NamedGroup.fromName(it.text("group")),
                it.text("cipherSuite"),
                it.text("serverKey"),
                Authentication.valueOf(it.text("authentication")),
                it.count("requests"),
                it.count("handshakes"));
    }

    private static Snapshot.SightingEntry sighting(Fields it) {
        return new Snapshot.SightingEntry(
                new Sighting(
                        Sighting.Kind.valueOf(it.text("kind")),
                        it.text("endpoint"),
                        it.text("library"),
                        it.text("tlsVersion"),
                        it.text("group"),
                        it.text("cipherSuite"),
                        it.text("cause").isEmpty() ? Sighting.Cause.NONE : Sighting.Cause.valueOf(it.text("cause")),
                        it.text("refusal"),
                        (Boolean) it.get("required")),
                it.count("connections"),
                it.time("firstSeen"),
                it.time("lastSeen"));
    }
}
