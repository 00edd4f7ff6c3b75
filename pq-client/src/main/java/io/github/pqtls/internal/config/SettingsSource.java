package io.github.pqtls.internal.config;

/** Where this process's settings come from. The Spring Boot starter puts its own in place of the JVM's. */
public class SettingsSource {
    private static final SettingsSource JVM = new SettingsSource();

    private static volatile SettingsSource current = JVM;

    protected SettingsSource() {}

    public static SettingsSource current() {
        return current;
    }

    public static void use(SettingsSource source) {
        current = source;
    }

    public static boolean replaced() {
        return !current.equals(JVM);
    }

    public ProcessOptions processOptions() {
        return ProcessOptions.read(ExternalSettings.ofThisJvm());
    }

    public ClientOptions clientOptions() {
        return ExternalOptions.read(ExternalSettings.ofThisJvm());
    }
}
