package io.github.pqtls.bench.report;

import java.util.function.Function;
import java.util.stream.Collectors;

/** The report as Markdown. Its headings start at the second level, to fit into a page. */
final class Markdown {
    private Markdown() {}

    static String render(Report report) {
        StringBuilder out = new StringBuilder("## " + Report.TITLE + "\n\n");
        report.answer()
                .forEach(sentence -> out.append("- ").append(escape(sentence)).append('\n'));
        out.append('\n').append(Report.ERRORS).append("\n\n");
        table(out, report.circumstances());
        for (Result result : report.results()) {
            Section section = result.section();
            out.append("### ").append(escape(section.title())).append("\n\n");
            section.notes().forEach(note -> out.append(escape(note)).append('\n'));
            out.append(escape(Report.provenance(result))).append("\n\n");
            for (Table table : section.allTables()) {
                out.append("**").append(escape(table.title())).append("**\n\n");
                table(out, table);
            }
            section.quotes().forEach((title, text) -> {
                out.append("<details><summary>").append(Html.escape(title)).append("</summary>\n\n");
                text.lines().forEach(line -> out.append("    ").append(line).append('\n'));
                out.append("\n</details>\n\n");
            });
        }
        return out.toString().stripTrailing() + "\n";
    }

    private static void table(StringBuilder out, Table table) {
        line(out, table, Markdown::escape);
        line(out, table, column -> table.numeric(column) ? "--:" : "---");
        table.rows().forEach(row -> line(out, table, column -> escape(Table.text(row, column))));
        out.append('\n');
    }

    private static void line(StringBuilder out, Table table, Function<String, String> cell) {
        out.append(table.columns().stream().map(cell).collect(Collectors.joining(" | ", "| ", " |\n")));
    }

    private static String escape(String text) {
        return text.replaceAll("[\\\\`*_\\[\\]<>|&]", "\\\\$0").replaceAll("\\p{Cntrl}", " ");
    }
}
