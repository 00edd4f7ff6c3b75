package io.github.pqtls.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.pqtls.bench.network.NetworkSuite;
import io.github.pqtls.bench.ratios.OwnEndpointSuite;
import io.github.pqtls.bench.report.Environment;
import io.github.pqtls.bench.report.Numbers;
import io.github.pqtls.bench.report.Report;
import io.github.pqtls.bench.report.Result;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.run.Mode;
import io.github.pqtls.bench.run.Progress;
import io.github.pqtls.bench.run.Run;
import io.github.pqtls.bench.server.Address;
import io.github.pqtls.bench.server.ServerProcess;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;

/** The entry point. */
@Command(
        name = "pqtls bench",
        description =
                "Measures what post-quantum TLS costs, and writes a report. With no options it runs every suite but network, in about 55 minutes.",
        sortOptions = false,
        abbreviateSynopsis = true,
        exitCodeOnInvalidInput = Main.USAGE,
        exitCodeOnExecutionException = Main.FAILED)
final class Main implements Callable<Integer> {
    static final int DECLINED = 1;
    static final int USAGE = 64;
    static final int FAILED = 70;

    @Option(names = "--quick", description = "Fewer combinations and samples: about 14 minutes.")
    boolean quick;

    @Option(names = "--smoke", description = "Only show that the suites run. The figures mean nothing.")
    boolean smoke;

    @Option(names = "--only", split = ",", paramLabel = "NAME", description = "Run these: ${COMPLETION-CANDIDATES}.")
    List<Suite> only = new ArrayList<>();

    @Option(names = "--out", paramLabel = "DIR", description = "Where to write. Default: a new folder in target/bench.")
    @Nullable
    Path out;

    @Option(
            names = "--merge",
            arity = "1..*",
            paramLabel = "DIR",
            description =
                    "Measure nothing; write one report from earlier folders. For each suite the last folder wins.")
    List<Path> merge = new ArrayList<>();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @ArgGroup(exclusive = false, heading = "%nYour own endpoint, instead of the suites:%n")
    @Nullable
    OwnEndpointOptions own;

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    private final BufferedReader in;
    private final List<Result> results = new ArrayList<>();

    private Main(BufferedReader in) {
        this.in = in;
    }

    public static void main(String[] arguments) {
        System.exit(commandLine(new BufferedReader(new InputStreamReader(System.in, UTF_8)))
                .execute(arguments));
    }

