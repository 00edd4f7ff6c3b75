package io.github.pqtls.cli.report;

import io.github.pqtls.cli.text.AsciiJson;
import io.github.pqtls.internal.evidence.Version;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The report for programs. Its fields are promised in docs/reference/evidence.md: add to them, but rename none. */
final class JsonReport {
    private JsonReport() {}

    static void print(PrintWriter out, Fleet fleet, Instant now) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("exitCode", ReportCommand.exitCode(fleet));
        json.put("verdict", fleet.verdict());
        json.put("time", now.toString());
        json.put("version", Version.CURRENT);
        json.put("since", Objects.toString(fleet.since, null));
        json.put("until", Objects.toString(fleet.until, null));
        json.put("processes", fleet.processes());
        json.put("unfinishedProcesses", fleet.unfinished);
        json.put("copies", fleet.copies);
        json.put("libraryVersions", fleet.versions.list());
        Map<Kind, Long> totals = new EnumMap<>(Kind.class);
        Stream.of(Kind.values()).forEach(kind -> totals.put(kind, fleet.total(kind)));
        json.put("totals", totals);
        json.put("rows", AsciiJson.each(fleet.rows(), JsonReport::row));
        json.put("problems", fleet.problems);
        json.put("ignored", fleet.ignored);
        AsciiJson.print(out, json);
    }

    private static Object row(Row row) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("kind", row.key.kind());
        json.put("offender", row.offends());
        json.put("endpoint", row.key.endpoint());
        json.put("services", row.services.list());
        json.put("preferences", row.preferences.list());
        json.put("client", row.key.client());
        json.put("engine", row.key.engine());
        json.put("tlsVersion", row.key.tlsVersion());
        json.put("group", row.key.group());
        json.put("serverKey", row.key.serverKey());
        json.put("authentication", row.key.authentication());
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
}
