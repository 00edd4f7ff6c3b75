package io.github.pqtls.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.function.Function;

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
        out.append(element("h1", Report.TITLE)).append("<ul class=\"answer\">");
        report.answer().forEach(sentence -> out.append(element("li", sentence)));
        out.append("</ul>").append(element("p", Report.ERRORS));
        table(out, report.circumstances());
        out.append("<nav>");
        for (Result result : report.results()) {
            out.append("<a href=\"#")
                    .append(escape(result.suite()))
                    .append("\">")
                    .append(escape(result.section().title()))
                    .append("</a> ");
        }
        out.append("</nav>");
        report.results().forEach(result -> section(out, result));
        String echarts = resource(
                "/META-INF/resources/webjars/echarts/" + Environment.version("echarts") + "/dist/echarts.min.js");
        return out + "<script>" + echarts + "</script>\n<script>" + resource("report.js") + "</script></body></html>\n";
    }

    private static void section(StringBuilder out, Result result) {
        Section section = result.section();
        out.append("<section id=\"")
                .append(escape(result.suite()))
                .append("\">")
                .append(element("h2", section.title()));
        out.append(element("p", String.join(" ", section.notes()) + " " + Report.provenance(result)));
        for (Table table : section.allTables()) {
            out.append(element("h3", table.title()));
            if (!table.charts().isEmpty()) {
                out.append("<div class=\"charts\" data-table=\"")
                        .append(escape(new Gson().toJson(table)))
                        .append("\"></div>");
            }
            table(out, table);
        }
        section.quotes()
                .forEach((title, text) -> out.append("<details>")
                        .append(element("summary", title))
                        .append(element("pre", text))
                        .append("</details>"));
        out.append("</section>\n");
    }

    private static void table(StringBuilder out, Table table) {
        Function<String, String> alignment = column -> table.numeric(column) ? "number" : "text";
        out.append("<div class=\"scroll\" tabindex=\"0\"><table><thead><tr>");
        table.columns().forEach(column -> out.append(cell("th", alignment.apply(column), column)));
        out.append("</tr></thead><tbody>");
        for (Map<String, Object> row : table.rows()) {
            out.append("<tr>");
            for (String column : table.columns()) {
                String text = Table.text(row, column);
                String verdict = text.startsWith("met") ? "met" : "missed";
                out.append(cell("td", column.equals("Verdict") ? verdict : alignment.apply(column), text));
            }
            out.append("</tr>\n");
        }
        out.append("</tbody></table></div>");
    }

    private static String cell(String tag, String style, String text) {
        return "<" + tag + " class=\"" + style + "\">" + escape(text) + "</" + tag + ">";
    }

    private static String element(String tag, String text) {
        return "<" + tag + ">" + escape(text) + "</" + tag + ">\n";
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
