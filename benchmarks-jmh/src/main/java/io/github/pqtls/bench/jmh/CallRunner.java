package io.github.pqtls.bench.jmh;

import io.github.pqtls.bench.client.Session;
import io.github.pqtls.bench.client.Trial;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.report.Table;
import io.github.pqtls.bench.run.Run;
import io.github.pqtls.bench.server.Counts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Times trials with JMH, checks each from the server's side, and tabulates them. */
final class CallRunner {
    private static final List<String> MEASURES = List.of(
            "p50 µs",
            "±",
            "p90 µs",
            "p99 µs",
            "CPU µs",
            "± CPU",
            "Alloc. KiB",
            "Bytes sent",
            "Bytes received",
            "Samples");

    /** Bytes are the TLS bytes of one operation, both ways together. */
    record Measured(Jmh.Timing timing, double bytes) {}

    private final Run run;
    private final Jmh jmh;
    private final Section section;
    private final Table table;
    private final Function<Trial, List<Object>> labels;

    /** {@code labels} gives a trial's cells for the leading columns. */
    CallRunner(Run run, String suite, Section section, List<String> columns, Function<Trial, List<Object>> labels) {
        this.run = run;
        this.jmh = new Jmh(run, suite);
        this.section = section;
        this.table = section.table(
                "One operation",
                Stream.concat(columns.stream(), MEASURES.stream()).toArray(String[]::new));
        this.labels = labels;
    }

    Table table() {
        return table;
    }

    Map<Trial, Measured> measure(List<Trial> trials) {
        section.note(jmh.method()
                + " The rows ran one after another, so the machine's drift can part them by more than their "
                + "error bars show. CPU time and allocated heap memory (Alloc.) are those of the whole client "
                + "process.");
        section.note(run.warmUp(trials));
        Map<Trial, Measured> results = new LinkedHashMap<>();
        for (Trial trial : trials) {
            run.step(results.size() + 1 + "/" + trials.size() + " " + trial);
            results.put(trial, measure(trial));
        }
        return results;
    }

    private Measured measure(Trial trial) {
        try (Session session = new Session(run.server(), trial)) {
            CallBenchmark.SESSIONS.put(trial.toString(), session);
            Jmh.Timing t = jmh.measure(CallBenchmark.class, "call", "trial", trial.toString(), false);
            Counts seen = session.verify();
            double sent = (double) seen.bytesIn() / session.operations();
            double received = (double) seen.bytesOut() / session.operations();
            List<Object> cells = new ArrayList<>(labels.apply(trial));
            cells.addAll(
                    List.<Object>of(t.p50(), t.p90(), t.p99(), t.cpu(), t.allocatedKib(), sent, received, t.samples()));
            table.row(cells.toArray());
            return new Measured(t, sent + received);
        } finally {
            CallBenchmark.SESSIONS.remove(trial.toString());
        }
    }
}
