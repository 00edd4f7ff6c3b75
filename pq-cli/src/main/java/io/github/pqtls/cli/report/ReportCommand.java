package io.github.pqtls.cli.report;

import io.github.pqtls.cli.text.Subcommand;
import io.github.pqtls.cli.text.Terminal;
import io.github.pqtls.cli.text.TextFile;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The report's flags. */
@Command(
        name = "report",
        description =
                "Whether the watched calls of some processes were post-quantum, from the files that pqtls.evidenceFile names.",
        sortOptions = false,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            " 0:The watched calls were post-quantum, or accepted. The headline says what was watched.",
            " 1:A call was classical, had no TLS or was not covered. This wins over 2.",
            " 2:Could not tell: no traffic, a file is missing, damaged or newer, or --expect or --whole-process is not met.",
            "64:Bad input.",
            "70:The command itself failed, as for want of memory.",
            "74:The report could not be written."
        })
public final class ReportCommand extends Subcommand {
    /** From sysexits.h. */
    private static final int OUTPUT_FAILED = 74;

    @Parameters(
            paramLabel = "FILE_OR_FOLDER",
            arity = "1..*",
            description = "Evidence files, or folders to search for them.")
    private List<Path> paths = new ArrayList<>();

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Option(names = "--html", description = "Print a page for an auditor. Save it with > report.html.")
    private boolean html;

    @Option(names = "--cyclonedx", description = "Print a cryptographic bill of materials, in CycloneDX 1.6.")
    private boolean cycloneDx;

    @Option(
            names = "--accept",
            paramLabel = "FILE",
            description = "Offenders that do not fail the report. Each line has a host pattern with an optional port, a"
                    + " last day and a reason: `localhost:6379 2027-03-31 Sidecar on the same host`.")
    private @Nullable Path acceptFile;

    @Option(
            names = "--expect",
            paramLabel = "HOST[:PORT]",
            description = "Exit 2 unless there is traffic to this endpoint. May be repeated.")
    private List<String> expected = new ArrayList<>();

    @Option(names = "--whole-process", description = "Exit 2 unless all processes ran with the agent.")
    private boolean wholeProcess;

    @Override
    public Integer call() {
        long formats = Stream.of(json, html, cycloneDx).filter(chosen -> chosen).count();
        check(formats <= 1, "Give only one of --json, --html and --cyclonedx.");
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        Terms terms = new Terms(
                acceptFile == null ? List.of() : AcceptFile.read(acceptFile.toString()),
                LocalDate.ofInstant(now, ZoneOffset.UTC),
                expected.stream()
                        .map(TextFile::tidy)
                        .map(EndpointPattern::parse)
                        .toList(),
                wholeProcess);
        try (HeapKeeper unused = HeapKeeper.start()) {
            return print(Inputs.merge(paths, acceptFile, terms), now);
        }
    }

    private int print(Fleet fleet, Instant now) {
        Verdict verdict = Verdict.on(fleet);
        PrintWriter out = out();
        PrintWriter err = err();
        if (json) {
            JsonReport.print(out, fleet, verdict, now);
        } else if (html) {
            HtmlReport.print(out, fleet, verdict, now);
        } else if (cycloneDx) {
            CycloneDx.print(out, fleet, verdict, now);
        } else {
            TextReport.print(out, fleet, verdict);
        }
        if (json || html || cycloneDx) {
            // Whoever sends the report to a file should still see these.
            fleet.ignored.forEach(
                    file -> err.println("pqtls: ignored, since it is not evidence: " + Terminal.text(file)));
            fleet.problems.forEach(problem -> err.println("pqtls: " + problem.message()));
            Wording.idleExceptions(fleet.terms).forEach(sentence -> err.println("pqtls: " + Terminal.text(sentence)));
            if (verdict.exitCode() != 0) {
                err.println("pqtls: " + Terminal.text(verdict.finding()));
            }
        }
        // System.out keeps its failures to itself, so the writer over it does not see them.
        if (out.checkError() || System.out.checkError()) {
            err.println("pqtls: The report could not be written in full. Check the space where it goes.");
            return OUTPUT_FAILED;
        }
        return verdict.exitCode();
    }
}
