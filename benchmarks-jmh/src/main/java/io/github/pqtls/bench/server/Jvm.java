package io.github.pqtls.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts other JVMs, on this one's class path unless another is given. */
public final class Jvm {
    private Jvm() {}

    /** The prefix goes before {@code java}, as {@code ip netns exec NAME} does. */
    public static ProcessBuilder command(List<String> prefix, List<String> flags, Class<?> main, String... arguments) {
        return command(prefix, flags, System.getProperty("java.class.path"), main.getName(), arguments);
    }

    public static ProcessBuilder command(
            List<String> prefix, List<String> flags, String classPath, String main, String... arguments) {
        List<String> command = new ArrayList<>(prefix);
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("--enable-native-access=ALL-UNNAMED");
        command.addAll(flags);
        command.addAll(List.of("-cp", classPath, main));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    }

    /** Runs a child that calls {@link #exitWithParent}, and returns what it printed. */
    public static String output(ProcessBuilder command, String purpose) {
        try {
            Process process = command.start();
            try {
                String output = new String(process.getInputStream().readAllBytes(), UTF_8);
                if (process.onExit().join().exitValue() != 0) {
                    throw new IllegalStateException("The process for " + purpose + " failed. Its error is above.");
                }
                return output;
            } finally {
                process.destroy();
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot run the process for " + purpose + ": " + e.getMessage(), e);
        }
    }

    /** The parent holds this process's input open, so its end is the parent's end, however that came. */
    public static void exitWithParent() {
        Thread watcher = new Thread(
                () -> {
                    try {
                        System.in.transferTo(OutputStream.nullOutputStream());
                    } catch (IOException e) {
                        System.err.println("Lost the parent process: " + e);
                    }
                    System.exit(1);
                },
                "parent-watcher");
        watcher.setDaemon(true);
        watcher.start();
    }
}
