package io.github.pqtls.spring.internal;

import io.github.pqtls.internal.evidence.Sighting;
import io.github.pqtls.internal.evidence.Snapshot;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What the health contributor shows. Boot leaves a status that it does not know out of the application's own, so
 * DEGRADED takes nothing down unless an operator ranks it.
 */
record HealthSummary(String status, Map<String, Object> details) {
    private static final int MOST_NAMED = 10;

    static HealthSummary of(Snapshot evidence) {
        List<String> refusing = evidence.endpointEntries().stream()
                .filter(Snapshot.EndpointEntry::refusing)
                .map(Snapshot.EndpointEntry::endpoint)
                .limit(MOST_NAMED)
                .toList();
        List<String> escapes = evidence.uncoveredEntries().stream()
                .filter(calls -> calls.escape().required())
                .map(calls -> calls.service() + " through " + calls.client())
                .distinct()
                .limit(MOST_NAMED)
                .toList();
        List<String> connections = evidence.sightings().stream()
                .map(Snapshot.SightingEntry::sighting)
                .filter(seen -> seen.required() && (seen.kind().offends() || seen.kind() == Sighting.Kind.REFUSED))
                .map(seen -> seen.endpoint() + " " + seen.kind())
                .distinct()
                .limit(MOST_NAMED)
                .toList();
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("verdict", evidence.verdict().name());
        details.put("headline", evidence.headline());
        details.put("postQuantumRequests", evidence.postQuantumRequests());
        details.put("refusals", evidence.refusals());
        details.put("refusedEndpoints", refusing);
        details.put("uncovered", escapes);
        if (evidence.agent() != null) {
            details.put("connections", connections);
        }
        return new HealthSummary(
                refusing.isEmpty() && escapes.isEmpty() && connections.isEmpty() ? "UP" : "DEGRADED", details);
    }
}
