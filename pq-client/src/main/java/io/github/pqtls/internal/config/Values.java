package io.github.pqtls.internal.config;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses values as people type them. Each failure is an IllegalArgumentException that lists what is valid. */
public final class Values {
    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,12}(?:\\.\\d{1,9})?|\\.\\d{1,9})\\s*(\\p{L}+)");

    private Values() {}

    /** A number with a unit, such as 250ms, 1.5s, 5 minutes or 2h; 0; or ISO 8601, such as PT30S. */
    public static Duration duration(String text) {
        String value = text.strip().toLowerCase(Locale.ROOT);
        Matcher amount = AMOUNT.matcher(value);
        try {
            if (amount.matches() && nanosIn(amount.group(2)) > 0) {
                BigDecimal nanos =
                        new BigDecimal(amount.group(1)).multiply(BigDecimal.valueOf(nanosIn(amount.group(2))));
                return Duration.ofNanos(nanos.toBigInteger().longValueExact());
            }
            return value.equals("0") ? Duration.ZERO : Duration.parse(value);
        } catch (DateTimeParseException | ArithmeticException e) {
            throw new IllegalArgumentException(
                    "\"" + text.strip()
                            + "\" is not a duration. Give a number with a unit (ms, s, m, h or d), such as 30s, or PT30S.",
                    e);
        }
    }

    static CipherPreference preference(String text) {
        return switch (fold(text)) {
            case "require", "requirepostquantum", "requirepostquantum()" -> CipherPreference.requirePostQuantum();
            case "prefer", "preferpostquantum", "preferpostquantum()" -> CipherPreference.preferPostQuantum();
            case "classical", "classical()" -> CipherPreference.classical();
            default -> CipherPreference.builder().groups(groups(text)).build();
        };
    }

    static @Nullable TlsEngine engine(String text) {
        for (TlsEngine engine : TlsEngine.values()) {
            if (fold(engine.name()).equals(fold(text))) {
                return engine;
            }
        }
        if (Set.of("auto", "automatic").contains(fold(text))) {
            return null;
        }
        throw invalid(
                text, "auto, " + Stream.of(TlsEngine.values()).map(Enum::name).collect(Collectors.joining(", ")));
    }

    /** True for the first word, and false for the second. */
    static boolean choice(String text, String first, String second) {
        if (!text.equalsIgnoreCase(first) && !text.equalsIgnoreCase(second)) {
            throw invalid(text, first + ", " + second);
        }
        return text.equalsIgnoreCase(first);
    }

    static int count(String text) {
        if (!text.matches("\\d{1,9}")) {
            throw invalid(text, "a whole number, such as 50");
        }
        return Integer.parseInt(text);
    }

    /** What is left of a name when case, spaces and separators do not matter. */
    static String fold(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[\\s\\h._-]", "");
    }

    private static List<NamedGroup> groups(String text) {
        try {
            return Stream.of(text.split("[,+:]")).map(NamedGroup::fromName).toList();
        } catch (IllegalArgumentException e) {
            throw invalid(text, "require, prefer, classical, or a list of groups from " + List.of(NamedGroup.values()));
        }
    }

    private static long nanosIn(String unit) {
        return switch (unit) {
            case "ms", "msec", "milli", "millis", "millisecond", "milliseconds" -> TimeUnit.MILLISECONDS.toNanos(1);
            case "s", "sec", "secs", "second", "seconds" -> TimeUnit.SECONDS.toNanos(1);
            case "m", "min", "mins", "minute", "minutes" -> TimeUnit.MINUTES.toNanos(1);
            case "h", "hr", "hour", "hours" -> TimeUnit.HOURS.toNanos(1);
            case "d", "day", "days" -> TimeUnit.DAYS.toNanos(1);
            default -> 0;
        };
    }

    private static IllegalArgumentException invalid(String text, String valid) {
        return new IllegalArgumentException("\"" + text.strip() + "\" is not valid. Valid values: " + valid + ".");
    }
}
