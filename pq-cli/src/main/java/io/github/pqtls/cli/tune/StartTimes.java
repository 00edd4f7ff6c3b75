package io.github.pqtls.cli.tune;

import io.github.pqtls.cli.text.Terminal;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Collects a trace's start times. Whether dates start with the day may show only in a later row. */
final class StartTimes {
    private static final Duration LONGEST_TRACE = Duration.ofDays(366);

    private final @Nullable Timestamps calendar;
    private final Amounts numbers;
    private final boolean timesOfDay;
    private final LongStream.Builder dayFirst = LongStream.builder();
    private final LongStream.Builder monthFirst = LongStream.builder();
    private boolean dayFirstFits = true;
    private boolean monthFirstFits = true;
    private Timestamps.@Nullable Reading first;
    private @Nullable String ambiguous;

    /** The first value decides whether the column holds calendar times or numbers. */
    StartTimes(String example, Amounts numbers, TraceOptions options) {
        this.calendar = Amounts.looksLikeOne(example) ? null : new Timestamps(options);
        this.timesOfDay = Timestamps.isTimeOfDay(example);
        this.numbers = numbers;
    }

    /** The exception's message completes a sentence that starts with the value. */
    void add(int line, String text) {
        Timestamps.Reading reading = read(text);
        Timestamps.Reading origin = first != null ? first : reading;
        first = origin;
        dayFirstFits &= reading.dayFirst() != Timestamps.IMPOSSIBLE;
        monthFirstFits &= reading.monthFirst() != Timestamps.IMPOSSIBLE;
        if (!dayFirstFits && !monthFirstFits) {
            throw new IllegalArgumentException(
                    "has its day and month in the other order than a date above it. Write them alike.");
        }
        long byDay = reading.dayFirst() - origin.dayFirst();
        long byMonth = reading.monthFirst() - origin.monthFirst();
        if (ambiguous == null && byDay != byMonth) {
            ambiguous = "line " + line + ": " + Terminal.quote(text);
        }
        if (!(dayFirstFits && near(reading.dayFirst(), origin.dayFirst()))
                && !(monthFirstFits && near(reading.monthFirst(), origin.monthFirst()))) {
            throw new IllegalArgumentException(
                    timesOfDay
                            ? "is over 12 hours from the first call, and may be on another day. Export the dates too."
                            : "is over a year from the first call. Correct or remove the row, or check the unit.");
        }
        dayFirst.add(byDay);
        monthFirst.add(byMonth);
    }

    /** Nanoseconds from the earliest call. */
    long[] offsets() {
        if (dayFirstFits && monthFirstFits && ambiguous != null) {
            throw new IllegalArgumentException(
                    ambiguous + " could start with its day or its month. Give --date-order dmy or mdy.");
        }
        long[] offsets = (dayFirstFits ? dayFirst : monthFirst).build().toArray();
        long earliest = Arrays.stream(offsets).min().orElse(0);
        Arrays.setAll(offsets, i -> offsets[i] - earliest);
        return offsets;
    }

    private Timestamps.Reading read(String text) {
        if (text.isEmpty()) {
            throw new IllegalArgumentException("is empty. Give the call's start time, or remove the row.");
        }
        if (calendar != null) {
            return calendar.read(text);
        }
        long nanos = numbers.nanos(text);
        return new Timestamps.Reading(nanos, nanos);
    }

    private boolean near(long time, long origin) {
        return Duration.ofNanos(time)
                        .minusNanos(origin)
                        .abs()
                        .compareTo(timesOfDay ? Duration.ofHours(12) : LONGEST_TRACE)
                <= 0;
    }
}
