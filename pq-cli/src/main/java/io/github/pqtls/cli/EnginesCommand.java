package io.github.pqtls.cli;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.cli.text.Subcommand;
import io.github.pqtls.cli.text.Table;
import io.github.pqtls.cli.text.Terminal;
import io.github.pqtls.internal.facade.Library;
import java.io.PrintWriter;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** Tells which engines load here. It exits 1 if none does. */
@Command(name = "engines", description = "Which TLS engines load here and why not, and what each can do.")
final class EnginesCommand extends Subcommand {
    @Override
    public Integer call() {
        PrintWriter out = out();
        out.printf(
                "Java %s on %s %s%n%n",
                Runtime.version(), System.getProperty("os.name"), System.getProperty("os.arch"));
        Table table = new Table("ENGINE", "LOADS", "RESUMES", "POST-QUANTUM GROUPS", "CLASSICAL GROUPS");
        for (TlsEngine engine : TlsEngine.values()) {
            table.row(
                    engine.name(),
                    Library.loadProblem(engine).isEmpty() ? "yes" : "no",
                    Library.resumes(engine) ? "yes" : "no",
                    groups(engine, true),
                    groups(engine, false));
        }
        table.print(out, "");
        out.println();
        for (TlsEngine engine : TlsEngine.values()) {
            Library.loadProblem(engine).ifPresent(problem -> Terminal.paragraph(out, engine + ": ", problem + "."));
        }
        boolean any = Stream.of(TlsEngine.values()).map(Library::loadProblem).anyMatch(Optional::isEmpty);
        if (any) {
            out.println("Automatic choice: " + Library.automaticEngine(false));
            out.println("With a tuner:     " + Library.automaticEngine(true));
        }
        out.flush();
        return any ? 0 : 1;
    }

    private static String groups(TlsEngine engine, boolean postQuantum) {
        return Library.groups(engine).stream()
                .filter(group -> group.postQuantum() == postQuantum)
                .map(NamedGroup::ianaName)
                .collect(Collectors.joining(" "));
    }
}
