package io.github.pqtls.agent.internal;

import io.github.pqtls.agent.internal.hook.Watch;
import io.github.pqtls.internal.config.ExternalSettings;
import io.github.pqtls.internal.config.ProcessOptions;
import io.github.pqtls.internal.evidence.ProcessRecord;
import io.github.pqtls.internal.evidence.ProcessSetup;
import java.security.PrivilegedAction;
import java.util.Map;
import java.util.function.Supplier;

/** The agent's settings: the JVM's at first, and then whatever our libraries in the application have read. */
final class Settings implements Supplier<ProcessOptions> {
    private final ProcessRecord record;
    private volatile ProcessOptions options = checked(ExternalSettings.ofThisJvmForTheAgent());
    private volatile boolean inEffect;
    private boolean fromSpring;

    /** Throws an IllegalArgumentException that has the remedy. */
    Settings(ProcessRecord record) {
        this.record = record;
    }

    @Override
    public ProcessOptions get() {
        return options;
    }

    /**
     * Starts the evidence file and the MBean. That waits until the application is under way, since it would fix the JDK's
     * choice of IP version, security settings and logging, which a main method may still want to set.
     */
    void takeEffect() {
        if (!inEffect) {
            synchronized (this) {
                apply();
                inEffect = true;
            }
        }
    }

    void writeAtExit() {
        ProcessSetup.writeAtExit(options, record);
    }

    /** Spring's settings include the JVM's, so a library that knows only those does not undo them. */
    synchronized void replace(Map<String, String> properties, boolean ofSpring) {
        if ((ofSpring || !fromSpring) && !properties.equals(options.text())) {
            options = checked(new ExternalSettings(properties, Map.of()));
            apply();
        }
        fromSpring |= ofSpring;
    }

    /** What the agent cannot see, it cannot refuse. */
    void check(Watch watch) {
        String unhooked = watch.unhooked();
        if (unhooked != null && options.guard() == ProcessOptions.Guard.REFUSE) {
            throw new IllegalArgumentException(unhooked + " So pqtls.guard=refuse cannot be enforced; set it to warn.");
        }
    }

    /** The threads that this starts must not hold on to the class loader of whichever application came first. */
    @SuppressWarnings("removal")
    private void apply() {
        Thread thread = Thread.currentThread();
        ClassLoader callers = thread.getContextClassLoader();
        thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
        try {
            java.security.AccessController.doPrivileged((PrivilegedAction<Boolean>) () -> {
                ProcessSetup.apply(options, record);
                return true;
            });
        } finally {
            thread.setContextClassLoader(callers);
        }
    }

    private static ProcessOptions checked(ExternalSettings settings) {
        ProcessOptions read = ProcessOptions.readAll(settings);
        if (read.mistake() != null) {
            throw new IllegalArgumentException(read.mistake());
        }
        return read;
    }
}
