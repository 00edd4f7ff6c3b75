package io.github.pqtls.cli;

import io.github.pqtls.cli.probe.ProbeCommand;
import io.github.pqtls.cli.report.ReportCommand;
import io.github.pqtls.cli.text.DurationOption;
import io.github.pqtls.cli.text.Terminal;
import io.github.pqtls.cli.tune.TuneCommand;
import io.github.pqtls.internal.evidence.Version;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. */
@Command(
        name = "pqtls",
        description = "Hybrid post-quantum TLS for AWS SDK clients.",
        footer = "%nIn a checkout, ./pqtls also has `sample` and `bench`.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.VersionLine.class,
        exitCodeOnInvalidInput = Main.USAGE,
        exitCodeOnExecutionException = Main.INTERNAL_ERROR,
        subcommands = {
            DemoCommand.class,
            ProbeCommand.class,
            ReportCommand.class,
            EnginesCommand.class,
            TuneCommand.class,
        })
final class Main {
    /** From sysexits.h, which keeps the low codes free for verdicts. */
    static final int USAGE = 64;

    static final int INTERNAL_ERROR = 70;

    private Main() {}

    public static void main(String[] arguments) {
        // BouncyCastle and the JDK log each handshake here, and the commands report the failures that matter.
        Logger.getLogger("").setLevel(Level.OFF);
        if (Runtime.version().feature() >= 24) {
            // These JDKs print four lines of warning when Netty first uses sun.misc.Unsafe.
            System.getProperties().putIfAbsent("io.netty.noUnsafe", "true");
            System.getProperties().putIfAbsent("shaded.pqtls.io.netty.noUnsafe", "true");
        }
        System.exit(run(arguments));
    }

    /** Picocli lets errors through, and the JVM would then exit 1, which is a verdict. */
    private static int run(String[] arguments) {
        try {
            // With no locale, as in many containers, a user's own words would else come out as question marks.
            return commandLine()
                    .setOut(new PrintWriter(System.out, true, StandardCharsets.UTF_8))
                    .setErr(new PrintWriter(System.err, true, StandardCharsets.UTF_8))
                    .execute(arguments);
        } catch (OutOfMemoryError e) {
            System.err.println("pqtls: The command ran out of memory, and reached no result. Give it more with"
                    + " `java -Xmx1g -jar`, or with JAVA_OPTS=-Xmx1g for ./pqtls.");
        } catch (Throwable e) {
            System.err.println("pqtls: The command failed, and reached no result.");
            e.printStackTrace(System.err);
        }
        return INTERNAL_ERROR;
    }

    /** A command reports bad input by throwing an IllegalArgumentException whose message has the remedy. */
    static CommandLine commandLine() {
        return new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .registerConverter(Duration.class, DurationOption::convert)
                .setParameterExceptionHandler((failure, arguments) -> misused(failure))
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (!(failure instanceof IllegalArgumentException)) {
                        throw failure;
                    }
                    complain(command.getErr(), failure);
                    return USAGE;
                });
    }

    private static int misused(ParameterException failure) {
        CommandLine command = failure.getCommandLine();
        complain(command.getErr(), failure);
        UnmatchedArgumentException.printSuggestions(failure, command.getErr());
        command.getErr().println("Run `" + command.getCommandSpec().qualifiedName() + " --help` for the options.");
        return USAGE;
    }

    /** A message may quote what the user typed, which may hold a proxy's password. */
    private static void complain(PrintWriter err, Exception failure) {
        String.valueOf(failure.getMessage())
                .lines()
                .forEach(line -> err.println("pqtls: " + Terminal.text(Terminal.withoutPasswords(line))));
    }

    static final class VersionLine implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"pqtls " + Version.CURRENT};
        }
    }
}