    static CommandLine commandLine(BufferedReader in) {
        return new CommandLine(new Main(in))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (!(failure instanceof IllegalArgumentException || failure instanceof SdkException)) {
                        throw failure;
                    }
                    command.getErr()
                            .println("pqtls bench: "
                                    + String.valueOf(failure.getMessage()).replaceAll("\\p{Cntrl}", " "));
                    return failure instanceof SdkException ? FAILED : USAGE;
                });
    }

    @Override
    public Integer call() throws IOException {
        if (quick && smoke) {
            throw new IllegalArgumentException("Give --quick or --smoke, not both.");
        }
        if (Stream.of(!only.isEmpty(), !merge.isEmpty(), own != null)
                        .filter(given -> given)
                        .count()
                > 1) {
            throw new IllegalArgumentException("Give only one of --only, --merge and --endpoint.");
        }
        Mode mode = smoke ? Mode.SMOKE : quick ? Mode.QUICK : Mode.FULL;
        Path folder = out != null
                ? out
                : Path.of(
                        "target",
                        "bench",
                        DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss").format(LocalDateTime.now(ZoneOffset.UTC)));
        int status =
                own != null ? runOwn(own, mode, folder) : merge.isEmpty() ? runSuites(mode, folder) : merge(folder);
        if (!results.isEmpty()) {
            PrintWriter console = spec.commandLine().getOut();
            new Report(results).summary().forEach(console::println);
            console.println("Wrote " + folder.resolve("report.html") + " and report.md.");
        }
        return status;
    }

    private int runSuites(Mode mode, Path folder) throws IOException {
        Set<Suite> suites = only.isEmpty() ? EnumSet.complementOf(EnumSet.of(Suite.NETWORK)) : EnumSet.copyOf(only);
        if (suites.contains(Suite.NETWORK)) {
            NetworkSuite.checkRequirements();
        }
        create(folder);
        int extra = EnumSet.of(Suite.PRIMITIVES, Suite.NETWORK, Suite.QUIC).containsAll(suites)
                ? 0
                : Run.firstWarmUpSeconds(mode);
        Progress progress = new Progress(
                spec.commandLine().getErr(),
                extra + suites.stream().mapToInt(suite -> suite.seconds(mode)).sum());
        int status = 0;
        try (ServerProcess server = new ServerProcess()) {
            Run run = new Run(mode, server, folder, progress);
            for (Suite suite : suites) {
                progress.begin(suite.toString(), suite.seconds(mode) + extra);
                extra = 0;
                try {
                    record(suite.toString(), mode, folder, () -> suite.run(run));
                } catch (RuntimeException e) {
                    // One failure should not cost the other suites their minutes.
                    spec.commandLine()
                            .getErr()
                            .println("pqtls bench: the suite " + suite + " failed, and is not in the report.");
                    e.printStackTrace(spec.commandLine().getErr());
                    status = FAILED;
                }
            }
        }
        return status;
    }

    private int runOwn(OwnEndpointOptions options, Mode mode, Path folder) throws IOException {
        Address address = options.address();
        OwnEndpointSuite suite = new OwnEndpointSuite(mode);
        PrintWriter err = spec.commandLine().getErr();
        err.println("This makes at most " + Numbers.format((double) suite.mostCalls())
                + " billable GenerateDataKey calls to " + address.uri() + ", one at a time.");
        if (!options.yes) {
            err.print("Go on? [y/N] ");
            err.flush();
            if (!Objects.requireNonNullElse(in.readLine(), "").strip().matches("(?i)y(es)?")) {
                err.println("No call was made. Pass --yes to skip the question.");
                return DECLINED;
            }
        }
        create(folder);
        // Some 20 ms a call, as in a region's own network.
        long seconds = suite.mostCalls() / 50;
        Progress progress = new Progress(err, seconds);
        progress.begin(Result.OWN_ENDPOINT, seconds);
        try (DefaultCredentialsProvider credentials =
                DefaultCredentialsProvider.builder().build()) {
            record(
                    Result.OWN_ENDPOINT,
                    mode,
                    folder,
                    () -> suite.run(progress, address, Region.of(options.region), credentials));
        }
        return 0;
    }

    /** Writes the report after each suite, so that an interrupted run keeps what it had. */
    private void record(String suite, Mode mode, Path folder, Supplier<Section> body) throws IOException {
        Instant start = Instant.now();
        Section section = body.get();
        Instant end = Instant.now();
        Result result = new Result(
                suite,
                mode.toString(),
                end.truncatedTo(ChronoUnit.SECONDS).toString(),
                Duration.between(start, end).toSeconds(),
                Environment.describe(),
                section);
        result.write(folder);
        results.add(result);
        new Report(results).write(folder);
    }

    private int merge(Path folder) throws IOException {
        List<String> names = Stream.concat(
                        Stream.of(Result.OWN_ENDPOINT),
                        Stream.of(Suite.values()).map(Suite::toString))
                .toList();
        for (Path source : merge) {
            if (names.stream().noneMatch(name -> Files.exists(source.resolve(name + ".json")))) {
                throw new IllegalArgumentException(
                        source + " holds no results. Name a folder that an earlier run wrote.");
            }
        }
        for (String name : names) {
            merge.stream()
                    .map(source -> source.resolve(name + ".json"))
                    .filter(Files::exists)
                    .reduce((earlier, later) -> later)
                    .map(Result::read)
                    .ifPresent(results::add);
        }
        create(folder);
        new Report(results).write(folder);
        return 0;
    }

    private static void create(Path folder) {
        try {
            Files.createDirectories(folder);
            Files.delete(Files.createTempFile(folder, "writable", null));
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "Cannot write to " + folder + " (" + e + "). Choose another folder with --out.", e);
        }
    }
}
