package io.github.pqtls.bench.report;

import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The report as Markdown. Its headings start at the second level, to fit into a page. */
final class Markdown {
    private Markdown() {}

    static String render(Report report) {
        StringBuilder out = new StringBuilder("## " + Report.TITLE + "\n\n");
        opening(out, new Opening(report.results()));
        heading(out, Glossary.TITLE);
        list(out, Glossary.SENTENCES, Markdown::marked);
        report.results().forEach(result -> section(out, result));
        Table circumstances = report.circumstances();
        heading(out, circumstances.title());
        table(out, circumstances);
        Scorecard scorecard = new Scorecard(report.results());
        if (!scorecard.tables().isEmpty()) {
            heading(out, Scorecard.TITLE);
            paragraph(out, Scorecard.INTRODUCTION + " " + scorecard.tally());
            scorecard.tables().forEach(table -> titledTable(out, table));
        }
        return out.toString().stripTrailing() + "\n";
    }

    private static void opening(StringBuilder out, Opening opening) {
        paragraph(out, Opening.INTRODUCTION);
        opening.cautions().forEach(caution -> paragraph(out.append("> "), caution));
        for (Opening.Question question : opening.questions()) {
            heading(out, question.heading());
            list(out, question.sentences(), Markdown::marked);
        }
        opening.chart().ifPresent(table -> {
            titledTable(out, table);
            paragraph(out, opening.caption());
        });
        if (!opening.findings().isEmpty()) {
            heading(out, Report.FINDINGS);
            list(out, opening.findings(), Markdown::escape);
        }
    }

    private static void section(StringBuilder out, Result result) {
        Section section = result.section();
        heading(out, section.title());
        section.notes().forEach(note -> paragraph(out, note));
        section.filledTables().forEach(table -> titledTable(out, table));
        section.quotes().forEach((title, text) -> {
            out.append("<details><summary>").append(Html.escape(title)).append("</summary>\n\n");
            text.lines().forEach(line -> out.append("    ").append(line).append('\n'));
            out.append("\n</details>\n\n");
        });
        paragraph(out, Report.provenance(result));
    }

    private static void heading(StringBuilder out, String text) {
        paragraph(out.append("### "), text);
    }

    private static void paragraph(StringBuilder out, String text) {
        out.append(escape(text)).append("\n\n");
    }

    private static void list(StringBuilder out, List<String> items, UnaryOperator<String> format) {
        items.forEach(item -> out.append("- ").append(format.apply(item)).append('\n'));
        out.append('\n');
    }

    private static void titledTable(StringBuilder out, Table table) {
        out.append("**").append(escape(table.title())).append("**\n\n");
        table(out, table);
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

    private static String marked(String text) {
        return escape(text).replace("\\*\\*", "**");
    }

    private static String escape(String text) {
        return text.replaceAll("[\\\\`*_\\[\\]<>|&]", "\\\\$0").replaceAll("\\p{Cntrl}", " ");
    }
}
