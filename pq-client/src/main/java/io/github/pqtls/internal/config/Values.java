package io.github.pqtls.internal.config;

import io.github.pqtls.CertificateAlgorithm;
import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.text.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses values as people type them. Each failure is an IllegalArgumentException that lists what is valid. */
public final class Values {
    private Values() {}

    static Duration duration(String text) {
        Duration duration = Durations.parse(text);
        if (duration == null) {
            throw new IllegalArgumentException("\"" + text
                    + "\" is not a duration. Give a number with a unit (ms, s, m, h or d), such as 30s, or PT30S.");
        }
        return duration;
    }

    public static CipherPreference preference(String text) {
        return Objects.requireNonNullElseGet(preset(text), () -> listed(text));
    }

    private static @Nullable CipherPreference preset(String text) {
        return switch (fold(text)) {
            case "require", "requirepostquantum", "requirepostquantum()" -> CipherPreference.requirePostQuantum();
            case "prefer", "preferpostquantum", "preferpostquantum()" -> CipherPreference.preferPostQuantum();
            case "classical", "classical()" -> CipherPreference.classical();
            case "cnsa2", "cnsa2()", "cnsa20" -> CipherPreference.cnsa2();
            default -> null;
        };
    }

    static List<Map.Entry<String, CipherPreference>> hostRules(String text) {
        List<Map.Entry<String, CipherPreference>> rules = new ArrayList<>();
        for (String rule : text.split("[,;\\n]", -1)) {
            String[] parts = rule.split("=", -1);
            if (parts.length == 2) {
                rules.add(Map.entry(parts[0], preference(parts[1])));
            } else if (!rule.isBlank()) {
                throw new IllegalArgumentException("\"" + rule.strip() + "\" is not a rule. Write pattern=preference, "
                        + "with commas between rules and + between groups, as in kms.*=require, *=prefer.");
            }
        }
        return rules;
    }

    static ProcessOptions.Guard guard(String text) {
        for (ProcessOptions.Guard guard : ProcessOptions.Guard.values()) {
            if (guard.name().equalsIgnoreCase(text)) {
                return guard;
            }
        }
        throw invalid(text, "off, warn, refuse");
    }

    static boolean flag(String text) {
        return choice(text, "true", "false");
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

    /** Groups, for which "require" may stand, and any kinds of ML-DSA that are required. */
    private static CipherPreference listed(String text) {
        CipherPreference.Builder builder = CipherPreference.builder();
        for (String word : List.of(text.split("[,+:]"))) {
            CertificateAlgorithm[] required = Stream.of(CertificateAlgorithm.values())
                    .filter(kind -> kind.postQuantum()
                            && List.of("mldsa", fold(kind.name())).contains(fold(word)))
                    .toArray(CertificateAlgorithm[]::new);
            try {
                if (required.length > 0) {
                    builder.certificates(required);
                } else {
                    builder.groups(
                            fold(word).equals("require")
                                    ? CipherPreference.requirePostQuantum().groups()
                                    : List.of(NamedGroup.fromName(word)));
                }
            } catch (IllegalArgumentException e) {
                throw invalid(
                        text,
                        "require, prefer, classical, cnsa2, or a list of groups from " + List.of(NamedGroup.values())
                                + "; to require ML-DSA certificates, write require+ML-DSA or, for one size, require+ML-DSA-87");
            }
        }
        return builder.build();
    }

    private static IllegalArgumentException invalid(String text, String valid) {
        return new IllegalArgumentException("\"" + text.strip() + "\" is not valid. Valid values: " + valid + ".");
    }
}
