package io.github.pqtls.cli;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.cli.text.Subcommand;
import io.github.pqtls.cli.text.Table;
import io.github.pqtls.cli.text.Terminal;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.Engines;
import io.github.pqtls.internal.engine.Trait;
import io.github.pqtls.internal.policy.EngineSelection;
import io.github.pqtls.internal.tls.EngineConfig;
import io.github.pqtls.internal.tls.Trust;
import java.io.PrintWriter;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;

/** Tells which engines load here. It exits 1 if none can make a post-quantum connection. */
@Command(name = "engines", description = "Which TLS engines load here and why not, and what each can do.")
final class EnginesCommand extends Subcommand {
    @Override
    public Integer call() {
        PrintWriter out = out();
        out.printf(
                "Java %s on %s %s%n%n",
                Runtime.version(), System.getProperty("os.name"), System.getProperty("os.arch"));
        Table table = new Table("ENGINE", "LOADS", "RESUMES", "POST-QUANTUM GROUPS", "CLASSICAL GROUPS");
        for (Engine engine : Engines.ALL) {
            table.row(
                    engine.toString(),
                    engine.loads() ? "yes" : "no",
                    engine.has(Trait.RESUMES) ? "yes" : "no",
                    groups(engine, true),
                    groups(engine, false));
        }
        table.print(out, "");
        out.println();
        CipherPreference strict = CipherPreference.requirePostQuantum();
        boolean any = false;
        for (Engine engine : Engines.ALL) {
            String problem = engine.loads() ? engine.obstacle(strict) : engine.loadProblem();
            any |= problem == null;
            if (problem != null) {
                Terminal.paragraph(out, engine + ": ", problem + ".");
            }
        }
        if (any) {
            EngineConfig defaults = new EngineConfig(Set.of(strict), Trust.fromJvm(), null, false);
            out.println("Automatic choice: " + new EngineSelection(null, defaults, true, null).first());
            out.println("With a tuner:     " + new EngineSelection(null, defaults, true, Trait.RESUMES).first());
        }
        out.flush();
        return any ? 0 : 1;
    }

    private static String groups(Engine engine, boolean postQuantum) {
        return engine.groups().stream()
                .filter(group -> group.postQuantum() == postQuantum)
                .map(NamedGroup::ianaName)
                .collect(Collectors.joining(" "));
    }
}
