package io.github.pqtls.cli.report;

import io.github.pqtls.cli.text.Table;
import io.github.pqtls.cli.text.Terminal;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;

/** The report for a terminal. The verdict comes last, where it stays in view. */
final class TextReport {
    private TextReport() {}

    static void print(PrintWriter out, Fleet fleet, Verdict verdict) {
        List<Section> sections = Section.of(fleet);
        for (Section section : sections) {
            out.println(section.label() + ": " + Wording.number(section.total()) + ". " + section.meaning());
            section.tables().forEach((caption, rows) -> {
                if (caption.exception() != null) {
                    out.println("  " + Terminal.text(caption.exception()));
                }
                table(caption.kind(), rows).print(out, "  ");
                if (caption.remedy() != null) {
                    Terminal.paragraph(out, "  Remedy: ", caption.remedy());
                }
                out.println();
            });
        }
        fleet.ignored.forEach(file -> out.println("Ignored, since it is not evidence: " + Terminal.text(file)));
        fleet.problems.forEach(problem -> out.println("Problem: " + problem.message()));
        Wording.idleExceptions(fleet.terms).forEach(sentence -> out.println(Terminal.text(sentence)));
        Wording.basis(fleet).forEach(sentence -> out.println(Terminal.text(sentence)));
        if (!sections.isEmpty()) {
            out.println(Wording.COUNTING);
            out.println();
        }
        // One line, so that a script which keeps the last does not lose the scope.
        out.println(Terminal.text(verdict.headline()));
    }

    private static Table table(Kind kind, List<Row> rows) {
        // Only traffic over TLS has the last two.
        int columns = kind.negotiated() ? 8 : 6;
        String[] header = {
            "Endpoint",
            "Services or libraries",
            Wording.how(kind),
            Wording.counted(kind, rows),
            "Processes",
            "Hosts",
            "Server key",
            "Cipher suite"
        };
        Table table = new Table(Arrays.copyOf(header, columns));
        for (Row row : rows) {
            String[] cells = {
                row.key.endpoint(),
                row.usedBy(),
                row.how(),
                Wording.number(row.count),
                Wording.number(row.processes),
                String.join(", ", row.hosts.list()),
                row.server(),
                row.suite()
            };
            table.row(Arrays.copyOf(cells, columns));
        }
        return table;
    }
}
