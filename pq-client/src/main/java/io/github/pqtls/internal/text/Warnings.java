package io.github.pqtls.internal.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;

/**
 * Logs the warnings that are given only once. Spring Boot fetches secrets while its logging still drops everything, so
 * a warning that would be dropped is held for {@link #logHeld}.
 */
public final class Warnings {
    private static final int MOST_HELD = 100;

    private static final List<Map.Entry<Logger, String>> HELD = new ArrayList<>();

    private Warnings() {}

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
