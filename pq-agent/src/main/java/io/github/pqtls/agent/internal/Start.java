package io.github.pqtls.agent.internal;

import io.github.pqtls.agent.Launcher;
import io.github.pqtls.agent.internal.hook.Installer;
import io.github.pqtls.agent.internal.hook.Internals;
import io.github.pqtls.agent.internal.hook.PqTlsHooks;
import io.github.pqtls.agent.internal.hook.Sockets;
import io.github.pqtls.agent.internal.hook.Watch;
import io.github.pqtls.agent.internal.upgrade.Upgrade;
import io.github.pqtls.internal.evidence.ProcessRecord;
import io.github.pqtls.internal.policy.AgentPolicy;
import io.github.pqtls.internal.text.Warnings;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Puts the agent together, before the application's main method. It starts none of the JDK's networking, security or logging. */
public final class Start {
    private static final String UPGRADE = "upgrade";
    private static final OutputStream STANDARD_ERROR = new FileOutputStream(FileDescriptor.err);

    private Start() {}

    public static void run(@Nullable String argument, Instrumentation instrumentation) {
        boolean upgrade = UPGRADE.equals(argument);
        try {
            if (argument != null && !argument.isEmpty() && !upgrade) {
                throw new IllegalArgumentException("The agent's only argument is \"upgrade\", but it was given \""
                        + argument + "\". Write each setting as a system property, such as -Dpqtls.guard=refuse.");
            }
            if (!Internals.agentIsInstalled()) {
                Preloader.start();
                Warnings.divert(Start::log);
                start(instrumentation, upgrade);
            } else if (upgrade && PqTlsHooks.libraries1 != null) {
                // It was named twice, as on the command line and in JAVA_TOOL_OPTIONS. Either may ask for the upgrade.
                var unused = PqTlsHooks.libraries1.apply(UPGRADE, new Object[0]);
            }
        } catch (IllegalArgumentException e) {
            log(e.getMessage() + " The JVM was stopped.");
            System.exit(Launcher.USAGE);
        }
    }

    private static void start(Instrumentation instrumentation, boolean upgrade) {
        ProcessRecord record = ProcessRecord.ofAgent();
        Settings settings = new Settings(record);
        AgentPolicy policy = new AgentPolicy(record, settings);
        Upgrade upgrader = new Upgrade(policy, instrumentation);
        Watch watch = new Watch(policy, settings::takeEffect);
        Sockets sockets = new Sockets(watch);
        try {
            Internals.open(instrumentation);
            PqTlsHooks.libraries1 = new Libraries(record, settings, watch, upgrader);
            Installer.install(instrumentation, watch, sockets, upgrader);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            watch.unhooked("this JDK", e.toString());
        }
        if (upgrade) {
            upgrader.turnOn();
        }
        settings.check(watch);
        Housekeeper.start(settings, watch, sockets);
    }

    /** Not System.err, which an application may have led to a log that has locks, or to a socket. */
    private static void log(String message) {
        try {
            STANDARD_ERROR.write(("pq-agent: " + message + System.lineSeparator()).getBytes(StandardCharsets.UTF_8));
        } catch (IOException closed) {
            // The evidence has it all the same.
        }
    }
}
