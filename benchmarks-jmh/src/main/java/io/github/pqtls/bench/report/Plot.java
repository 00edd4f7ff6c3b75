package io.github.pqtls.bench.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A chart with its numbers picked from the table, as {@code report.js} draws it. */
record Plot(
        Table.Kind kind,
        String title,
        String categoryAxis,
        String valueAxis,
        List<String> categories,
        List<String> series,
        List<Point> points) {

    /** Both ends are null if there is no interval. Only {@code high} is null if samples timed out before it. */
    record Point(
            int category,
            int series,
            double value,
            @Nullable Double low,
            @Nullable Double high) {}

    /** The table's charts that have something to show. */
    static List<Plot> of(Table table) {
        return table.charts().stream()
                .map(chart -> of(table, chart))
                .filter(plot -> !plot.points.isEmpty())
                .toList();
    }

    private static Plot of(Table table, Table.Chart chart) {
        List<Map<String, Object>> rows = table.rows().stream()
                .filter(row -> Table.matches(row, chart.where()))
                .toList();
        List<String> categories = labels(rows, chart.x());
        List<String> series = labels(rows, chart.series());
        List<Point> points = new ArrayList<>();
        for (Map<String, Object> row : rows) {
            table.estimate(row, chart.y())
                    .ifPresent(estimate -> points.add(new Point(
                            categories.indexOf(label(row, chart.x())),
                            series.indexOf(label(row, chart.series())),
                            estimate.value(),
                            finite(estimate.low()),
                            finite(estimate.high()))));
        }
        return new Plot(
                chart.kind(), chart.title(), String.join(", ", chart.x()), chart.y(), categories, series, points);
    }

    /** What the error bars are, or why there are none. */
    String errorBars() {
        if (points.stream().allMatch(point -> point.low() == null)) {
            return "These values have no confidence interval, so there are no error bars.";
        }
        boolean open = points.stream().anyMatch(point -> point.low() != null && point.high() == null);
        return "The error bars are 95% confidence intervals."
                + (open ? " A dashed one has no upper end, because samples timed out." : "");
    }

    private static List<String> labels(List<Map<String, Object>> rows, List<String> columns) {
        return rows.stream().map(row -> label(row, columns)).distinct().toList();
    }

    private static String label(Map<String, Object> row, List<String> columns) {
        return columns.stream().map(column -> Table.text(row, column)).collect(Collectors.joining(", "));
    }

    private static @Nullable Double finite(double value) {
        return Double.isFinite(value) ? value : null;
    }
}
