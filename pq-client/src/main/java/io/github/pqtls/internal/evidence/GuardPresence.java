package io.github.pqtls.internal.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Collections;

/**
 * Whether the SDK loads the guard. A build that merges jars keeps only one of several files with the same name, and
 * other libraries have this one too. Without the guard, finding no uncovered call would prove nothing.
 */
public final class GuardPresence {
    public static final String FILE = "software/amazon/awssdk/global/handlers/execution.interceptors";

    private static final String GUARD = "io.github.pqtls.internal.guard.PqTlsGuard";

    private static final String SDK = "software/amazon/awssdk/core/SdkClient.class";

    private static volatile boolean present;
    private static volatile boolean sdkOutOfReach;

    private GuardPresence() {}

    public static void confirm() {
        present = true;
    }

    public static boolean isPresent() {
        if (!present && GuardPresence.class.getClassLoader().getResource(SDK) == null) {
            // There are no SDK calls to miss, unless a caller has come from a class loader below ours that has an SDK.
            ClassLoader caller = Thread.currentThread().getContextClassLoader();
            if (caller != null && caller.getResource(SDK) != null) {
                sdkOutOfReach = true;
            }
            return !sdkOutOfReach;
        }
        if (!present && listed(GUARD)) {
            confirm();
        }
        return present;
    }

    /** A build that relocates our classes rewrites their constants but not the file, and the SDK's error has no remedy. */
    public static void requireRewritten() {
        String original = String.join(".", "io", "github", "pqtls", "internal.guard.PqTlsGuard");
        if (!original.equals(GUARD)
                && !isPresent()
                && listed(original)
                && GuardPresence.class.getResource("/" + original.replace('.', '/') + ".class") == null) {
            throw new IllegalStateException("Your build has relocated pq-tls, but " + FILE + " still names " + original
                    + ". Leave io.github.pqtls out of the relocations, or write " + GUARD + " in that file.");
        }
    }

    private static boolean listed(String guard) {
        try {
            // The SDK looks only through its own class loader, which may be the parent of ours.
            ClassLoader sdk = Class.forName(
                            "software.amazon.awssdk.core.SdkClient", false, GuardPresence.class.getClassLoader())
                    .getClassLoader();
            if (!Class.forName(GuardPresence.class.getName(), false, sdk).equals(GuardPresence.class)) {
                return false;
            }
            for (URL file : Collections.list(sdk.getResources(FILE))) {
                try (InputStream in = file.openStream()) {
                    if (new String(in.readAllBytes(), UTF_8).contains(guard)) {
                        return true;
                    }
                }
            }
            return false;
        } catch (IOException | ClassNotFoundException unreadable) {
            return false;
        }
    }
}
