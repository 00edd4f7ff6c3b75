package io.github.pqtls.cli.tune;

import io.github.pqtls.cli.text.Csv;
import io.github.pqtls.cli.text.Terminal;
import io.github.pqtls.internal.text.Durations;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a trace keeps what. Columns count from 0, and -1 is none.
 *
 * @param firstLine the line of the first call
 * @param date a column of dates that goes with a column of times of day
 */
record Layout(@Nullable Row header, int firstLine, int time, int date, int duration) {
    private static final int MOST_TITLE_ROWS = 30;

    /** Best first. Each matches a column's words, less its unit. */
    private static final List<Pattern> TIME_NAMES = patterns(
            "(request |call )?(start|started|begin|creation)( time| timestamp| at| offset)?",
            "(event |request |call )?(timestamp|time stamp|date ?time)|(event )?time( generated)?|ts|t|offset|epoch|unix( time)?|date",
            ".*\\b(timestamp|start|started)\\b.*");

    private static final List<Pattern> DURATION_NAMES = patterns(
            "(request |call |total )?(duration|latency|elapsed|took)( time)?|time taken|(response|request|call|total) time",
            ".*\\b(duration|latency|elapsed|(processing|response) time)\\b.*");

    private static final Pattern QUALIFIER = Pattern.compile("utc|gmt|local|iso|8601|in");

    static Layout find(List<Row> rows, TraceOptions options) {
        int first = firstCall(rows, options);
        Row call = rows.get(first);
        Row header = first > 0 && isHeader(rows.get(first - 1), call) ? rows.get(first - 1) : null;
        List<String> names = header == null ? List.of() : header.cells();
        int time = options.timeColumn != null
                ? column("--time-column", options.timeColumn, names, call)
                : timeColumn(names, call);
        int date = -1;
        if (Timestamps.isTimeOfDay(call.cell(time))) {
            date = one(
                    columns(call.cells().size(), i -> Timestamps.isDate(call.cell(i))),
                    names,
                    call,
                    "dates",
                    "Join the right one to the times, in one column");
        }
        return new Layout(header, call.line(), time, date, durationColumn(names, call, time, options));
    }

    /** Makes one header of a row of names and a row of their units below it. */
    static List<Row> joinUnits(List<Row> rows) {
        for (int i = 1; i < Math.min(rows.size(), MOST_TITLE_ROWS); i++) {
            Row names = rows.get(i - 1);
            Row units = rows.get(i);
            boolean joins = names.cells().size() >= units.cells().size()
                    && Stream.concat(names.cells().stream(), units.cells().stream())
                            .noneMatch(Layout::isValue)
                    && units.cells().stream().allMatch(cell -> bare(cell).isEmpty() || cell.matches("[(\\[].*[)\\]]"));
            if (joins) {
                List<Row> joined = new ArrayList<>(rows);
                joined.remove(i);
                joined.set(
                        i - 1,
                        new Row(
                                names.line(),
                                IntStream.range(0, names.cells().size())
                                        .mapToObj(c -> (names.cell(c)
                                                        + (bare(units.cell(c)).isEmpty() ? " " + units.cell(c) : ""))
                                                .strip())
                                        .toList()));
                return joined;
            }
        }
        return rows;
    }

    String name(int column) {
        return label(header == null ? List.of() : header.cells(), column);
    }

    /** The unit in a column's name, as in "duration_ms" or "Time (s)". */
    @Nullable
    TimeUnit unit(int column) {
        return header == null
                ? null
                : Csv.words(header.cell(column)).stream()
                        .map(Durations::unit)
                        .filter(Objects::nonNull)
                        .reduce((a, b) -> b)
                        .orElse(null);
    }

    /** The row after a header that names a time; failing that, the first that looks like a call. */
    private static int firstCall(List<Row> rows, TraceOptions options) {
        int end = Math.min(rows.size(), MOST_TITLE_ROWS);
        for (int i = 1; i < end; i++) {
            Row above = rows.get(i - 1);
            Row row = rows.get(i);
            boolean named = above.cells().stream()
                    .anyMatch(name -> name.equalsIgnoreCase(options.timeColumn)
                            || TIME_NAMES.stream()
                                    .anyMatch(pattern ->
                                            pattern.matcher(bare(name)).matches()));
            if (named && isHeader(above, row) && row.cells().stream().anyMatch(Layout::isValue)) {
                return i;
            }
        }
        for (int i = 0; i < end; i++) {
            Row row = rows.get(i);
            boolean headerFollows = IntStream.range(i + 1, end - 1)
                    .anyMatch(j -> isHeader(rows.get(j), rows.get(j + 1))
                            && rows.get(j).cells().size() > 1
                            && !rows.get(j).cells().equals(rows.get(0).cells()));
            if (row.cells().stream().anyMatch(Layout::isValue) && !(headerFollows && !isValue(row.cell(0)) && i < 4)) {
                return i;
            }
        }
        throw new IllegalArgumentException(
                rows.size() < 2
                        ? "it lists no call. Give one row for each call, with its start time."
                        : "line " + rows.get(1).line() + ": "
                                + Terminal.quote(String.join(", ", rows.get(1).cells()))
                                + " holds no time, nor do the rows near it. Write times as 2025-03-01T12:00:00.250Z or as numbers.");
    }

