package io.github.pqtls.cli.report;

import io.github.pqtls.cli.text.AsciiJson;
import io.github.pqtls.internal.evidence.Version;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The report for programs. Its fields are promised in docs/reference/evidence.md: add to them, but rename none. */
final class JsonReport {
    private JsonReport() {}

    static void print(PrintWriter out, Fleet fleet, Verdict verdict, Instant now) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("exitCode", verdict.exitCode());
        json.put("verdict", verdict.value());
        json.put("headline", verdict.headline());
        json.put("wholeProcess", fleet.wholeProcess());
        json.put("watched", fleet.scope == null ? null : fleet.scope.watched());
        json.put("notWatched", fleet.scope == null ? List.of() : fleet.scope.notWatched());
        json.put("time", now.toString());
        json.put("version", Version.CURRENT);
        json.put("since", Objects.toString(fleet.since, null));
        json.put("until", Objects.toString(fleet.until, null));
        json.put("processes", fleet.processes());
        json.put("unfinishedProcesses", fleet.unfinished);
        json.put("processesWithoutAgent", fleet.withoutAgent);
        json.put("copies", fleet.copies);
        json.put("libraryVersions", fleet.versions.list());
        Map<Kind, Long> totals = new EnumMap<>(Kind.class);
        Stream.of(Kind.values()).forEach(kind -> totals.put(kind, fleet.total(kind)));
        json.put("totals", totals);
        List<Row> rows = fleet.rows();
        json.put("rows", AsciiJson.each(rows, JsonReport::row));
        json.put(
                "accepted",
                AsciiJson.each(
                        rows.stream().filter(row -> row.key.accepted() != null).toList(), JsonReport::row));
        json.put("expiredExceptions", AsciiJson.each(fleet.terms.expired(), JsonReport::exception));
        json.put("unmatchedExceptions", AsciiJson.each(fleet.terms.unmatched(), JsonReport::exception));
        json.put("missingEndpoints", fleet.terms.missing());
        json.put("problems", fleet.problems);
        json.put("ignored", fleet.ignored);
        AsciiJson.print(out, json);
    }

    private static Object row(Row row) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("kind", row.key.kind());
        json.put("offender", row.offends());
        json.put("exception", row.key.accepted() == null ? null : exception(row.key.accepted()));
        json.put("endpoint", row.key.endpoint());
        json.put("services", row.services.list());
        json.put("preferences", row.preferences.list());
        json.put("client", row.key.client());
        Row.Tls tls = row.key.tls();
        Row.Origin origin = row.key.origin();
        json.put("library", origin == null ? null : origin.library());
        json.put("cause", origin == null ? null : origin.cause());
        json.put("engine", tls == null || origin != null ? null : tls.engine());
        json.put("tlsVersion", tls == null ? null : tls.version());
        json.put("group", tls == null ? null : tls.group());
        json.put("cipherSuite", tls == null ? null : tls.cipherSuite());
        json.put("serverKey", tls == null ? null : tls.serverKey());
        json.put("authentication", tls == null ? null : tls.authentication());
        json.put("count", row.count);
        json.put("handshakes", row.handshakes);
        json.put("lastRefusal", row.lastRefusal);
        json.put("processes", row.processes);
        json.put("hosts", row.hosts.list());
        json.put("firstSeen", row.firstSeen.toString());
        json.put("lastSeen", row.lastSeen.toString());
        json.put("remedy", row.remedy());
        return json;
    }

    private static Object exception(AcceptFile.Line line) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("line", line.number());
        json.put("pattern", line.pattern().text());
        json.put("lastDay", line.lastDay().toString());
        json.put("reason", line.reason());
        return json;
    }
}
