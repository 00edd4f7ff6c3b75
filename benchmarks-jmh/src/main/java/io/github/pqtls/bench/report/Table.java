package io.github.pqtls.bench.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Rows of texts and numbers by column name. A row may leave a column out. A column whose name starts with ± is the
 * error of the one before it.
 */
public record Table(String title, List<String> columns, List<Map<String, Object>> rows, List<Chart> charts) {
    private static final String LOW = " low";
    private static final String HIGH = " high";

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

    /**
     * One cell for each column, except that an {@link Estimate} also fills the ± after it. Null and numbers that are not
     * finite stay empty.
     */
    public void row(@Nullable Object... cells) {
        Map<String, Object> row = new LinkedHashMap<>();
        int next = 0;
        for (Object cell : cells) {
            String column = columns.get(next++);
            if (cell instanceof Estimate estimate) {
                put(row, column, estimate.value());
                put(row, columns.get(next++), estimate.error());
                // An interval can be lopsided, so a chart needs both ends.
                put(row, column + LOW, estimate.low());
                put(row, column + HIGH, estimate.high());
            } else {
                put(row, column, cell);
            }
        }
        if (next != columns.size()) {
            throw new IllegalStateException(next + " cells for the columns " + columns);
        }
        rows.add(row);
    }

    private static void put(Map<String, Object> row, String key, @Nullable Object cell) {
        if (cell instanceof Number number) {
            if (Double.isFinite(number.doubleValue())) {
                row.put(key, number);
            }
        } else if (cell != null) {
            row.put(key, cell.toString());
        }
    }

    public void chart(
            Kind kind, String title, List<String> x, List<String> series, String y, Map<String, Object> where) {
        charts.add(new Chart(kind, title, x, series, y, where));
    }

    boolean numeric(String column) {
        return rows.stream().anyMatch(row -> row.get(column) instanceof Number);
    }

    /** A cell with its interval. An end that is not known is NaN. */
    Optional<Estimate> estimate(Map<String, Object> row, String column) {
        double value = number(row, column);
        if (Double.isNaN(value)) {
            return Optional.empty();
        }
        if (row.containsKey(column + LOW)) {
            return Optional.of(new Estimate(value, number(row, column + LOW), number(row, column + HIGH)));
        }
        // The first release stored only the ±.
        int next = columns.indexOf(column) + 1;
        boolean hasError = next < columns.size() && columns.get(next).startsWith("±");
        return Optional.of(Estimate.around(value, hasError ? number(row, columns.get(next)) : Double.NaN));
    }

    /** Each wanted value may be a list of choices. Texts are compared, since JSON turns an int into a double. */
    static boolean matches(Map<String, Object> row, Map<String, Object> where) {
        return where.entrySet().stream().allMatch(wanted -> {
            List<?> choices = wanted.getValue() instanceof List<?> list ? list : List.of(wanted.getValue());
            return choices.stream().anyMatch(choice -> text(choice).equals(text(row, wanted.getKey())));
        });
    }

    static String text(Map<String, Object> row, String column) {
        return text(row.getOrDefault(column, ""));
    }

    private static String text(Object cell) {
        return cell instanceof Number number ? Numbers.format(number.doubleValue()) : cell.toString();
    }

    private static double number(Map<String, Object> row, String key) {
        return row.get(key) instanceof Number number ? number.doubleValue() : Double.NaN;
    }
}
