package io.github.pqtls.bench.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * One suite's results. {@code answers} follow the report's opening, {@code notes} are paragraphs that say how to read
 * the tables, and {@code quotes} hold texts by their titles, such as the tuner's explanations. {@code rounds} has each
 * trial's median in each round, in microseconds, for {@link Latencies}.
 */
public record Section(
        String title,
        List<String> answers,
        List<String> notes,
        List<Target> targets,
        List<Table> tables,
        Map<String, String> quotes,
        Map<String, double[]> rounds) {

    public Section {
        // Gson passes null for a result that was stored without them.
        rounds = Objects.requireNonNullElseGet(rounds, LinkedHashMap::new);
    }

    public Section(String title) {
        this(
                title,
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new LinkedHashMap<>(),
                new LinkedHashMap<>());
    }

    /** The sentence may come from {@link Wording}. */
    public void answer(String sentence) {
        answers.add(Wording.plain(sentence));
    }

    public void note(String paragraph) {
        notes.add(paragraph);
    }

    public Table table(String title, String... columns) {
        Table table = new Table(title, columns);
        tables.add(table);
        return table;
    }

    List<Table> filledTables() {
        return tables.stream().filter(table -> !table.rows().isEmpty()).toList();
    }

    /** A number from the first row that matches. */
    Optional<Estimate> find(String tableTitle, Map<String, Object> where, String column) {
        return tables.stream()
                .filter(table -> table.title().equals(tableTitle))
                .flatMap(table -> table.rows().stream()
                        .filter(row -> Table.matches(row, where))
                        .flatMap(row -> table.estimate(row, column).stream()))
                .findFirst();
    }
}
