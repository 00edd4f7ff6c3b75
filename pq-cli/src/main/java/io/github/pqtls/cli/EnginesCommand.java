package io.github.pqtls.cli;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.cli.text.Table;
import io.github.pqtls.cli.text.Terminal;
import io.github.pqtls.internal.client.Engines;
import io.github.pqtls.internal.tls.Capabilities;
import io.github.pqtls.internal.tls.EngineConfig;
import io.github.pqtls.internal.tls.Trust;
import java.io.PrintWriter;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Tells which engines load here. It exits 1 if none does. */
@Command(name = "engines", description = "Which TLS engines load here and why not, and what each can do.")
final class EnginesCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    private CommandSpec spec;

    @Override
    public Integer call() {
        PrintWriter out = spec.commandLine().getOut();
        out.printf(
                "Java %s on %s %s%n%n",
                Runtime.version(), System.getProperty("os.name"), System.getProperty("os.arch"));
        Table table = new Table("ENGINE", "LOADS", "RESUMES", "POST-QUANTUM GROUPS", "CLASSICAL GROUPS");
        for (TlsEngine engine : TlsEngine.values()) {
            table.row(
                    engine.name(),
                    Engines.loadProblem(engine).isEmpty() ? "yes" : "no",
                    Capabilities.resumes(engine) ? "yes" : "no",
                    groups(engine, true),
                    groups(engine, false));
        }
        table.print(out, "");
        out.println();
        for (TlsEngine engine : TlsEngine.values()) {
            Engines.loadProblem(engine).ifPresent(problem -> Terminal.paragraph(out, engine + ": ", problem + "."));
        }
        boolean any = Stream.of(TlsEngine.values()).map(Engines::loadProblem).anyMatch(Optional::isEmpty);
        if (any) {
            EngineConfig config =
                    new EngineConfig(Set.of(CipherPreference.requirePostQuantum()), Trust.fromJvm(), null, false);
            out.println("Automatic choice: " + Engines.choose(null, config, false));
            out.println("With a tuner:     " + Engines.choose(null, config, true));
        }
        out.flush();
        return any ? 0 : 1;
    }

    private static String groups(TlsEngine engine, boolean postQuantum) {
        return Capabilities.groups(engine).stream()
                .filter(group -> group.postQuantum() == postQuantum)
                .map(NamedGroup::ianaName)
                .collect(Collectors.joining(" "));
    }
}
