package io.github.pqtls.cli.report;

import io.github.pqtls.cli.text.Terminal;
import io.github.pqtls.cli.text.TextFile;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the file of {@code --accept}. */
final class AcceptFile {
    private static final int MOST_LINES = 1000;
    private static final int LIMIT_MEBIBYTES = 1;
    private static final Pattern GAP = Pattern.compile("[\\s\\p{Z}]+");
    private static final Pattern EDGES = Pattern.compile("^[\\s\\p{Z}\\p{Cf}]++|(?<![\\s\\p{Z}])[\\s\\p{Z}]++$");
    private static final String EXAMPLE = "as in `sqs.*.amazonaws.com 2027-06-30 No hybrid on this endpoint yet`.";

    /** One exception. It holds to the end of its last day, in UTC. */
    record Line(int number, EndpointPattern pattern, LocalDate lastDay, String reason) {}

    private AcceptFile() {}

    /** Throws an IllegalArgumentException that names the first bad line, and the remedy. */
    static List<Line> read(String file) {
        return TextFile.read(file, LIMIT_MEBIBYTES, in -> {
            List<Line> lines = new ArrayList<>();
            int number = 0;
            for (String raw = in.readLine(); raw != null; raw = in.readLine()) {
                number++;
                String text = EDGES.matcher(raw).replaceAll("");
                if (text.isEmpty() || text.startsWith("#")) {
                    continue;
                }
                try {
                    if (lines.size() == MOST_LINES) {
                        throw new IllegalArgumentException("the limit is " + Wording.number(MOST_LINES)
                                + " exceptions. Let one pattern with a * stand for several hosts.");
                    }
                    lines.add(parse(number, text));
                } catch (IllegalArgumentException e) {
                    throw new IllegalArgumentException(
                            TextFile.name(file) + ", line " + number + ": " + e.getMessage(), e);
                }
            }
            return lines;
        });
    }

    private static Line parse(int number, String text) {
        String[] fields = GAP.split(text, 3);
        if (fields.length < 3) {
            throw new IllegalArgumentException(
                    "it needs a host, a last day and a reason, with spaces between them, " + EXAMPLE);
        }
        EndpointPattern pattern = EndpointPattern.parse(TextFile.tidy(fields[0]));
        try {
            return new Line(
                    number, pattern, LocalDate.parse(TextFile.tidy(fields[1])), fields[2].replaceAll("\\p{Zs}", " "));
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(
                    Terminal.quote(fields[1]) + " is not a day. Write the year, month and day after the host, "
                            + EXAMPLE,
                    e);
        }
    }
}
