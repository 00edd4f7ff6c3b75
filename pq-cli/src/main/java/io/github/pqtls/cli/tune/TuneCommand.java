package io.github.pqtls.cli.tune;

import io.github.pqtls.cli.text.Subcommand;
import io.github.pqtls.cli.text.Terminal;
import io.github.pqtls.internal.text.Durations;
import io.github.pqtls.tuning.PqTuning;
import io.github.pqtls.tuning.TuningPlan;
import io.github.pqtls.tuning.Workload;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The planner's flags. It opens no connection. */
@Command(
        name = "tune",
        description =
                "Plans fixed pool settings for one process's calls to one endpoint. Give --rate, --burst with --every, or --trace.",
        footer = "%nA DURATION is written as 250ms, 2s, 5m or PT5S.",
        sortOptions = false)
public final class TuneCommand extends Subcommand {
    private static final Pattern RATE = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+) ?(?:/ ?(\\p{L}+))?");

    @Option(
            names = "--rate",
            paramLabel = "RATE",
            description = "Calls that arrive at random: 200 or 200/s, 30/min, 5/h.")
    private @Nullable String rate;

    @Option(names = "--burst", paramLabel = "N", description = "This many calls at once.")
    private @Nullable Integer burst;

    @Option(names = "--every", paramLabel = "DURATION", description = "The time from one burst to the next.")
    private @Nullable Duration every;

    @Option(
            names = "--trace",
            paramLabel = "FILE",
            description = "A CSV with a row for each call; - for standard input.")
    private @Nullable String trace;

    @Option(
            names = "--call-time",
            paramLabel = "DURATION",
            description = "A call on a ready connection. Default: the trace's, or a round trip and 10ms.")
    private @Nullable Duration callTime;

    @Option(names = "--rtt", paramLabel = "DURATION", description = "The round trip to the server. Default: 2ms.")
    private @Nullable Duration roundTrip;

    @Option(
            names = "--server-idle",
            paramLabel = "DURATION",
            description = "When the server closes an idle connection. Default: never.")
    private @Nullable Duration serverIdle;

    @Option(
            names = "--server-max-requests",
            paramLabel = "N",
            description = "The server's cap on requests for one connection. Default: none.")
    private @Nullable Integer serverMaxRequests;

    @Option(
            names = "--nat-idle",
            paramLabel = "DURATION",
            description = "When the path forgets an idle flow; 350s for an AWS NAT gateway. Default: never.")
    private @Nullable Duration natIdle;

    @Mixin
    private TraceOptions traceOptions = new TraceOptions();

    @Override
    public Integer call() {
        check((burst == null) == (every == null), "--burst and --every go together, as in --burst 10 --every 5s.");
        check(
                Stream.of(rate, burst, trace).filter(Objects::nonNull).count() == 1,
                "Describe the calls in exactly one way: --rate 200, --burst 10 --every 5s, or --trace FILE.csv.");
        check(
                trace != null || !traceOptions.anySet(),
                "The options for columns, units and dates apply to --trace only.");
        check(serverMaxRequests == null || serverMaxRequests >= 1, "--server-max-requests must be at least 1.");
        Workload.Builder workload = Workload.builder()
                .callDuration(callTime)
                .roundTripTime(roundTrip)
                .serverIdleLimit(serverIdle)
                .natIdleLimit(natIdle)
                .serverMaxRequests(serverMaxRequests);
        List<String> notes = List.of();
        if (rate != null) {
            workload.steady(callsPerSecond(rate));
        } else if (burst != null && every != null) {
            workload.bursts(burst, every);
        } else if (trace != null) {
            notes = addTrace(workload, trace);
        }
        TuningPlan plan = PqTuning.plan(workload.build());

        PrintWriter out = out();
        notes.forEach(note -> Terminal.paragraph(out, "", note));
        if (!notes.isEmpty()) {
            out.println();
        }
        PlanReport.print(out, plan);
        out.flush();
        return 0;
    }

    private List<String> addTrace(Workload.Builder workload, String file) {
        if (callTime != null) {
            check(
                    traceOptions.durationColumn == null || traceOptions.durationColumn.equalsIgnoreCase("none"),
                    "--call-time and --duration-column both give the calls' durations. Keep one.");
            traceOptions.durationColumn = "none";
        }
        Trace calls = TraceFile.read(file, traceOptions);
        List<String> notes = new ArrayList<>(calls.notes());
        if (calls.durations() != null) {
            workload.trace(calls.starts(), calls.durations());
        } else {
            workload.trace(calls.starts());
            notes.add(
                    callTime != null
                            ? "Each call takes the --call-time."
                            : "Each call is taken to last a round trip and 10 ms; --call-time or --duration-column says otherwise.");
        }
        return notes;
    }

    private static double callsPerSecond(String text) {
        Matcher parts = RATE.matcher(text.strip());
        TimeUnit per = parts.matches() ? Durations.unit(Objects.requireNonNullElse(parts.group(2), "s")) : null;
        if (per == null) {
            throw new IllegalArgumentException(
                    "--rate " + Terminal.quote(text) + " is not a rate. Write 200, 0.5, 200/s, 30/min or 5/h.");
        }
        return Double.parseDouble(parts.group(1)) * 1e9 / (double) per.toNanos(1);
    }
}
