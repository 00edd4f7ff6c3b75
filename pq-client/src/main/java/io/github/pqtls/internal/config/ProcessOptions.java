package io.github.pqtls.internal.config;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.internal.text.Dialect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The settings that hold for the whole process.
 *
 * @param preferences which hosts the guard acts for
 * @param evidenceFile a path that may hold placeholders
 * @param mistake a fault in the clients' settings that is to be logged
 * @param text the settings from which these were read, for the agent
 */
public record ProcessOptions(
        Guard guard,
        HostPreferences preferences,
        @Nullable String evidenceFile,
        Duration evidenceInterval,
        boolean jmx,
        @Nullable String mistake,
        Map<String, String> text) {
    private static final List<String> NAMES =
            List.of("guard", "cipherPreference", "hostPreferences", "evidenceFile", "evidenceInterval", "jmx");
    private static final HostPreferences STRICT =
            new HostPreferences(List.of(), CipherPreference.requirePostQuantum(), Dialect.PROPERTIES);
    private static final Duration INTERVAL = Duration.ofMinutes(1);

    public static final ProcessOptions INERT =
            new ProcessOptions(Guard.OFF, STRICT, null, INTERVAL, false, null, Map.of());

    /** What becomes of a call that is about to go round our clients. */
    public enum Guard {
        OFF,
        WARN,
        REFUSE
    }

    public static ProcessOptions read(ExternalSettings settings) {
        return settings.inUse() ? readAll(settings) : INERT;
    }

    /** With the defaults for a process that has asked for pq-tls, as the agent's has. */
    public static ProcessOptions readAll(ExternalSettings settings) {
        Guard guard = Objects.requireNonNullElse(settings.get("guard", Values::guard), Guard.WARN);
        HostPreferences preferences = STRICT;
        String mistake = null;
        try {
            settings.rejectUnknownNames();
            preferences = new HostPreferences(
                    HostPreferences.rules(settings),
                    Objects.requireNonNullElse(
                            settings.get("cipherPreference", Values::preference),
                            CipherPreference.requirePostQuantum()),
                    Dialect.PROPERTIES);
        } catch (IllegalArgumentException e) {
            // A stray variable must not stop an application that uses none of our settings.
            if (guard == Guard.REFUSE) {
                throw e;
            }
            mistake = e.getMessage();
        }
        // Nobody can attach to a Lambda function, and it would pay for the MBean server in its cold start.
        boolean attachable = System.getenv("AWS_LAMBDA_FUNCTION_NAME") == null;
        return new ProcessOptions(
                guard,
                preferences,
                settings.get("evidenceFile", ProcessOptions::file),
                Objects.requireNonNullElse(settings.get("evidenceInterval", ProcessOptions::interval), INTERVAL),
                Objects.requireNonNullElse(settings.get("jmx", Values::flag), attachable),
                mistake,
                settings.text(NAMES));
    }

    private static String file(String text) {
        if (text.replaceAll("\\{(run|pid|host)}", "").matches("(?s).*[{}].*") || text.contains("${")) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" has an unknown placeholder. Valid placeholders: {run}, {pid}, {host}.");
        }
        if (text.endsWith("/") || text.endsWith("\\") || Files.isDirectory(Path.of(text))) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" is a folder. Add a file's name, such as evidence-{run}.json.");
        }
        return text;
    }

    private static Duration interval(String text) {
        Duration interval = Values.duration(text);
        if (interval.compareTo(Duration.ofSeconds(1)) < 0) {
            throw new IllegalArgumentException("\"" + text + "\" is too short. Give 1s or more.");
        }
        return interval;
    }
}
