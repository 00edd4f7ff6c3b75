package io.github.pqtls.cli.report;

import io.github.pqtls.cli.text.Table;
import io.github.pqtls.cli.text.Terminal;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The report for a terminal. The verdict comes last, where it stays in view. */
final class TextReport {
    private TextReport() {}

    static void print(PrintWriter out, Fleet fleet) {
        for (Kind kind : Kind.values()) {
            Map<Optional<String>, List<Row>> groups = fleet.byRemedy(kind);
            if (!groups.isEmpty()) {
                out.println(kind.label + ": " + Wording.number(fleet.total(kind)) + ". " + kind.meaning);
            }
            groups.forEach((remedy, rows) -> {
                Table table = new Table(Wording.header(kind));
                rows.forEach(row -> table.row(Wording.cells(row)));
                table.print(out, "  ");
                remedy.ifPresent(text -> Terminal.paragraph(out, "  Remedy: ", text));
                out.println();
            });
        }
        fleet.ignored.forEach(file -> out.println("Ignored, since it is not evidence: " + Terminal.text(file)));
        fleet.problems.forEach(problem -> out.println("Problem: " + problem.message()));
        Wording.scope(fleet).forEach(sentence -> out.println(Terminal.text(sentence)));
        out.println(Wording.headline(fleet));
    }
}
