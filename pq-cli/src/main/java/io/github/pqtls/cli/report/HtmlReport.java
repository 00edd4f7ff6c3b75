package io.github.pqtls.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.pqtls.cli.text.Terminal;
import io.github.pqtls.internal.evidence.Version;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The report for an auditor: one page in ASCII, with no script, that loads nothing. */
final class HtmlReport {
    private static final List<String> HOW_TO_READ = List.of(
            "A TLS connection begins with a key exchange. If that exchange is classical, whoever records the connection "
                    + "today can decrypt it once a large quantum computer exists. A post-quantum exchange adds ML-KEM "
                    + "(FIPS 203), which is believed to prevent that.",
            "Each process counted its own requests, under the key exchange that the server chose for their connection. "
                    + "A retry counts as a request. The evidence holds no path, header or body.",
            "The evidence covers pq-tls clients and the calls of the AWS SDK for Java 2. It does not cover other "
                    + "libraries, the SDK's look-ups of instance and container credentials, presigned URLs, or a "
                    + "process whose file was not given to this report.",
            "The files are not signed, so this report is as trustworthy as the way in which they were collected.");

    private final PrintWriter out;

    private HtmlReport(PrintWriter out) {
        this.out = out;
    }

    static void print(PrintWriter out, Fleet fleet, Instant now) {
        new HtmlReport(out).page(fleet, now);
    }

    private void page(Fleet fleet, Instant now) {
        out.println("""
                <!DOCTYPE html>
                <html lang="en">
                <meta charset="utf-8">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
                <title>Post-quantum TLS evidence</title>""");
        out.println("<style>\n" + style() + "</style>\n<main>");
        element("h1", "Post-quantum TLS evidence");
        out.println("<p class=\"verdict " + fleet.verdict() + "\">" + escape(Wording.headline(fleet)) + "</p>");
        element("p", String.join(" ", Wording.scope(fleet)));
        totals(fleet);
        list(
                "Files with a problem",
                fleet.problems.stream().map(Fleet.Problem::message).toList());
        for (Kind kind : Kind.values()) {
            section(kind, fleet.byRemedy(kind));
        }
        list("Files that are not evidence, and were ignored", fleet.ignored);
        element("h2", "How to read this");
        HOW_TO_READ.forEach(paragraph -> element("p", paragraph));
        element("footer", "Made by pqtls " + Version.CURRENT + " at " + now + ". All times are UTC.");
        out.println("</main>\n</html>");
    }

    private void totals(Fleet fleet) {
        out.println("<dl>");
        for (Kind kind : Kind.values()) {
            out.println(kind.offends && fleet.total(kind) > 0 ? "<div class=\"offends\">" : "<div>");
            element("dt", kind.label);
            element("dd", Wording.number(fleet.total(kind)));
            out.println("</div>");
        }
        out.println("</dl>");
    }

    private void section(Kind kind, Map<Optional<String>, List<Row>> groups) {
        if (!groups.isEmpty()) {
            element("h2", kind.label);
            element("p", kind.meaning);
        }
        groups.forEach((remedy, rows) -> {
            out.println("<div class=\"scrolls\"><table>");
            row("th", Wording.header(kind), "First and last seen");
            rows.forEach(row -> row("td", Wording.cells(row), second(row.firstSeen) + " " + second(row.lastSeen)));
            out.println("</table></div>");
            remedy.ifPresent(text -> out.println("<p class=\"remedy\"><b>Remedy.</b> " + escape(text) + "</p>"));
        });
    }

    private void row(String tag, String[] cells, String last) {
        out.println("<tr>");
        Stream.of(cells).forEach(cell -> element(tag, cell));
        element(tag, last);
        out.println("</tr>");
    }

    private void list(String heading, List<String> items) {
        if (!items.isEmpty()) {
            element("h2", heading);
            out.println("<ul>");
            items.forEach(item -> element("li", item));
            out.println("</ul>");
        }
    }

    private void element(String tag, String text) {
        out.println("<" + tag + ">" + escape(text) + "</" + tag + ">");
    }

    private static Instant second(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS);
    }

    private static String escape(String text) {
        StringBuilder safe = new StringBuilder();
        Terminal.text(text).codePoints().forEach(c -> {
            if (c > '~' || "<>&\"'".indexOf(c) >= 0) {
                safe.append("&#").append(c).append(';');
            } else {
                safe.append((char) c);
            }
        });
        return safe.toString();
    }

    private static String style() {
        try (InputStream in = HtmlReport.class.getResourceAsStream("report.css")) {
            return new String(Objects.requireNonNull(in).readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
