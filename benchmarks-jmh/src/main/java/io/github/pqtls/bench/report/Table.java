package io.github.pqtls.bench.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows of texts and numbers by column name. A row may leave a column out. */
public record Table(String title, List<String> columns, List<Map<String, Object>> rows, List<Chart> charts) {

    /**
     * A chart of the column {@code y} over the values of {@code x}, with a series for each value of {@code series},
     * from the rows that match {@code where}.
     */
    public record Chart(
            Kind kind, String title, List<String> x, List<String> series, String y, Map<String, Object> where) {}

    public enum Kind {
        BARS,
        LOG_BARS,
        LINES,
        LOG_LINES
    }

    public Table(String title, String... columns) {
        this(title, List.of(columns), new ArrayList<>(), new ArrayList<>());
    }

    /** One cell for each column. Null and numbers that are not finite stay empty. */
    public void row(@Nullable Object... cells) {
        if (cells.length != columns.size()) {
            throw new IllegalStateException(cells.length + " cells for the columns " + columns);
        }
        Map<String, Object> row = new LinkedHashMap<>();
        for (int i = 0; i < cells.length; i++) {
            Object cell = cells[i];
            if (cell instanceof Number number) {
                if (Double.isFinite(number.doubleValue())) {
                    row.put(columns.get(i), number);
                }
            } else if (cell != null) {
                row.put(columns.get(i), cell.toString());
            }
        }
        rows.add(row);
    }

    public void chart(
            Kind kind, String title, List<String> x, List<String> series, String y, Map<String, Object> where) {
        charts.add(new Chart(kind, title, x, series, y, where));
    }

    boolean numeric(String column) {
        return rows.stream().anyMatch(row -> row.get(column) instanceof Number);
    }

    static String text(Map<String, Object> row, String column) {
        Object cell = row.getOrDefault(column, "");
        return cell instanceof Number number ? Numbers.format(number.doubleValue()) : cell.toString();
    }
}
