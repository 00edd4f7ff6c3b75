package io.github.pqtls.bench.ratios;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.run.Resources;
import io.github.pqtls.bench.server.Endpoint;
import io.github.pqtls.bench.server.Jvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A JVM that runs {@link AgentWorker}. */
final class AgentChild implements AutoCloseable {
    interface Suite {
        Section run(Path jar, Path evidence) throws IOException;
    }

    private final Process process;
    private final PrintWriter in;
    private final BufferedReader out;

    AgentChild(List<String> flags) throws IOException {
        process = Jvm.command(List.of(), flags, AgentWorker.class).start();
        in = new PrintWriter(process.getOutputStream(), true, UTF_8);
        out = process.inputReader(UTF_8);
    }

    /** Runs the suite with the agent's jar in a folder of its own, which is then removed. */
    static Section withTheAgent(Suite suite) {
        try (Resources resources = new Resources();
                InputStream agent = AgentChild.class.getResourceAsStream("/pq-agent.jar")) {
            Path folder = Files.createTempDirectory("pqtls-agent");
            Path jar = folder.resolve("pq-agent.jar");
            Path evidence = folder.resolve("evidence.json");
            resources.add(() -> {
                Files.deleteIfExists(jar);
                Files.deleteIfExists(evidence);
                Files.delete(folder);
            });
            Files.copy(requireNonNull(agent, "This build has no agent. Run ./pqtls bench."), jar);
            return suite.run(jar, evidence);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String ask(String command, int count, Endpoint server) {
        in.println(command + " " + count + " " + server.address().uri() + " "
                + server.address().caFile());
        try {
            return requireNonNull(out.readLine(), "The agent's worker failed. Its error is above.");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        in.close();
        process.onExit().join();
    }
}
