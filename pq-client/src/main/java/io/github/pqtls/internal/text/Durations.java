package io.github.pqtls.internal.text;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Durations as people type them: 250ms, 1.5 s, 1m30s, 2 hours, PT5S. */
public final class Durations {
    private static final Pattern PART =
            Pattern.compile("\\s*(\\d{1,19}(?:\\.\\d{0,18})?|\\.\\d{1,18})\\s*(\\p{L}+)\\s*");

    private Durations() {}

    /** The unit that a word names, or null. */
    public static @Nullable TimeUnit unit(String word) {
        return switch (word.toLowerCase(Locale.ROOT).replaceAll("[µμ]", "u")) {
            case "ns", "nsec", "nano", "nanos", "nanosecond", "nanoseconds" -> TimeUnit.NANOSECONDS;
            case "us", "usec", "micro", "micros", "microsecond", "microseconds" -> TimeUnit.MICROSECONDS;
            case "ms", "msec", "msecs", "milli", "millis", "millisecond", "milliseconds" -> TimeUnit.MILLISECONDS;
            case "s", "sec", "secs", "second", "seconds" -> TimeUnit.SECONDS;
            case "m", "min", "mins", "minute", "minutes" -> TimeUnit.MINUTES;
            case "h", "hr", "hrs", "hour", "hours" -> TimeUnit.HOURS;
            case "d", "day", "days" -> TimeUnit.DAYS;
            default -> null;
        };
    }

    /** Throws an ArithmeticException beyond 292 years. */
    public static long nanos(BigDecimal amount, TimeUnit unit) {
        return amount.multiply(BigDecimal.valueOf(unit.toNanos(1)))
                .setScale(0, RoundingMode.HALF_UP)
                .longValueExact();
    }

    /** Null if the text is no duration, is negative or is beyond 292 years. */
    public static @Nullable Duration parse(String text) {
        try {
            if (text.strip().regionMatches(true, 0, "P", 0, 1)) {
                Duration iso = Duration.parse(text.strip());
                return iso.toNanos() < 0 ? null : iso;
            }
            return text.strip().equals("0") ? Duration.ZERO : sum(text);
        } catch (DateTimeParseException | ArithmeticException e) {
            return null;
        }
    }

    private static @Nullable Duration sum(String text) {
        Matcher part = PART.matcher(text);
        long total = 0;
        int at = 0;
        do {
            TimeUnit unit = part.region(at, text.length()).lookingAt() ? unit(part.group(2)) : null;
            if (unit == null) {
                return null;
            }
            total = Math.addExact(total, nanos(new BigDecimal(part.group(1)), unit));
            at = part.end();
        } while (at < text.length());
        return Duration.ofNanos(total);
    }
}
