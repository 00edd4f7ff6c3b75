package io.github.pqtls.cli.probe;

import io.github.pqtls.Handshake;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.cli.text.Table;
import io.github.pqtls.cli.text.Terminal;
import io.github.pqtls.internal.text.Text;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The report for people: a table for each endpoint, and a summary if there are several. */
final class TextReport {
    private TextReport() {}

    static void print(PrintWriter out, Question question, TlsEngine engine, List<EndpointReport> reports) {
        for (EndpointReport report : reports) {
            out.println(Terminal.text(report.endpoint()
                    + (report.proxy() == null ? "" : " through the proxy " + report.proxy())
                    + (question.quic() ? " over QUIC" : "") + ": "
                    + report.finding().verdict().label));
            if (!report.addresses().isEmpty()) {
                addresses(out, question, engine, report);
            }
            Terminal.paragraph(out, "  Why:    ", report.finding().reason());
            String remedy = report.finding().remedy();
            if (remedy != null) {
                Terminal.paragraph(out, "  Remedy: ", remedy);
            }
            out.println();
        }
        if (reports.size() > 1) {
            Table summary = new Table("ENDPOINT", "VERDICT");
            reports.forEach(report ->
                    summary.row(report.endpoint().toString(), report.finding().verdict().label));
            summary.print(out, "");
        }
    }

    private static void addresses(PrintWriter out, Question question, TlsEngine engine, EndpointReport report) {
        Table table = new Table(
                report.proxy() == null ? "ADDRESS" : "PROXY",
                "TLS",
                question.client().toUpperCase(Locale.ROOT) + " (" + engine + ")",
                "HELLO RETRY",
                "RESUMES",
                "TIME",
                "BYTES OUT/IN",
                "CERTIFICATE");
        Map<String, List<String>> byGroups = new LinkedHashMap<>();
        for (Evidence seen : report.addresses()) {
            Handshake typical = seen.median();
            table.row(
                    seen.address(),
                    seen.versions.isEmpty() ? "-" : Judge.names(seen.versions).replace("TLS ", ""),
                    outcome(seen, typical),
                    yesNo(seen.helloRetried()),
                    yesNo(seen.resumes),
                    typical == null ? "-" : Text.duration(typical.duration().toNanos()),
                    typical == null ? "-" : typical.bytesSent() + "/" + typical.bytesReceived(),
                    Objects.requireNonNullElse(seen.serverKey(), "-"));
            if (!seen.groups.isEmpty()) {
                String groups = Judge.names(seen.groups)
                        + (seen.untested.isEmpty() ? "" : "; could not test " + Judge.names(seen.untested));
                byGroups.computeIfAbsent(groups, same -> new ArrayList<>()).add(seen.address());
            }
        }
        table.print(out, "  ");
        byGroups.forEach((groups, at) -> Terminal.paragraph(
                out, "  Groups: ", groups + (byGroups.size() > 1 ? " (at " + Judge.names(at) + ")" : "")));
    }

    private static String outcome(Evidence seen, @Nullable Handshake typical) {
        if (typical != null) {
            return Judge.names(seen.sampledGroups()) + " " + seen.secured().size() + "/" + seen.samples.size();
        }
        if (seen.badCertificate != null) {
            return "rejects the certificate";
        }
        return seen.refusals().isEmpty()
                ? "fails"
                : "refuses " + seen.refusals().size() + "/" + seen.samples.size();
    }

    private static String yesNo(@Nullable Boolean value) {
        return value == null ? "-" : value ? "yes" : "no";
    }
}
