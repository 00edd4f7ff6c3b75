package io.github.pqtls.cli;

import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point. */
@Command(
        name = "pqtls",
        description = "Hybrid post-quantum TLS for AWS SDK clients.",
        footer = "%nIn a checkout, ./pqtls also has `sample` and `bench`.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        exitCodeOnInvalidInput = Main.USAGE,
        exitCodeOnExecutionException = Main.INTERNAL_ERROR,
        subcommands = {
            DemoCommand.class,
        })
final class Main {
    /** From sysexits.h, which keeps the low codes free for verdicts. */
    static final int USAGE = 64;

    static final int INTERNAL_ERROR = 70;

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    /** A command reports bad input by throwing an IllegalArgumentException whose message has the remedy. */
    static CommandLine commandLine() {
        return new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (!(failure instanceof IllegalArgumentException)) {
                        throw failure;
                    }
                    command.getErr().println("pqtls: " + failure.getMessage());
                    return USAGE;
                });
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Main.class.getPackage().getImplementationVersion();
            return new String[] {"pqtls " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
