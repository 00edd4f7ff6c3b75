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

/** The process's record at one moment. */
public record Snapshot(
        Instant since,
        Instant time,
        boolean otherClientsWatched,
        List<EndpointEntry> endpointEntries,
        List<UncoveredEntry> uncoveredEntries)
        implements PqEvidence {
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
        if (offenders() > 0) {
            return Verdict.NOT_POST_QUANTUM;
        }
        return otherClientsWatched && postQuantumRequests() > 0 ? Verdict.POST_QUANTUM : Verdict.UNKNOWN;
    }

    @Override
    public String headline() {
        return scope().headline(
                        switch (verdict()) {
                            case POST_QUANTUM -> "The watched calls were post-quantum.";
                            case NOT_POST_QUANTUM -> "Some calls were classical, had no TLS or were not covered.";
                            case UNKNOWN ->
                                otherClientsWatched
                                        ? "Cannot tell: no watched call was sent."
                                        : "Cannot tell: the SDK has not loaded the guard.";
                        });
    }

    public Scope scope() {
        return Scope.of(false, otherClientsWatched);
    }

    /** The number of entries that count against the verdict. It never falls. */
    long offenders() {
        return endpointEntries.stream().filter(EndpointEntry::offends).count()
                + uncoveredEntries.stream().filter(calls -> calls.requests > 0).count();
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
        return sum(NamedGroup::postQuantum, Traffic::requests);
    }

    @Override
    public long classicalRequests() {
        return sum(group -> !group.postQuantum(), Traffic::requests);
    }

    @Override
    public long plaintextRequests() {
        return endpointEntries.stream()
                .mapToLong(EndpointEntry::plaintextRequests)
                .sum();
    }

    @Override
    public long uncoveredRequests() {
        return uncoveredEntries.stream().mapToLong(UncoveredEntry::requests).sum();
    }

    @Override
    public long stoppedRequests() {
        return uncoveredEntries.stream().mapToLong(UncoveredEntry::stopped).sum();
    }

    @Override
    public long refusals() {
        return endpointEntries.stream().mapToLong(EndpointEntry::refusals).sum();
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
        return Json.write(EvidenceFormat.of(this, Run.current(), false));
    }

    @Override
    public String toString() {
        return verdict() + ": requests " + postQuantumRequests() + " post-quantum, " + classicalRequests()
                + " classical, " + plaintextRequests() + " without TLS, " + uncoveredRequests() + " not covered, "
                + stoppedRequests() + " stopped by the guard; " + refusals() + " connections refused. "
                + String.join(" ", scope().sentences());
    }
}
