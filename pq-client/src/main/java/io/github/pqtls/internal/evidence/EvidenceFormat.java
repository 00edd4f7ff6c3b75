package io.github.pqtls.internal.evidence;

import io.github.pqtls.PqEvidence;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The evidence as maps and lists. docs/reference/evidence.md promises these fields. A field may be added as long as a reader that
 * ignores it still reaches the right verdict; any other change needs a new format number.
 */
public final class EvidenceFormat {
    /** Only the agent writes it. A reader of format 1 would overlook its connections, and pass wrongly. */
    public static final int NUMBER = 2;

    public static final String KIND = "pq-tls evidence";

    private EvidenceFormat() {}

    public static Map<String, Object> of(Snapshot evidence) {
        Snapshot.AgentPart agent = evidence.agent();
        return of(evidence, agent == null ? Run.current() : agent.run(), false);
    }

    static Map<String, Object> of(Snapshot evidence, Run run, boolean atExit) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("kind", KIND);
        json.put("format", evidence.agent() == null ? 1 : NUMBER);
        json.put("run", run.id());
        json.put("version", Version.CURRENT);
        json.put("host", run.host());
        json.put("pid", run.pid());
        json.put("since", evidence.since().toString());
        json.put("time", evidence.time().toString());
        json.put("atExit", atExit);
        json.put("otherClientsWatched", evidence.otherClientsWatched());
        json.put("wholeProcess", evidence.agent() != null);
        json.put("verdict", evidence.verdict().name());
        json.put("headline", evidence.headline());
        json.put(
                "endpoints",
                evidence.endpointEntries().stream()
                        .map(EvidenceFormat::endpoint)
                        .toList());
        json.put(
                "uncovered",
                evidence.uncoveredEntries().stream()
                        .map(EvidenceFormat::uncovered)
                        .toList());
        if (evidence.agent() != null) {
            json.put(
                    "connections",
                    evidence.sightings().stream().map(EvidenceFormat::sighting).toList());
            json.put("doubts", evidence.doubts());
        }
        return json;
    }

    private static Map<String, Object> sighting(Snapshot.SightingEntry entry) {
        Sighting seen = entry.sighting();
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("kind", seen.kind().name());
        json.put("endpoint", seen.endpoint());
        json.put("library", seen.library());
        json.put("tlsVersion", seen.tlsVersion());
        json.put("group", seen.group());
        json.put("cipherSuite", seen.cipherSuite());
        json.put(
                "cause", seen.cause() == Sighting.Cause.NONE ? "" : seen.cause().name());
        json.put("refusal", seen.refusal());
        json.values().removeIf(""::equals);
        json.put("required", seen.required());
        json.put("connections", entry.connections());
        json.put("firstSeen", entry.firstSeen().toString());
        json.put("lastSeen", entry.lastSeen().toString());
        return json;
    }

    private static Map<String, Object> endpoint(Snapshot.EndpointEntry entry) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("endpoint", entry.endpoint());
        json.put("services", entry.services());
        json.put("preferences", entry.preferences());
        json.put(
                "traffic", entry.traffic().stream().map(EvidenceFormat::traffic).toList());
        json.put("plaintextRequests", entry.plaintextRequests());
        json.put("refusals", entry.refusals());
        json.put("refusing", entry.refusing());
        entry.lastRefusal().ifPresent(reason -> json.put("lastRefusal", reason));
        json.put("firstSeen", entry.firstSeen().toString());
        json.put("lastSeen", entry.lastSeen().toString());
        return json;
    }

    private static Map<String, Object> traffic(PqEvidence.Traffic entry) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("engine", entry.engine().name());
        json.put("tlsVersion", entry.tlsVersion().toString());
        json.put("group", entry.group().ianaName());
        json.put("postQuantum", entry.group().postQuantum());
        json.put("cipherSuite", entry.cipherSuite());
        json.put("serverKey", entry.serverKey());
        json.put("authentication", entry.authentication().name());
        json.put("requests", entry.requests());
        json.put("handshakes", entry.handshakes());
        return json;
    }

    private static Map<String, Object> uncovered(Snapshot.UncoveredEntry entry) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("service", entry.service());
        json.put("endpoint", entry.endpoint());
        json.put("client", entry.client());
        json.put("async", entry.escape().async());
        json.put("requests", entry.requests());
        json.put("stopped", entry.stopped());
        json.put("firstSeen", entry.firstSeen().toString());
        json.put("lastSeen", entry.lastSeen().toString());
        return json;
    }
}
