package io.github.pqtls.interop;

import io.github.pqtls.testkit.TestEndpoint;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The application of interop/clients. */
final class Clients {
    static final Path TARGET = Path.of("clients/target").toAbsolutePath();

    private Clients() {}

    static String classPath() throws IOException {
        return TARGET.resolve("clients.jar") + File.pathSeparator + Files.readString(TARGET.resolve("class-path"));
    }

    /** Each call has the form CLIENT=port. Returns what the application printed. */
    static String run(Path java, Path folder, TestEndpoint trusted, List<String> flags, List<String> calls)
            throws Exception {
        // No other name resolves, so no client can reach a real cloud.
        Files.writeString(folder.resolve("hosts"), "127.0.0.1 localhost\n");
        List<String> arguments = new ArrayList<>(flags);
        arguments.addAll(List.of("-Djdk.net.hosts.file=hosts", Evidence.FILE, "-cp", classPath(), "clients.Main"));
        arguments.addAll(calls);
        return new Jvm(java, folder, trusted, arguments).finish(0);
    }
}
