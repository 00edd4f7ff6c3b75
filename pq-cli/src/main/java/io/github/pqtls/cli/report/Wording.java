package io.github.pqtls.cli.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The sentences and columns that the text and the page share. */
final class Wording {
    private Wording() {}

    static String headline(Fleet fleet) {
        return switch (fleet.verdict()) {
            case POST_QUANTUM -> "Every call was post-quantum.";
            case NOT_POST_QUANTUM -> "Not every call was post-quantum.";
            case UNKNOWN -> {
                if (!fleet.problems.isEmpty()) {
                    yield "Cannot tell: " + some(fleet.problems.size(), "file has", "files have") + " a problem.";
                }
                yield fleet.processes() == 0
                        ? "Cannot tell: no evidence file was found. Set pqtls.evidenceFile in each service."
                        : "Cannot tell: the evidence holds no request that was sent.";
            }
        };
    }

    /** What the verdict rests on. */
    static List<String> scope(Fleet fleet) {
        List<String> sentences = new ArrayList<>();
        if (fleet.processes() > 0) {
            sentences.add("This covers " + some(fleet.processes(), "process", "processes") + " from " + fleet.since
                    + " to " + fleet.until + ", with pq-tls " + String.join(", ", fleet.versions.list()) + ".");
        }
        if (fleet.unfinished > 0) {
            sentences.add(some(fleet.unfinished, "process was", "processes were")
                    + " still running or had been killed. Calls after a file's last write are not in it.");
        }
        if (fleet.copies > 0) {
            sentences.add(some(fleet.copies, "file is", "files are")
                    + " contained in another of the same process, and not counted again.");
        }
        return sentences;
    }

    static String[] header(Kind kind) {
        return withServer(
                kind,
                "Server key",
                "Endpoint",
                "Services",
                switch (kind) {
                    case UNCOVERED, STOPPED -> "HTTP client";
                    case REFUSED -> "Latest reason";
                    default -> "Protection";
                },
                kind == Kind.REFUSED ? "Connections" : "Requests",
                "Processes",
                "Hosts");
    }

    static String[] cells(Row row) {
        return withServer(
                row.key.kind(),
                row.server(),
                row.key.endpoint(),
                String.join(", ", row.services.list()),
                row.how(),
                number(row.count),
                number(row.processes),
                String.join(", ", row.hosts.list()));
    }

    /** Only traffic over TLS has this column. */
    private static String[] withServer(Kind kind, String server, String... others) {
        boolean tls = kind == Kind.POST_QUANTUM || kind == Kind.CLASSICAL;
        return Stream.concat(Stream.of(others), Stream.ofNullable(tls ? server : null))
                .toArray(String[]::new);
    }

    static String number(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    private static String some(int count, String one, String many) {
        return number(count) + " " + (count == 1 ? one : many);
    }
}
