package io.github.pqtls.cli.report;

import io.github.pqtls.cli.text.Subcommand;
import io.github.pqtls.cli.text.Terminal;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The report's flags. */
@Command(
        name = "report",
        description =
                "Whether every call of some processes was post-quantum, from the files that pqtls.evidenceFile names.",
        sortOptions = false,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            " 0:Every call was post-quantum.",
            " 1:A call was classical, had no TLS or was not covered. This wins over 2.",
            " 2:Could not tell: no traffic, or a file is missing, damaged or newer.",
            "64:Bad input.",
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

    @Override
    public Integer call() {
        long formats = Stream.of(json, html, cycloneDx).filter(chosen -> chosen).count();
        check(formats <= 1, "Give only one of --json, --html and --cyclonedx.");
        Fleet fleet = Inputs.merge(paths);
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        PrintWriter out = out();
        PrintWriter err = err();
        if (json) {
            JsonReport.print(out, fleet, now);
        } else if (html) {
            HtmlReport.print(out, fleet, now);
        } else if (cycloneDx) {
            CycloneDx.print(out, fleet, now);
        } else {
            TextReport.print(out, fleet);
        }
        if (formats > 0) {
            // Whoever sends the report to a file should still see these.
            fleet.ignored.forEach(
                    file -> err.println("pqtls: ignored, since it is not evidence: " + Terminal.text(file)));
            fleet.problems.forEach(problem -> err.println("pqtls: " + problem.message()));
        }
        // System.out keeps its failures to itself, so the writer over it does not see them.
        if (out.checkError() || System.out.checkError()) {
            err.println("pqtls: The report could not be written in full. Check the space where it goes.");
            return OUTPUT_FAILED;
        }
        return exitCode(fleet);
    }

    static int exitCode(Fleet fleet) {
        return switch (fleet.verdict()) {
            case POST_QUANTUM -> 0;
            case NOT_POST_QUANTUM -> 1;
            case UNKNOWN -> 2;
        };
    }
}
