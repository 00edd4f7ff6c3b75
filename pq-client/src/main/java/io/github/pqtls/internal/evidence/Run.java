package io.github.pqtls.internal.evidence;

import io.github.pqtls.internal.restore.Restores;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Tells this process's evidence from any other's. Containers repeat process numbers and host names, hence the id. */
public record Run(String id, String host, long pid) {
    private static final int UUID_LENGTH = 36;

    private static @Nullable Run current;
    private static int restores;

    /** Clones of one snapshot must not overwrite or hide each other's evidence, so each restore starts a run. */
    public static synchronized Run current() {
        Restores.check();
        if (current == null || restores != Restores.count()) {
            restores = Restores.count();
            current = new Run(
                    randomId(), Names.cut(hostName()), ProcessHandle.current().pid());
        }
        return current;
    }

    /** The JDK's way would start its security providers, which is slow, and which the agent leaves to the application. */
    private static String randomId() {
        try (InputStream linux = new FileInputStream("/proc/sys/kernel/random/uuid")) {
            return new String(linux.readNBytes(UUID_LENGTH), StandardCharsets.US_ASCII);
        } catch (IOException e) {
            return UUID.randomUUID().toString();
        }
    }

    /** The JDK's way comes last, because it waits for the name service. */
    private static String hostName() {
        try {
            Path linux = Path.of("/proc/sys/kernel/hostname");
            if (Files.isReadable(linux)) {
                return Files.readString(linux).strip();
            }
            String windows = System.getenv("COMPUTERNAME");
            return windows != null ? windows : InetAddress.getLocalHost().getHostName();
        } catch (IOException e) {
            return "unknown";
        }
    }
}
