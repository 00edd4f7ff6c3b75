package io.github.pqtls.internal.config;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses values as people type them. Each failure is an IllegalArgumentException that lists what is valid. */
final class Values {
    private Values() {}

    static Duration duration(String text) {
        Duration duration = Durations.parse(text);
        if (duration == null) {
            throw new IllegalArgumentException("\"" + text
                    + "\" is not a duration. Give a number with a unit (ms, s, m, h or d), such as 30s, or PT30S.");
        }
        return duration;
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

    private static IllegalArgumentException invalid(String text, String valid) {
        return new IllegalArgumentException("\"" + text.strip() + "\" is not valid. Valid values: " + valid + ".");
    }
}
