package io.github.pqtls.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The report as one page that loads nothing. Only its charts need scripts. */
final class Html {
    private Html() {}

    static String render(Report report) {
        StringBuilder out = new StringBuilder("""
                <!DOCTYPE html>
                <html lang="en"><head><meta charset="utf-8">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                """);
        out.append(element("title", Report.TITLE))
                .append("<style>")
                .append(resource("report.css"))
                .append("</style></head><body>");
        opening(out, new Opening(report.results()));
        Table circumstances = report.circumstances();
        Scorecard scorecard = new Scorecard(report.results());
        out.append(element("h2", "Contents")).append("<nav>").append(link("terms", Glossary.TITLE));
        report.results()
                .forEach(result ->
                        out.append(link(result.suite(), result.section().title())));
        out.append(link("hardware", circumstances.title()))
                .append(scorecard.tables().isEmpty() ? "" : link("targets", Scorecard.TITLE))
                .append("</nav>");
        section(out, "terms", Glossary.TITLE, () -> list(out, Glossary.SENTENCES, Html::marked));
        for (Result result : report.results()) {
            section(out, result.suite(), result.section().title(), () -> result(out, result));
        }
        section(out, "hardware", circumstances.title(), () -> table(out, circumstances));
        if (!scorecard.tables().isEmpty()) {
            section(out, "targets", Scorecard.TITLE, () -> {
                out.append(element("p", Scorecard.INTRODUCTION + " " + scorecard.tally()));
                scorecard.tables().forEach(table -> table(out.append(element("h3", table.title())), table));
            });
        }
        String echarts = resource(
                "/META-INF/resources/webjars/echarts/" + Environment.version("echarts") + "/dist/echarts.min.js");
        return out + "<script>" + echarts + "</script>\n<script>" + resource("report.js") + "</script></body></html>\n";
    }

    private static void opening(StringBuilder out, Opening opening) {
        out.append("<header>").append(element("h1", Report.TITLE)).append(element("p", Opening.INTRODUCTION));
        opening.cautions().forEach(caution -> out.append(element("p", "caution", caution)));
        out.append("<div class=\"answers\">");
        for (Opening.Question question : opening.questions()) {
            out.append("<div>").append(element("h2", question.heading()));
            list(out, question.sentences(), Html::marked);
            out.append("</div>");
        }
        out.append("</div>");
        opening.chart().ifPresent(table -> {
            out.append("<figure><div class=\"charts\">");
            Plot.of(table)
                    .forEach(plot -> out.append("<div>").append(plot(plot)).append("</div>"));
            out.append("</div>")
                    .append(element("figcaption", opening.caption()))
                    .append("</figure>");
        });
        out.append("</header>\n");
        if (!opening.findings().isEmpty()) {
            section(out, "findings", Report.FINDINGS, () -> list(out, opening.findings(), Html::escape));
        }
    }

    private static void section(StringBuilder out, String id, String title, Runnable body) {
        out.append("<section id=\"").append(escape(id)).append("\">").append(element("h2", title));
        body.run();
        out.append("</section>\n");
    }

    private static void result(StringBuilder out, Result result) {
        Section section = result.section();
        section.notes().forEach(note -> out.append(element("p", note)));
        for (Table table : section.filledTables()) {
            out.append(element("h3", table.title())).append("<div class=\"charts\">");
            for (Plot plot : Plot.of(table)) {
                out.append("<figure>")
                        .append(plot(plot))
                        .append(element("figcaption", plot.errorBars()))
                        .append("</figure>");
            }
            out.append("</div>");
            table(out, table);
        }
        section.quotes()
                .forEach((title, text) -> out.append("<details>")
                        .append(element("summary", title))
                        .append(element("pre", text))
                        .append("</details>"));
        out.append(element("p", "provenance", Report.provenance(result)));
    }

    private static String plot(Plot plot) {
        return element("h4", plot.title()) + "<div data-plot=\"" + escape(new Gson().toJson(plot)) + "\"></div>";
    }

    private static void list(StringBuilder out, List<String> items, UnaryOperator<String> format) {
        out.append("<ul>");
        items.forEach(item -> out.append("<li>").append(format.apply(item)).append("</li>\n"));
        out.append("</ul>");
    }

    private static String link(String id, String text) {
        return "<a href=\"#" + escape(id) + "\">" + escape(text) + "</a> ";
    }

    private static void table(StringBuilder out, Table table) {
        Function<String, String> alignment = column -> table.numeric(column) ? "number" : "text";
        out.append("<div class=\"scroll\" tabindex=\"0\"><table><thead><tr>");
        table.columns().forEach(column -> out.append(element("th", alignment.apply(column), column)));
        out.append("</tr></thead><tbody>");
        for (Map<String, Object> row : table.rows()) {
            out.append("<tr>");
            for (String column : table.columns()) {
                String text = Table.text(row, column);
                String verdict = text.startsWith("met") ? "met" : "missed";
                out.append(element("td", column.equals("Verdict") ? verdict : alignment.apply(column), text));
            }
            out.append("</tr>\n");
        }
        out.append("</tbody></table></div>");
    }

    private static String element(String tag, String style, String text) {
        return "<" + tag + " class=\"" + style + "\">" + escape(text) + "</" + tag + ">";
    }

    private static String element(String tag, String text) {
        return "<" + tag + ">" + escape(text) + "</" + tag + ">\n";
    }

    /** A verdict stands out, and the interval after it steps back. */
    private static String marked(String text) {
        return escape(text)
                .replaceAll("(?<=\\*\\* )\\([^()]*\\d[^()]*\\)", "<small>$0</small>")
                .replaceAll("\\*\\*(.+?)\\*\\*", "<strong>$1</strong>");
    }

    static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }

    private static String resource(String name) {
        try (InputStream in = requireNonNull(Html.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