    private static boolean isHeader(Row above, Row call) {
        return above.cells().stream().noneMatch(Layout::isValue)
                && above.cells().size() * 2 >= call.cells().size();
    }

    private static boolean isValue(String cell) {
        return Amounts.looksLikeOne(cell) || Timestamps.looksLikeOne(cell) || Timestamps.isDate(cell);
    }

    private static int timeColumn(List<String> names, Row call) {
        String fix = "Choose one with --time-column";
        for (Pattern pattern : TIME_NAMES) {
            List<Integer> named = columns(
                    names.size(),
                    i -> pattern.matcher(bare(names.get(i))).matches() && !Timestamps.isDate(call.cell(i)));
            if (!named.isEmpty()) {
                return one(named, names, call, "start times", fix);
            }
        }
        int width = call.cells().size();
        List<Integer> found = columns(width, i -> Timestamps.looksLikeOne(call.cell(i)));
        if (found.isEmpty()) {
            found = columns(width, i -> width == 1 || call.cell(i).matches("[1-3]\\d{9}(\\d{3}){0,3}([.,]\\d+)?"));
        }
        if (found.isEmpty()) {
            throw new IllegalArgumentException(
                    "line " + call.line() + ": no column is plainly the start time, with its time of day. " + fix + ": "
                            + describe(columns(width, i -> true), names, call) + ".");
        }
        return one(found, names, call, "start times", fix);
    }

    private static int durationColumn(List<String> names, Row call, int time, TraceOptions options) {
        String wanted = options.durationColumn;
        if (wanted != null) {
            int column = wanted.equalsIgnoreCase("none") ? -1 : column("--duration-column", wanted, names, call);
            if (column == time) {
                throw new IllegalArgumentException("--duration-column names the column of start times. Name another.");
            }
            return column;
        }
        String fix = "Choose one with --duration-column, or give it none";
        for (Pattern pattern : DURATION_NAMES) {
            List<Integer> named = columns(
                    names.size(),
                    i -> i != time && pattern.matcher(bare(names.get(i))).matches());
            if (!named.isEmpty()) {
                return one(named, names, call, "durations", fix);
            }
        }
        // With no header, only a unit in the value tells a duration from any other number.
        return one(
                columns(
                        call.cells().size(),
                        i -> names.isEmpty() && i != time && call.cell(i).matches("[\\d.]+ ?[mnuμ]?s")),
                names,
                call,
                "durations",
                fix);
    }

    private static int column(String flag, String wanted, List<String> names, Row call) {
        int width = Math.max(names.size(), call.cells().size());
        List<Integer> found = columns(names.size(), i -> names.get(i).equalsIgnoreCase(wanted.strip()));
        if (found.isEmpty()) {
            found = columns(names.size(), i -> Csv.words(names.get(i)).equals(Csv.words(wanted)));
        }
        if (found.isEmpty()) {
            found = columns(width, i -> wanted.equals(Integer.toString(i + 1)));
        }
        if (found.isEmpty()) {
            throw new IllegalArgumentException(
                    flag + " " + Terminal.quote(wanted) + " is no column's name or number. There are "
                            + describe(columns(width, i -> true), names, call) + ".");
        }
        return one(found, names, call, "that name", "Give " + flag + " its number");
    }

    private static int one(List<Integer> found, List<String> names, Row call, String what, String fix) {
        if (found.size() > 1) {
            throw new IllegalArgumentException("line " + call.line() + ": several columns could hold " + what + ": "
                    + describe(found, names, call) + ". " + fix + ".");
        }
        return found.isEmpty() ? -1 : found.get(0);
    }

    private static String describe(List<Integer> columns, List<String> names, Row call) {
        return columns.stream()
                .limit(30)
                .map(i -> label(names, i) + " = " + Terminal.quote(call.cell(i)))
                .collect(Collectors.joining(", "));
    }

    private static String label(List<String> names, int column) {
        return "column " + (column + 1) + (column < names.size() ? " (" + Terminal.quote(names.get(column)) + ")" : "");
    }

    private static List<Integer> columns(int width, IntPredicate test) {
        return IntStream.range(0, width).filter(test).boxed().toList();
    }

    private static String bare(String name) {
        return Csv.words(name).stream()
                .filter(word ->
                        Durations.unit(word) == null && !QUALIFIER.matcher(word).matches())
                .collect(Collectors.joining(" "));
    }

    private static List<Pattern> patterns(String... expressions) {
        return Stream.of(expressions).map(Pattern::compile).toList();
    }
}
