package io.github.pqtls.cli.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The sentences that the forms of the report share. */
final class Wording {
    static final String COUNTING =
            "A request is counted when it is sent, even if the server never serves it, and a retry"
                    + " counts again. On a PqSslContext and for the agent, each connection that carried data counts as one.";

    private Wording() {}

    /** What the verdict rests on. */
    static List<String> basis(Fleet fleet) {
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

    /** The lines of the file of exceptions that accept nothing. */
    static List<String> idleExceptions(Terms terms) {
        List<String> sentences = new ArrayList<>();
        for (AcceptFile.Line line : terms.expired()) {
            sentences.add(exception(line) + " expired after " + line.lastDay()
                    + ", and accepts nothing. Renew it or remove it.");
        }
        for (AcceptFile.Line line : terms.unmatched()) {
            sentences.add(exception(line) + " matches no offender. Check it, or remove it.");
        }
        return sentences;
    }

    /** The heading of the column that says how the calls went. */
    static String how(Kind kind) {
        return switch (kind) {
            case UNCOVERED, STOPPED -> "Client";
            case REFUSED -> "Latest reason";
            default -> "Protection";
        };
    }

    /** The heading of the column of counts. The agent sees connections, and not the requests on them. */
    static String counted(Kind kind, List<Row> rows) {
        if (kind == Kind.REFUSED || rows.stream().allMatch(row -> row.key.origin() != null)) {
            return "Connections";
        }
        if (rows.stream().anyMatch(row -> row.key.origin() != null)) {
            return "Requests or connections";
        }
        return kind == Kind.STOPPED ? "Requests" : "Requests sent";
    }

    static String number(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    static String some(long count, String one, String many) {
        return number(count) + " " + (count == 1 ? one : many);
    }

    static String list(List<String> items, String conjunction) {
        int last = items.size() - 1;
        return (last == 0 ? "" : String.join(", ", items.subList(0, last)) + " " + conjunction + " ") + items.get(last);
    }

    private static String exception(AcceptFile.Line line) {
        return "The exception for " + line.pattern() + " on line " + line.number() + " (" + line.reason() + ")";
    }
}
