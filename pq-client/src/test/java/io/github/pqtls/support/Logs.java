package io.github.pqtls.support;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Captures the library's log. Tests run side by side, so each looks for its own endpoint in them. */
public final class Logs extends Handler implements AutoCloseable {
    private static final Logger LIBRARY = Logger.getLogger("io.github.pqtls");

    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final List<String> debug = new CopyOnWriteArrayList<>();

    public Logs() {
        LIBRARY.addHandler(this);
    }

    public List<String> warningsAbout(Object subject) {
        return warnings.stream().filter(line -> line.contains(subject + " ")).toList();
    }

    /** DEBUG stays on afterwards, since another test may be relying on it. */
    public static Logs withDebug() {
        LIBRARY.setLevel(Level.FINE);
        return new Logs();
    }

    public List<String> debugAbout(Object subject) {
        return debug.stream().filter(line -> line.contains(subject + " ")).toList();
    }

    @Override
    public void publish(LogRecord record) {
        if (record.getLevel().equals(Level.WARNING)) {
            warnings.add(record.getMessage());
        } else if (record.getLevel().equals(Level.FINE)) {
            debug.add(record.getMessage());
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        LIBRARY.removeHandler(this);
    }
}
