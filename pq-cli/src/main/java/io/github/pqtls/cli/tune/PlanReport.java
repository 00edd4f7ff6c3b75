package io.github.pqtls.cli.tune;

import io.github.pqtls.cli.text.Table;
import io.github.pqtls.cli.text.Terminal;
import io.github.pqtls.internal.text.Text;
import io.github.pqtls.tuning.TuningPlan;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Prints a plan: its settings and their reasons, what it should cost, and code to paste. */
final class PlanReport {
    private PlanReport() {}

    static void print(PrintWriter out, TuningPlan plan) {
        out.println("Settings");
        plan.reasons().forEach(reason -> Terminal.paragraph(out, "  - ", reason));

        TuningPlan.Prediction planned = plan.predicted();
        out.println();
        out.println("Predicted by simulation, for " + planned.calls() + " calls over "
                + Text.duration(planned.span().toNanos()));
        Table table = new Table("CLIENT", "HANDSHAKES", "CALLS THAT WAIT", "DEAD CONNECTIONS MET");
        row(table, "SDK defaults", plan.predictedWithDefaults());
        row(table, "stock CRT, these settings", plan.predictedOnStockClient());
        row(table, "pq-tls, these settings", planned);
        row(table, "pq-tls, PqTuning.auto()", plan.predictedWithTuner());
        table.print(out, "  ");

        String size = "      .maxConcurrency(" + plan.maxConcurrency() + ")";
        String idle = "      .connectionMaxIdleTime(" + source(plan.connectionMaxIdleTime()) + ");";
        out.println();
        out.println("For pq-tls (PqAsyncHttpClient has the same options):");
        out.println("  PqHttpClient.Builder http = PqHttpClient.builder()");
        out.println(size);
        out.println("      .minIdleConnections(" + plan.minIdleConnections() + ")");
        out.println(idle);
        out.println();
        out.println("Or let the client find its own settings:");
        out.println("  PqHttpClient.Builder http = PqHttpClient.builder().tuner(PqTuning.auto());");
        out.println();
        out.println("For the stock CRT clients, which have no minIdleConnections and do not enforce post-quantum TLS:");
        for (String client : List.of("AwsCrtHttpClient", "AwsCrtAsyncHttpClient")) {
            out.println("  " + client + ".Builder " + (client.contains("Async") ? "async" : "sync") + " = " + client
                    + ".builder()");
            out.println(size);
            out.println(idle);
        }
    }

    private static void row(Table table, String client, TuningPlan.Prediction prediction) {
        table.row(
                client,
                Long.toString(prediction.handshakes()),
                String.format(
                        Locale.ROOT,
                        "%d (%.1f%%)",
                        prediction.waitedCalls(),
                        100.0 * prediction.waitedCalls() / prediction.calls()),
                Long.toString(prediction.deadConnections()));
    }

    private static String source(Duration duration) {
        return duration.toNanosPart() == 0
                ? "Duration.ofSeconds(" + duration.toSeconds() + ")"
                : "Duration.ofMillis(" + duration.toMillis() + ")";
    }
}
