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
import java.util.Objects;
import java.util.stream.Stream;

/** The report for an auditor: one page in ASCII, with no script, that loads nothing. */
final class HtmlReport {
    private static final List<String> HOW_TO_READ = List.of(
            "A TLS connection begins with a key exchange. If that exchange is classical, whoever records the connection "
                    + "today can decrypt it once a large quantum computer exists. A post-quantum exchange adds ML-KEM "
                    + "(FIPS 203), which is believed to prevent that.",
            "Each process counted its own requests, under the key exchange that the server chose for their connection. "
                    + Wording.COUNTING + " The evidence holds no path, header or body.",
            "The verdict is about the traffic that was watched, which the top of this page names. It says nothing of "
                    + "other traffic, or of a process whose file was not given to this report.",
            "The files are not signed, so this report is as trustworthy as the way in which they were collected.");

    private final PrintWriter out;

    private HtmlReport(PrintWriter out) {
        this.out = out;
    }

    static void print(PrintWriter out, Fleet fleet, Verdict verdict, Instant now) {
        new HtmlReport(out).page(fleet, verdict, now);
    }

    private void page(Fleet fleet, Verdict verdict, Instant now) {
        out.println("""
                <!DOCTYPE html>
                <html lang="en">
                <meta charset="utf-8">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
                <title>Post-quantum TLS evidence</title>""");
        out.println("<style>\n" + style() + "</style>\n<main>");
        element("h1", "Post-quantum TLS evidence");
        banner(fleet, verdict);
        element("p", String.join(" ", Wording.basis(fleet)));
        totals(fleet);
        list(
                "Files with a problem",
                fleet.problems.stream().map(Fleet.Problem::message).toList());
        list("Exceptions that accept nothing", Wording.idleExceptions(fleet.terms));
        Section.of(fleet).forEach(this::section);
        list("Files that are not evidence, and were ignored", fleet.ignored);
        element("h2", "How to read this");
        HOW_TO_READ.forEach(paragraph -> element("p", paragraph));
        element("footer", "Made by pqtls " + Version.CURRENT + " at " + now + ". All times are UTC.");
        out.println("</main>\n</html>");
    }

    /** Green is kept for a pass of whole processes with no exception. */
    private void banner(Fleet fleet, Verdict verdict) {
        boolean qualified = verdict.exitCode() == 0 && (!fleet.wholeProcess() || fleet.accepted() > 0);
        out.println("<p class=\"verdict " + (qualified ? "qualified" : verdict.value()) + "\">");
        element("strong", verdict.finding());
        if (verdict.scope() != null) {
            verdict.scope().sentences().forEach(sentence -> element("span", sentence));
        }
        out.println("</p>");
    }

    private void totals(Fleet fleet) {
        out.println("<dl>");
        for (Kind kind : Kind.values()) {
            if (kind == Kind.METADATA && fleet.total(kind) == 0) {
                continue;
            }
            long accepted = fleet.total(kind) - fleet.unaccepted(kind);
            out.println(kind.offends && fleet.unaccepted(kind) > 0 ? "<div class=\"offends\">" : "<div>");
            element("dt", kind.label);
            out.println("<dd>" + Wording.number(fleet.total(kind))
                    + (accepted > 0 ? " <small>(" + Wording.number(accepted) + " accepted)</small>" : "") + "</dd>");
            out.println("</div>");
        }
        out.println("</dl>");
    }

    private void section(Section section) {
        element("h2", section.label());
        element("p", section.meaning());
        section.tables().forEach((caption, rows) -> {
            if (caption.exception() != null) {
                element("h3", caption.exception());
            }
            out.println("<div class=\"scrolls\"><table><thead><tr>");
            Stream.of(
                            "Endpoint, and services or libraries",
                            Wording.how(caption.kind()),
                            Wording.counted(caption.kind(), rows),
                            "Processes and hosts")
                    .forEach(heading -> element("th", heading));
            out.println("</tr></thead><tbody>");
            rows.forEach(this::row);
            out.println("</tbody></table></div>");
            if (caption.remedy() != null) {
                out.println("<p class=\"remedy\"><b>Remedy.</b> " + escape(caption.remedy()) + "</p>");
            }
        });
    }

    private void row(Row row) {
        Kind kind = row.key.kind();
        String how = kind == Kind.REFUSED ? escape(row.how()) : names(row.how());
        if (row.key.tls() != null && kind.sent()) {
            how += detail("Cipher suite: " + row.suite()) + detail("Server key: " + row.server());
        }
        out.println("<tr>");
        cell(names(row.key.endpoint()) + detail(row.usedBy()));
        cell(how);
        out.println("<td title=\"" + Wording.counted(kind, List.of(row)) + "\">" + Wording.number(row.count) + "</td>");
        cell(Wording.some(row.processes, "process", "processes")
                + detail(String.join(", ", row.hosts.list()))
                + detail("First seen: " + second(row.firstSeen))
                + detail("Last seen: " + second(row.lastSeen)));
        out.println("</tr>");
    }

    private void cell(String html) {
        out.println("<td>" + html + "</td>");
    }

    private static String detail(String text) {
        return text.isEmpty() ? "" : "<small>" + names(text) + "</small>";
    }

    /** A browser would break a name at any hyphen, so each gets a box of its own. */
    private static String names(String list) {
        return "<span>" + escape(list).replaceAll("([,:]) ", "$1</span> <span>") + "</span>";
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
