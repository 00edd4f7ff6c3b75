package io.github.pqtls.internal.evidence;

import io.github.pqtls.internal.concurrent.Daemons;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.config.ProcessOptions;
import io.github.pqtls.internal.config.SettingsSource;
import io.github.pqtls.internal.text.Warnings;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the process's settings into effect. The library has no start of its own, so each client that is built asks. */
public final class ProcessSetup {
    private static final Logger LOG = LoggerFactory.getLogger(ProcessSetup.class);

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
        apply(wanted);
        // Outside the lock, since a log's appender may build an SDK client.
        if (mistake != null && !mistake.equals(logged)) {
            Warnings.log(
                    LOG, mistake + " Until that is mended, the guard takes every host to require post-quantum TLS.");
        }
    }

    private static synchronized void apply(ProcessOptions wanted) {

        options = wanted;
        String file = wanted.evidenceFile();
        if (file != null) {
            if (writer == null) {
                writer = new EvidenceWriter(ProcessRecord.SHARED, file);
                writer.start();
            }
            writer.writeTo(file, wanted.evidenceInterval());
        }
        if (wanted.jmx()
                && !jmxStarted
                && ModuleLayer.boot().findModule("java.management").isPresent()) {
            jmxStarted = true;
            // Starting the MBean server is slow, and the first call need not wait for it.
            Daemons.named("pqtls-jmx-")
                    .newThread(() -> Failures.runLogged(EvidenceBean::register))
                    .start();
        }
    }
}
