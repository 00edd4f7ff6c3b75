package io.github.pqtls.internal.evidence;

import io.github.pqtls.internal.agent.Agent;
import io.github.pqtls.internal.concurrent.Daemons;
import io.github.pqtls.internal.config.ProcessOptions;
import io.github.pqtls.internal.config.SettingsSource;
import io.github.pqtls.internal.text.Warnings;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts the process's settings into effect. The library has no start of its own, so each client that is built asks. */
public final class ProcessSetup {
    private static volatile ProcessOptions options = ProcessOptions.INERT;
    private static @Nullable EvidenceWriter writer;
    private static boolean jmxStarted;

    private ProcessSetup() {}

    public static ProcessOptions options() {
        return options;
    }

    /** Throws an IllegalArgumentException for an invalid setting. The file and the MBean, once started, stay. */
    public static void refresh() {
        ProcessOptions wanted = SettingsSource.current().processOptions();
        String mistake = wanted.mistake();
        String logged = options.mistake();
        if (Agent.isPresent()) {
            // The agent has the one file and the one MBean.
            options = wanted;
            var unused = Agent.call("settings", wanted.text(), SettingsSource.replaced());
        } else {
            apply(wanted, (ProcessRecord) ProcessRecord.SHARED);
        }
        // Outside the lock, since a log's appender may build an SDK client.
        if (mistake != null && !mistake.equals(logged)) {
            Warnings.log(
                    ProcessSetup.class,
                    mistake + " Until that is mended, the guard takes every host to require post-quantum TLS.");
        }
    }

    /** For the agent, whose process may end before the settings have been applied. */
    public static void writeAtExit(ProcessOptions wanted, ProcessRecord record) {
        EvidenceWriter started = writer(wanted, record);
        if (started != null) {
            started.exit();
        }
    }

    private static synchronized @Nullable EvidenceWriter writer(ProcessOptions wanted, ProcessRecord record) {
        String file = wanted.evidenceFile();
        if (file != null && writer == null) {
            writer = new EvidenceWriter(record, file);
            writer.start();
        }
        return writer;
    }

    public static synchronized void apply(ProcessOptions wanted, ProcessRecord record) {
        options = wanted;
        String file = wanted.evidenceFile();
        if (file != null) {
            Objects.requireNonNull(writer(wanted, record)).writeTo(file, wanted.evidenceInterval());
        }
        if (wanted.jmx()
                && !jmxStarted
                && ModuleLayer.boot().findModule("java.management").isPresent()) {
            jmxStarted = true;
            // Starting the MBean server is slow, and the first call need not wait for it.
            Daemons.named("pqtls-jmx-")
                    .newThread(() -> EvidenceBean.register(record))
                    .start();
        }
    }
}
