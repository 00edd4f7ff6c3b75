package io.github.pqtls.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs a main class in a JVM of its own, for what depends on flags, the class path or the environment. */
public final class ChildJvm {
    private final List<String> flags = new ArrayList<>();
    private final Map<String, String> variables = new HashMap<>();
    private final List<String> classPath =
            new ArrayList<>(List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1)));

    public ChildJvm flags(String... more) {
        flags.addAll(List.of(more));
        return this;
    }

    public ChildJvm variable(String name, String value) {
        variables.put(name, value);
        return this;
    }

    public ChildJvm without(String... jars) {
        for (String jar : jars) {
            assertThat(classPath.removeIf(entry -> new File(entry).getName().startsWith(jar)
                            || Path.of(entry).endsWith(Path.of(jar, "target", "classes"))))
                    .as(jar)
                    .isTrue();
        }
        return this;
    }

    public ChildJvm with(Path jar) {
        assertThat(jar).exists();
        classPath.add(jar.toString());
        return this;
    }

    /** Returns all that it printed, once it has ended by itself with status 0. */
    public String run(Class<?> main, Object... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djdk.net.hosts.file=" + System.getProperty("jdk.net.hosts.file"),
                "-cp",
                String.join(File.pathSeparator, classPath)));
        command.addAll(flags);
        command.add(main.getName());
        Stream.of(arguments).map(String::valueOf).forEach(command::add);
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().putAll(variables);
        Process process = builder.start();
        try {
            String output = Driver.result(
                    Driver.onThread(() -> new String(process.getInputStream().readAllBytes(), UTF_8)));
            assertThat(process.waitFor()).as(output).isZero();
            return output;
        } finally {
            process.destroyForcibly();
        }
    }
}
