package io.github.pqtls.bench.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Runs system tools, with no shell. */
final class Commands {
    private record Exit(int code, String output) {}

    private Commands() {}

    /** The words are separated by single spaces, and none holds one. */
    static void run(String words) {
        Exit exit = execute(words);
        if (exit.code() != 0) {
            throw new IllegalStateException(
                    "`" + words + "` failed: " + exit.output().strip()
                            + ". The sweep needs root with CAP_NET_ADMIN and CAP_SYS_ADMIN, which containers often lack.");
        }
    }

    static boolean succeeds(String words) {
        return execute(words).code() == 0;
    }

    /** Throws unless each tool is on the PATH. The map gives each tool's Debian package. */
    static void require(Map<String, String> packages, String user) {
        List<String> path =
                List.of(Objects.requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator, -1));
        Map<String, String> missing = new TreeMap<>(packages);
        missing.keySet().removeIf(tool -> path.stream().anyMatch(folder -> Files.isExecutable(Path.of(folder, tool))));
        if (!missing.isEmpty()) {
            throw new IllegalArgumentException(
                    user + " needs " + String.join(", ", missing.keySet()) + " on the PATH. On Debian: apt-get install "
                            + String.join(" ", new LinkedHashSet<>(missing.values())));
        }
    }

    private static Exit execute(String words) {
        try {
            Process process = new ProcessBuilder(words.split(" ", -1))
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Exit(process.onExit().join().exitValue(), output);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot run `" + words + "`: " + e.getMessage(), e);
        }
    }
}
