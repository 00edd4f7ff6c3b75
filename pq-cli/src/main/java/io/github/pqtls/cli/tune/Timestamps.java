package io.github.pqtls.cli.tune;

import io.github.pqtls.internal.text.Text;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads calendar times as nanoseconds since the epoch. One pattern takes the date, the time and the zone apart, since
 * exports combine their spellings more freely than a list of formats could follow.
 */
final class Timestamps {
    /** What a date gives when it is read in an order that does not fit it. */
    static final long IMPOSSIBLE = Long.MIN_VALUE;

    private static final String TIME =
            "(?<h>\\d{1,2}):(?<m>\\d\\d)(?::(?<s>\\d\\d)(?:[.,:](?<f>\\d{1,9})\\d*)?)? ?(?<half>[AP]\\.?M\\b\\.?)?"
                    + " ?\\(?(?<zone>Z|UTC|GMT|(?:UTC|GMT)?[-+]\\d{1,2}(?::?\\d\\d)?)?\\)? ?(?:\\[[\\w/+-]+]|\\(?(?<abbreviation>[A-Z]{2,5})\\)?)?";
    private static final Pattern STAMP = Pattern.compile(
            "['\\[]?(?:(?<date>.{6,40}?)(?:,? @ | at |, |[T _:]) ?)?" + TIME + "]?", Pattern.CASE_INSENSITIVE);
    private static final Pattern COMPACT = Pattern.compile("^(\\d{4})(\\d\\d)(\\d\\d)T(\\d\\d)(\\d\\d)(\\d\\d)");
    private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})[-/.](\\d{1,2})[-/.](\\d{1,2})");
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d{1,2})([-/.]) ?(\\d{1,2})[-/.] ?(\\d{4}|\\d\\d)");
    private static final Pattern NAMED = Pattern.compile(
            "(?:[a-z]{3,9},? )?(?:(\\d{1,2})(?:st|nd|rd|th|\\.)?[-/ ]([a-z]{3,9})\\.?|([a-z]{3,9})\\.? (\\d{1,2})(?:st|nd|rd|th)?),?[-/ ](\\d{4}|\\d\\d)",
            Pattern.CASE_INSENSITIVE);

    /** A time under both orders of day and month. They are equal where the date is plain. */
    record Reading(long dayFirst, long monthFirst) {}

    private final TraceOptions options;
    private @Nullable String clock;

    Timestamps(TraceOptions options) {
        this.options = options;
    }

    static boolean looksLikeOne(String text) {
        Matcher stamp = stamp(text);
        return stamp != null && (stamp.group("date") == null || isDate(stamp.group("date")));
    }

    static boolean isTimeOfDay(String text) {
        Matcher stamp = stamp(text);
        return stamp != null && stamp.group("date") == null;
    }

    static boolean isDate(String text) {
        return YEAR_FIRST.matcher(text).matches()
                || YEAR_LAST.matcher(text).matches()
                || NAMED.matcher(text).matches();
    }

    /** The exception's message completes a sentence that starts with the value. */
    Reading read(String text) {
        Matcher stamp = stamp(text);
        if (stamp == null || (stamp.group("date") != null && !isDate(stamp.group("date")))) {
            throw new IllegalArgumentException(
                    "is not a time. Write it as 2025-03-01T12:00:00.250Z, or remove the row.");
        }
        String date = stamp.group("date");
        try {
            LocalTime time = time(stamp);
            ZoneId zone = zone(stamp);
            if (date == null) {
                long nanos = nanos(LocalDate.EPOCH, time, zone);
                return new Reading(nanos, nanos);
            }
            Matcher parts = YEAR_LAST.matcher(date);
            if (!parts.matches()) {
                long nanos = nanos(plainDate(date), time, zone);
                return new Reading(nanos, nanos);
            }
            return eitherOrder(parts, time, zone);
        } catch (DateTimeException | ArithmeticException e) {
            throw new IllegalArgumentException(
                    "is not a possible time (" + Text.reason(e) + "). Correct or remove the row.", e);
        }
    }

    private Reading eitherOrder(Matcher parts, LocalTime time, ZoneId zone) {
        int first = Integer.parseInt(parts.group(1));
        int second = Integer.parseInt(parts.group(3));
        int year = year(parts.group(4));
        // Dates with dots start with the day wherever they are written.
        TraceOptions.DateOrder order =
                options.dateOrder == null && parts.group(2).equals(".")
                        ? TraceOptions.DateOrder.DMY
                        : options.dateOrder;
        boolean dayFirst = order == null ? second <= 12 || first > 12 : order == TraceOptions.DateOrder.DMY;
        boolean monthFirst = order == null ? first <= 12 : order == TraceOptions.DateOrder.MDY;
        return new Reading(
                dayFirst ? nanos(LocalDate.of(year, second, first), time, zone) : IMPOSSIBLE,
                monthFirst ? nanos(LocalDate.of(year, first, second), time, zone) : IMPOSSIBLE);
    }

    private static LocalDate plainDate(String date) {
        Matcher parts = YEAR_FIRST.matcher(date);
        if (parts.matches()) {
            return LocalDate.of(
                    year(parts.group(1)), Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(3)));
        }
        Matcher named = NAMED.matcher(date);
        if (named.matches()) {
            boolean dayFirst = named.group(1) != null;
            String name = named.group(dayFirst ? 2 : 3).toUpperCase(Locale.ROOT);
            for (Month month : Month.values()) {
                if (month.name().startsWith(name)) {
                    return LocalDate.of(year(named.group(5)), month, Integer.parseInt(named.group(dayFirst ? 1 : 4)));
                }
            }
        }
        throw new DateTimeException("the month has no English name");
    }

    private static LocalTime time(Matcher stamp) {
        int hour = Integer.parseInt(stamp.group("h"));
        String half = stamp.group("half");
        if (half != null && hour <= 12) {
            hour = hour % 12 + (Character.toUpperCase(half.charAt(0)) == 'P' ? 12 : 0);
        }
        String fraction = Objects.requireNonNullElse(stamp.group("f"), "");
        if (stamp.group("date") == null && stamp.group("s") == null) {
            throw new DateTimeException("it could be hours and minutes, or minutes and seconds");
        }
        return LocalTime.of(
                hour,
                Integer.parseInt(stamp.group("m")),
                Integer.parseInt(Objects.requireNonNullElse(stamp.group("s"), "0")),
                Integer.parseInt((fraction + "000000000").substring(0, 9)));
    }

    /** Only differences matter, so an unknown zone does no harm while every row has the same one. */
    private ZoneId zone(Matcher stamp) {
        String offset = stamp.group("zone");
        ZoneId zone = offset == null
                ? options.timeZone
                : ZoneId.of(offset.toUpperCase(Locale.ROOT).replaceFirst("([-+])(\\d(:|$))", "$10$2"));
        String kind = (stamp.group("date") == null ? "no date and " : "")
                + (zone != null ? "an offset" : Objects.requireNonNullElse(stamp.group("abbreviation"), "no zone"));
        if (clock != null && !clock.equals(kind)) {
            throw new IllegalArgumentException("has " + kind + ", but the times above it have " + clock
                    + ". Write them alike, or give --time-zone for those with no offset.");
        }
        clock = kind;
        return zone != null ? zone : ZoneOffset.UTC;
    }

    private static long nanos(LocalDate date, LocalTime time, ZoneId zone) {
        return Duration.between(Instant.EPOCH, date.atTime(time).atZone(zone).toInstant())
                .toNanos();
    }

    private static int year(String digits) {
        return Integer.parseInt(digits) + (digits.length() == 2 ? 2000 : 0);
    }

    private static @Nullable Matcher stamp(String text) {
        Matcher stamp = STAMP.matcher(COMPACT.matcher(text).replaceFirst("$1-$2-$3T$4:$5:$6"));
        return stamp.matches() ? stamp : null;
    }
}
