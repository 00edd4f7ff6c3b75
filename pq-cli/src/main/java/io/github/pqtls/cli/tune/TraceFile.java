package io.github.pqtls.cli.tune;

import io.github.pqtls.cli.text.Terminal;
import io.github.pqtls.cli.text.TextFile;
import io.github.pqtls.internal.text.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Reads a CSV export with one row for each call. It asks where a file is ambiguous, and notes what it concluded. */
final class TraceFile {
    private static final int MOST_CALLS = 1_000_000;
    private static final int MOST_MEBIBYTES = 1024;
    private static final long MISSING = -1;
    /** A load balancer writes -1 for a call that got no answer. */
    private static final Pattern NO_VALUE =
            Pattern.compile("|[-–—]|-1(\\.0+)?|#?n/?a|null|none|nan", Pattern.CASE_INSENSITIVE);

    private static final Pattern SUMMARY =
            Pattern.compile("(grand )?totals?:?|sum|average|\\(?\\d+ rows?( \\w+)?\\)?", Pattern.CASE_INSENSITIVE);

    private final Layout layout;
    private final Amounts timeAmounts;
    private final Amounts durationAmounts;
    private final StartTimes starts;
    private final LongStream.Builder durations = LongStream.builder();
    private final List<String> notes = new ArrayList<>();
    private final int width;
    private int calls;

    private TraceFile(List<Row> preview, char delimiter, TraceOptions options) {
        this.layout = Layout.find(preview, options);
        List<Row> data =
                preview.stream().filter(row -> row.line() >= layout.firstLine()).toList();
        List<String> examples = data.stream()
                .flatMap(row -> Stream.of(row.cell(layout.time()), row.cell(layout.duration())))
                .toList();
        this.timeAmounts = new Amounts(
                options.timeUnit != null ? options.timeUnit : layout.unit(layout.time()),
                true,
                options,
                delimiter,
                examples);
        this.durationAmounts = new Amounts(
                options.durationUnit != null ? options.durationUnit : layout.unit(layout.duration()),
                false,
                options,
                delimiter,
                examples);
        this.starts = new StartTimes(time(data.get(0)), timeAmounts, options);
        Row header = layout.header();
        // An unquoted comma inside a value shifts the columns after it. Other delimiters are not found in values.
        this.width = header != null && delimiter == ',' ? header.cells().size() : Integer.MAX_VALUE;
        if (preview.size() - data.size() > (header == null ? 0 : 1)) {
            notes.add("The lines before line " + (header == null ? layout.firstLine() : header.line())
                    + " were skipped as a title.");
        }
    }

    static Trace read(String file, TraceOptions options) {
        return TextFile.read(file, MOST_MEBIBYTES, text -> {
            try {
                return parse(new Rows(text), options);
            } catch (IllegalArgumentException e) {
                String problem = String.valueOf(e.getMessage());
                String name = TextFile.name(file);
                throw problem.startsWith(name + " ")
                        ? e
                        : new IllegalArgumentException(name + (problem.startsWith("line ") ? ", " : ": ") + problem, e);
            }
        });
    }

    private static Trace parse(Rows rows, TraceOptions options) throws IOException {
        List<Row> preview = Layout.joinUnits(rows.preview());
        TraceFile trace = new TraceFile(preview, rows.delimiter, options);
        preview.forEach(trace::add);
        for (Row row; (row = rows.next()) != null; ) {
            trace.add(row);
        }
        return trace.finish();
    }

    private void add(Row row) {
        Row header = layout.header();
        if (row.line() < layout.firstLine() || (header != null && row.cells().equals(header.cells()))) {
            return;
        }
        if (SUMMARY.matcher(row.cell(0)).matches() && !Timestamps.looksLikeOne(time(row)) && notes.size() < 10) {
            notes.add("Line " + row.line() + " was skipped as a summary.");
            return;
        }
        if (row.cells().size() > width) {
            throw new IllegalArgumentException(
                    "line " + row.line() + ": " + Terminal.quote(String.join(",", row.cells()))
                            + " has more cells than the header. Put quotes around values that hold a comma, or name every column.");
        }
        if (++calls > MOST_CALLS) {
            throw new IllegalArgumentException("it has more calls than the limit of 1,000,000. Give a shorter period.");
        }
        try {
            starts.add(row.line(), time(row));
        } catch (IllegalArgumentException e) {
            throw at(row, layout.time(), time(row), e);
        }
        if (layout.duration() >= 0) {
            try {
                durations.add(duration(row.cell(layout.duration())));
            } catch (IllegalArgumentException e) {
                throw at(row, layout.duration(), row.cell(layout.duration()), e);
            }
        }
    }

    private String time(Row row) {
        return (layout.date() < 0 ? "" : row.cell(layout.date()) + " ") + row.cell(layout.time());
    }

    private long duration(String text) {
        if (NO_VALUE.matcher(text).matches()) {
            return MISSING;
        }
        long nanos = durationAmounts.nanos(text);
        if (nanos < 0 || nanos > TimeUnit.DAYS.toNanos(1)) {
            throw new IllegalArgumentException("is negative or over a day. Correct it, or check --duration-unit.");
        }
        return nanos;
    }

    private IllegalArgumentException at(Row row, int column, String value, IllegalArgumentException problem) {
        return new IllegalArgumentException(
                "line " + row.line() + ", " + layout.name(column) + ": " + Terminal.quote(value) + " "
                        + problem.getMessage(),
                problem);
    }

    private Trace finish() {
        long[] offsets = starts.offsets();
        long[] lengths = durations.build().toArray();
        long[] known = Arrays.stream(lengths)
                .filter(length -> length != MISSING)
                .sorted()
                .toArray();
        notes.add(
                0,
                "Read " + calls + " calls over "
                        + Text.duration(Arrays.stream(offsets).max().orElse(0)) + ": start times from "
                        + layout.name(layout.time()) + in(timeAmounts) + ", and "
                        + (known.length == 0
                                ? "no durations"
                                : "durations from " + layout.name(layout.duration()) + in(durationAmounts))
                        + ".");
        if (known.length > 0 && known.length < lengths.length) {
            long median = known[known.length / 2];
            Arrays.setAll(lengths, i -> lengths[i] == MISSING ? median : lengths[i]);
            notes.add((lengths.length - known.length) + " of the calls had no duration, and got the median, "
                    + Text.duration(median) + ".");
        }
        warnIfCoarse(offsets);
        return new Trace(asDurations(offsets), known.length == 0 ? null : asDurations(lengths), notes);
    }

    private void warnIfCoarse(long[] offsets) {
        if (Arrays.stream(offsets).anyMatch(offset -> offset % TimeUnit.SECONDS.toNanos(1) != 0)) {
            return;
        }
        long[] sorted = Arrays.stream(offsets).sorted().toArray();
        if (IntStream.range(1, sorted.length).anyMatch(i -> sorted[i] == sorted[i - 1])) {
            notes.add(
                    "Warning: the start times are whole seconds or coarser, so calls that share one count as "
                            + "simultaneous, which overstates concurrency and the pool's size. Export milliseconds, or use --rate.");
        }
    }

    private static String in(Amounts amounts) {
        TimeUnit unit = amounts.unit();
        return unit == null ? "" : " in " + unit.name().toLowerCase(Locale.ROOT);
    }

    /** A view, since a million Durations would take three times the memory. */
    private static List<Duration> asDurations(long[] nanos) {
        return new AbstractList<>() {
            @Override
            public Duration get(int index) {
                return Duration.ofNanos(nanos[index]);
            }

            @Override
            public int size() {
                return nanos.length;
            }
        };
    }
}
