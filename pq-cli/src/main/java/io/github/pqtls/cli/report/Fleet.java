package io.github.pqtls.cli.report;

import io.github.pqtls.cli.text.Terminal;
import io.github.pqtls.internal.evidence.GuardPresence;
import io.github.pqtls.internal.evidence.Names;
import io.github.pqtls.internal.evidence.Scope;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The evidence of many processes, merged. */
final class Fleet {
    /** Offenders have rows of their own, so that good traffic cannot crowd them out. */
    private static final int OFFENDING_ROWS = 20_000;

    /** Of accepted offenders, and again of all the rest. */
    private static final int OTHER_ROWS = 5_000;

    /** A file that keeps the verdict from being "post-quantum". The message names it. */
    record Problem(String file, String message) {}

    final Terms terms;
    final List<Problem> problems = new ArrayList<>();
    final List<String> ignored = new ArrayList<>();
    final Names versions = new Names(8);
    int unfinished;
    int copies;
    int withoutAgent;

    /** That of the process which was watched least. */
    @Nullable
    Scope scope;

    @Nullable
    Instant since;

    @Nullable
    Instant until;

    private final Set<String> runs = new HashSet<>();
    private final Map<Row.Key, Row> offending = new HashMap<>();
    private final Map<Row.Key, Row> accepted = new HashMap<>();
    private final Map<Row.Key, Row> other = new HashMap<>();
    private final Map<Kind, Long> totals = new EnumMap<>(Kind.class);
    private final Map<Kind, Long> unaccepted = new EnumMap<>(Kind.class);

    Fleet(Terms terms) {
        this.terms = terms;
    }

    void problem(Path file, String message) {
        problems.add(new Problem(file.toString(), message));
    }

    /** Of one run's files, only the first that is given counts. */
    void add(Path file, Document document) {
        if (!runs.add(Names.cut(document.run()))) {
            copies++;
            return;
        }
        versions.add(document.version());
        unfinished += document.atExit() ? 0 : 1;
        Instant start = Instant.parse(document.since());
        Instant end = Instant.parse(document.time());
        since = since == null || start.isBefore(since) ? start : since;
        until = until == null || end.isAfter(until) ? end : until;
        Scope watched = Scope.of(
                document.wholeProcess(),
                document.otherClientsWatched() && document.doubted().isEmpty());
        scope = scope == null || watched.compareTo(scope) < 0 ? watched : scope;
        withoutAgent += document.wholeProcess() ? 0 : 1;
        if (!document.otherClientsWatched()) {
            problem(
                    file,
                    Terminal.text(file.toString())
                            + " comes from a process in which the SDK did not load the guard, so calls "
                            + "through other HTTP clients went unseen. If its build merges jars, have it append the files named "
                            + GuardPresence.FILE
                            + " to each other. Keep pq-client in the class loader that has the SDK.");
        }
        document.doubted()
                .forEach(doubt -> problem(file, Terminal.text(file + " may be incomplete. " + Names.cut(doubt))));
        for (Document.Connection seen : document.sightings()) {
            Row row = count(document.host(), Row.Key.of(seen), seen.connections());
            row.handshakes = sum(row.handshakes, seen.kind().negotiated() ? seen.connections() : 0);
            row.seen(seen.firstSeen(), seen.lastSeen());
            row.lastRefusal = seen.refusal() == null ? row.lastRefusal : Names.cut(seen.refusal());
        }
        document.endpoints().forEach(endpoint -> add(document.host(), endpoint));
        for (Document.Uncovered calls : document.uncovered()) {
            add(document.host(), Kind.UNCOVERED, calls, calls.requests());
            add(document.host(), Kind.STOPPED, calls, calls.stopped());
        }
    }

    int processes() {
        return runs.size();
    }

    long total(Kind kind) {
        return totals.getOrDefault(kind, 0L);
    }

    long unaccepted(Kind kind) {
        return unaccepted.getOrDefault(kind, 0L);
    }

    long accepted() {
        return accepted.values().stream().mapToLong(row -> row.count).reduce(0, Fleet::sum);
    }

    long acceptedEndpoints() {
        return accepted.keySet().stream().map(Row.Key::endpoint).distinct().count();
    }

    boolean wholeProcess() {
        return scope == Scope.WHOLE_PROCESS;
    }

    /** The worst kinds first, and within a kind the largest counts. */
    List<Row> rows() {
        return Stream.of(offending, accepted, other)
                .flatMap(rows -> rows.values().stream())
                .sorted(Comparator.<Row, Kind>comparing(row -> row.key.kind())
                        .thenComparingLong(row -> -row.count)
                        .thenComparing(row -> row.key.endpoint())
                        .thenComparing(Row::how)
                        .thenComparing(Row::server)
                        .thenComparing(Row::suite)
                        .thenComparing(Row::usedBy))
                .toList();
    }

    private void add(String host, Document.Endpoint endpoint) {
        for (Document.Traffic traffic : endpoint.traffic()) {
            Row row = add(host, Row.Key.of(endpoint.endpoint(), traffic), endpoint, traffic.requests());
            row.handshakes = sum(row.handshakes, traffic.handshakes());
        }
        if (endpoint.plaintextRequests() > 0) {
            add(host, Row.Key.of(Kind.PLAINTEXT, endpoint.endpoint()), endpoint, endpoint.plaintextRequests());
        }
        if (endpoint.refusals() > 0) {
            Row row = add(host, Row.Key.of(Kind.REFUSED, endpoint.endpoint()), endpoint, endpoint.refusals());
            if (endpoint.lastRefusal() != null && row.lastSeen.equals(Instant.parse(endpoint.lastSeen()))) {
                row.lastRefusal = Names.cut(endpoint.lastRefusal());
            }
        }
    }

    private Row add(String host, Row.Key key, Document.Endpoint endpoint, long count) {
        Row row = count(host, key, count);
        endpoint.services().forEach(row.services::add);
        endpoint.preferences().forEach(row.preferences::add);
        row.seen(endpoint.firstSeen(), endpoint.lastSeen());
        return row;
    }

    private void add(String host, Kind kind, Document.Uncovered calls, long count) {
        if (count > 0) {
            Row row = count(host, Row.Key.of(kind, calls), count);
            row.services.add(calls.service());
            row.seen(calls.firstSeen(), calls.lastSeen());
        }
    }

    private Row count(String host, Row.Key found, long count) {
        Kind kind = found.kind();
        AcceptFile.Line line = kind.sent() && count > 0 ? terms.traffic(found.endpoint(), kind.offends) : null;
        Row.Key key = found.acceptedBy(line);
        boolean offends = kind.offends && line == null;
        Map<Row.Key, Row> rows = offends ? offending : line != null ? accepted : other;
        boolean fits = rows.size() < (offends ? OFFENDING_ROWS : OTHER_ROWS) || rows.containsKey(key);
        Row row =
                rows.computeIfAbsent(fits ? key : Row.Key.of(kind, Names.OTHERS).acceptedBy(line), Row::new);
        row.count = sum(row.count, count);
        row.hosts.add(host);
        if (row.lastProcess != processes()) {
            row.lastProcess = processes();
            row.processes++;
        }
        totals.merge(key.kind(), count, Fleet::sum);
        unaccepted.merge(key.kind(), line == null ? count : 0, Fleet::sum);
        return row;
    }

    /** An overflow would turn an offender's count negative, and the verdict with it. */
    private static long sum(long a, long b) {
        return a + b < 0 ? Long.MAX_VALUE : a + b;
    }
}
