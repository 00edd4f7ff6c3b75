package io.github.pqtls.internal.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs the warnings that are given only once. Spring Boot fetches secrets while its logging still drops everything, so
 * a warning that would be dropped is held for {@link #logHeld}.
 */
public final class Warnings {
    private static final int MOST_HELD = 100;

    private static final List<Map.Entry<Logger, String>> HELD = new ArrayList<>();

    private static volatile @Nullable Consumer<String> diverted;

    private Warnings() {}

    /** For the agent, which has no SLF4J and must not start the application's logging. */
    public static void divert(Consumer<String> log) {
        diverted = log;
    }

    /** For code that the agent runs too. */
    public static void log(Class<?> source, String message) {
        Consumer<String> log = diverted;
        if (log != null) {
            log.accept(message);
        } else {
            log(LoggerFactory.getLogger(source), message);
        }
    }

    public static void log(Logger log, String message) {
        if (log.isWarnEnabled()) {
            log.warn(message);
            return;
        }
        synchronized (HELD) {
            if (HELD.size() < MOST_HELD) {
                HELD.add(Map.entry(log, message));
            }
        }
    }

    public static void logHeld() {
        List<Map.Entry<Logger, String>> held;
        synchronized (HELD) {
            held = List.copyOf(HELD);
            HELD.clear();
        }
        held.forEach(warning -> log(warning.getKey(), warning.getValue()));
    }
}
