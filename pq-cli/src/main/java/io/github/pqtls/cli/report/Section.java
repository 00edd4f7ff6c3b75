package io.github.pqtls.cli.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows under one heading of the text and the page. */
record Section(String label, String meaning, long total, Map<Caption, List<Row>> tables) {
    static final String ACCEPTED = "Accepted exceptions";

    /** What the rows of one table share. */
    record Caption(
            Kind kind, @Nullable String exception, @Nullable String remedy) {}

    /** Offenders come first, then those that were accepted. */
    static List<Section> of(Fleet fleet) {
        List<Row> rows = fleet.rows();
        List<Section> sections = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            if (kind == Kind.STOPPED) {
                sections.add(accepted(fleet, rows));
            }
            sections.add(new Section(
                    kind.label,
                    kind.meaning,
                    fleet.unaccepted(kind),
                    tables(
                            rows.stream().filter(row -> row.key.kind() == kind && row.key.accepted() == null),
                            row -> new Caption(kind, null, row.remedy()))));
        }
        return sections.stream().filter(section -> !section.tables.isEmpty()).toList();
    }

    private static Section accepted(Fleet fleet, List<Row> rows) {
        Function<Row, AcceptFile.Line> line = row -> Objects.requireNonNull(row.key.accepted());
        return new Section(
                ACCEPTED,
                "These were not shown to be post-quantum, but do not fail the report.",
                fleet.accepted(),
                tables(
                        rows.stream()
                                .filter(row -> row.key.accepted() != null)
                                .sorted(Comparator.comparingInt(
                                        row -> line.apply(row).number())),
                        row -> new Caption(
                                row.key.kind(),
                                row.key.kind().label + ", accepted until "
                                        + line.apply(row).lastDay() + ": "
                                        + line.apply(row).reason(),
                                null)));
    }

    private static Map<Caption, List<Row>> tables(Stream<Row> rows, Function<Row, Caption> caption) {
        return rows.collect(Collectors.groupingBy(caption, LinkedHashMap::new, Collectors.toList()));
    }
}
