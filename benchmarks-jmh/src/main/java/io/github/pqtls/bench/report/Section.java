package io.github.pqtls.bench.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One suite's results. {@code answers} open the report, {@code notes} say how to read the tables, and {@code quotes}
 * hold texts by their titles, such as the tuner's explanations.
 */
public record Section(
        String title,
        List<String> answers,
        List<String> notes,
        List<Target> targets,
        List<Table> tables,
        Map<String, String> quotes) {

    public Section(String title) {
        this(title, new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new LinkedHashMap<>());
    }

    public Table table(String title, String... columns) {
        Table table = new Table(title, columns);
        tables.add(table);
        return table;
    }

    /** The targets, if any, and then the other tables. */
    List<Table> allTables() {
        Table verdicts = new Table("Targets", "Target", "Goal", "Measured", "95% interval", "Verdict");
        for (Target target : targets) {
            Estimate measured = target.measured();
            verdicts.row(
                    target.name(),
                    target.goal(),
                    measured.value(),
                    measured.error() == 0 || Double.isNaN(measured.error())
                            ? null
                            : Numbers.format(measured.low()) + " to " + Numbers.format(measured.high()),
                    target.verdict());
        }
        return Stream.concat(Stream.of(verdicts), tables.stream())
                .filter(table -> !table.rows().isEmpty())
                .toList();
    }
}
