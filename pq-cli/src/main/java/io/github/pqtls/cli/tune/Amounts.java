package io.github.pqtls.cli.tune;

import io.github.pqtls.internal.text.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one column's numbers, each perhaps with a unit, as nanoseconds. */
final class Amounts {
    private static final Pattern AMOUNT =
            Pattern.compile("'?([-+−]?)([.,]?\\d(?:[\\d.,'’_ ]{0,40}\\d)?\\.?)([eE][-+]?\\d{1,2})? ?(\\p{L}*)");
    private static final Pattern POINT =
            Pattern.compile("(?:\\d*|[1-9]\\d{0,2}(?:[,'’_ ]\\d{2,3})*[,'’_ ]\\d{3})(?:\\.\\d*)?");
    private static final Pattern COMMA = Pattern.compile("(?:\\d*|[1-9]\\d{0,2}(?:[.'’_ ]\\d{3})+)(?:,\\d+)?");
    private static final Pattern CLOCK = Pattern.compile("(\\d{1,3}):([0-5]\\d):([0-5]\\d(?:[.,]\\d{1,9})?)");
    private static final List<TimeUnit> EPOCH_UNITS =
            List.of(TimeUnit.SECONDS, TimeUnit.MILLISECONDS, TimeUnit.MICROSECONDS, TimeUnit.NANOSECONDS);

    private final TraceOptions.@Nullable DecimalMark mark;
    private final boolean commaLocale;
    private final boolean times;
    private @Nullable TimeUnit unit;

    /**
     * @param examples numbers from the same file, which may show its decimal mark
     * @param times whether these are start times, whose unit an epoch's size gives away
     */
    Amounts(@Nullable TimeUnit unit, boolean times, TraceOptions options, char delimiter, List<String> examples) {
        this.unit = unit;
        this.times = times;
        this.commaLocale = delimiter == ';';
        this.mark = options.decimalMark != null ? options.decimalMark : shownBy(examples);
    }

    static boolean looksLikeOne(String text) {
        Matcher amount = AMOUNT.matcher(text);
        return amount.matches() ? hasNoUnitOrAKnownOne(amount) : Durations.parse(text) != null;
    }

    /** The unit of the numbers that had none of their own. */
    @Nullable
    TimeUnit unit() {
        return unit;
    }

    /** The exception's message completes a sentence that starts with the value. */
    long nanos(String text) {
        Matcher amount = AMOUNT.matcher(text);
        if (!amount.matches() || !hasNoUnitOrAKnownOne(amount)) {
            return spelledOut(text);
        }
        String sign = amount.group(1).replace('−', '-');
        BigDecimal number =
                new BigDecimal(sign + digits(amount.group(2)) + Objects.requireNonNullElse(amount.group(3), ""));
        if (times && number.scale() < 0 && number.precision() - number.scale() >= 10) {
            throw new IllegalArgumentException(
                    "has lost its last digits, as happens in a spreadsheet. Use the original export.");
        }
        TimeUnit own = Durations.unit(amount.group(4));
        try {
            return Durations.nanos(number, own != null ? own : unitOf(number));
        } catch (ArithmeticException e) {
            throw new IllegalArgumentException("is beyond 292 years. Check its unit, or give " + flag() + ".", e);
        }
    }

    private static boolean hasNoUnitOrAKnownOne(Matcher amount) {
        return amount.group(4).isEmpty() || Durations.unit(amount.group(4)) != null;
    }

    private long spelledOut(String text) {
        Matcher clock = CLOCK.matcher(text);
        Duration duration = Durations.parse(
                clock.matches()
                        ? clock.group(1) + "h" + clock.group(2) + "m"
                                + clock.group(3).replace(',', '.') + "s"
                        : text);
        if (duration == null) {
            throw new IllegalArgumentException(
                    times
                            ? "is not a number like the times above it. Correct or remove the row."
                            : "is not a duration such as 12.5 or 12.5ms. Correct it, or give --duration-column another column or none.");
        }
        return duration.toNanos();
    }

    private TimeUnit unitOf(BigDecimal number) {
        if (unit == null && times) {
            // From 2001 to 2096, the four units' ranges do not overlap.
            unit = EPOCH_UNITS.stream()
                    .filter(epoch -> number.doubleValue() * (double) epoch.toNanos(1) >= 1e18
                            && number.doubleValue() * (double) epoch.toNanos(1) < 4e18)
                    .findFirst()
                    .orElse(null);
        }
        if (unit == null) {
            throw new IllegalArgumentException("has no unit, and nor has its header. Give " + flag()
                    + " s, ms, us or ns" + (times ? ", or d for a spreadsheet's serial dates." : "."));
        }
        return unit;
    }

    private String flag() {
        return times ? "--time-unit" : "--duration-unit";
    }

    private String digits(String number) {
        String asPoint =
                mark != TraceOptions.DecimalMark.COMMA && POINT.matcher(number).matches()
                        ? number.replaceAll("[^\\d.]", "")
                        : null;
        if (asPoint != null && (mark != null || (!commaLocale && number.indexOf(',') < 0))) {
            return asPoint;
        }
        String asComma =
                mark != TraceOptions.DecimalMark.POINT && COMMA.matcher(number).matches()
                        ? number.replaceAll("[^\\d,]", "").replace(',', '.')
                        : null;
        if (asPoint != null && asComma != null && !asPoint.equals(asComma)) {
            throw new IllegalArgumentException(
                    "could be " + asPoint + " or " + asComma + ". Give --decimal-mark point or comma.");
        }
        String digits = asPoint != null ? asPoint : asComma;
        if (digits == null) {
            throw new IllegalArgumentException(
                    "is not a number written like the others. Correct it, or check --decimal-mark.");
        }
        return digits;
    }

    private static TraceOptions.@Nullable DecimalMark shownBy(List<String> examples) {
        for (String example : examples) {
            Matcher amount = AMOUNT.matcher(example);
            if (amount.matches()) {
                boolean point = POINT.matcher(amount.group(2)).matches();
                if (point != COMMA.matcher(amount.group(2)).matches()) {
                    return point ? TraceOptions.DecimalMark.POINT : TraceOptions.DecimalMark.COMMA;
                }
            }
        }
        return null;
    }
}
