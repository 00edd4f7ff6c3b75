package io.github.pqtls.internal.evidence;

import io.github.pqtls.Authentication;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.PqEvidence;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.TlsVersion;
import io.github.pqtls.internal.gate.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The process's record at one moment. */
public record Snapshot(
        Instant since,
        Instant time,
        boolean otherClientsWatched,
        List<EndpointEntry> endpointEntries,
        List<UncoveredEntry> uncoveredEntries,
        @Nullable AgentPart agent)
        implements PqEvidence {
    /** What the agent adds. A doubt is a sentence that says why connections may have gone unseen. */
    public record AgentPart(Run run, List<SightingEntry> sightings, List<String> doubts) {}

    public record SightingEntry(Sighting sighting, long connections, Instant firstSeen, Instant lastSeen) {}

    /** It is refusing if its latest event was a refusal. */
    public record EndpointEntry(
            String endpoint,
            List<String> services,
            List<String> preferences,
            List<Traffic> traffic,
            long plaintextRequests,
            long refusals,
            Optional<String> lastRefusal,
            boolean refusing,
            Instant firstSeen,
            Instant lastSeen)
            implements PqEvidence.Endpoint {
        boolean offends() {
            return plaintextRequests > 0
                    || traffic.stream().anyMatch(line -> !line.group().postQuantum() && line.requests() > 0);
        }
    }

    record TrafficEntry(
            TlsEngine engine,
            TlsVersion tlsVersion,
            NamedGroup group,
            String cipherSuite,
            String serverKey,
            Authentication authentication,
            long requests,
            long handshakes)
            implements Traffic {}

    public record UncoveredEntry(Escape escape, long requests, long stopped, Instant firstSeen, Instant lastSeen)
            implements Uncovered {
        @Override
        public String service() {
            return escape.service();
        }

        @Override
        public String endpoint() {
            return escape.endpoint();
        }

        @Override
        public String client() {
            return escape.client();
        }
    }

    @Override
    public Verdict verdict() {
        if (offenders() > doubts().size()) {
            return Verdict.NOT_POST_QUANTUM;
        }
        return otherClientsWatched && doubts().isEmpty() && postQuantumRequests() > 0
                ? Verdict.POST_QUANTUM
                : Verdict.UNKNOWN;
    }

    @Override
    public String headline() {
        return scope().headline(
                        switch (verdict()) {
                            case POST_QUANTUM -> scope().pass(sighted(Sighting.Kind.METADATA) > 0) + ".";
                            case NOT_POST_QUANTUM -> "Some calls were classical, had no TLS or were not covered.";
                            case UNKNOWN -> "Cannot tell: " + whyUnknown() + ".";
                        });
    }

    private String whyUnknown() {
        if (!doubts().isEmpty()) {
            return "the agent may have missed connections";
        }
        return otherClientsWatched ? "no watched call was sent" : "the SDK has not loaded the guard";
    }

    public List<SightingEntry> sightings() {
        return agent == null ? List.of() : agent.sightings;
    }

    List<String> doubts() {
        return agent == null ? List.of() : agent.doubts;
    }

    /** Each of these connections counts as one request. */
    public long sighted(Predicate<Sighting> which) {
        return sightings().stream()
                .filter(entry -> which.test(entry.sighting))
                .mapToLong(SightingEntry::connections)
                .sum();
    }

    private long sighted(Sighting.Kind kind) {
        return sighted(sighting -> sighting.kind() == kind);
    }

    public Scope scope() {
        return Scope.of(agent != null, otherClientsWatched && doubts().isEmpty());
    }

    /** The number of entries that count against the verdict, doubts included. It never falls. */
    long offenders() {
        return endpointEntries.stream().filter(EndpointEntry::offends).count()
                + uncoveredEntries.stream().filter(calls -> calls.requests > 0).count()
                + sightings().stream()
                        .filter(entry -> entry.sighting.kind().offends() && entry.connections > 0)
                        .count()
                + doubts().size();
    }

    @Override
    public List<PqEvidence.Endpoint> endpoints() {
        return List.copyOf(endpointEntries);
    }

    @Override
    public List<Uncovered> uncovered() {
        return List.copyOf(uncoveredEntries);
    }

    @Override
    public long postQuantumRequests() {
        return sum(NamedGroup::postQuantum, Traffic::requests) + sighted(Sighting.Kind.POST_QUANTUM);
    }

    @Override
    public long classicalRequests() {
        return sum(group -> !group.postQuantum(), Traffic::requests) + sighted(Sighting.Kind.CLASSICAL);
    }

    @Override
    public long plaintextRequests() {
        return endpointEntries.stream()
                        .mapToLong(EndpointEntry::plaintextRequests)
                        .sum()
                + sighted(Sighting.Kind.PLAINTEXT);
    }

    @Override
    public long uncoveredRequests() {
        return uncoveredEntries.stream().mapToLong(UncoveredEntry::requests).sum() + sighted(Sighting.Kind.UNCOVERED);
    }

    @Override
    public long stoppedRequests() {
        return uncoveredEntries.stream().mapToLong(UncoveredEntry::stopped).sum();
    }

    @Override
    public long refusals() {
        return endpointEntries.stream().mapToLong(EndpointEntry::refusals).sum() + sighted(Sighting.Kind.REFUSED);
    }

    public long sum(Predicate<NamedGroup> groups, ToLongFunction<Traffic> count) {
        return endpointEntries.stream()
                .flatMap(endpoint -> endpoint.traffic.stream())
                .filter(traffic -> groups.test(traffic.group()))
                .mapToLong(count)
                .sum();
    }

    @Override
    public String toJson() {
        return Json.write(EvidenceFormat.of(this));
    }

    @Override
    public String toString() {
        return verdict() + ": requests " + postQuantumRequests() + " post-quantum, " + classicalRequests()
                + " classical, " + plaintextRequests() + " without TLS, " + uncoveredRequests() + " not covered, "
                + stoppedRequests() + " stopped by the guard; " + refusals() + " connections refused. "
                + String.join(" ", scope().sentences());
    }
}
