package io.github.pqtls.cli.tune;

import io.github.pqtls.cli.text.Csv;
import io.github.pqtls.cli.text.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Streams a trace's rows. It finds the delimiter, and leaves out comments, rules and empty rows. */
final class Rows {
    private static final int PREVIEW_LINES = 200;
    private static final int PREVIEW_CHARACTERS = 1 << 20;
    private static final int LONGEST_ROW = 1 << 18;
    private static final int MOST_LINES_IN_A_ROW = 1000;
    private static final Pattern SKIPPED =
            Pattern.compile("\\s*(\"?#|//|```).*|sep=.|[-=+|:,;\"\\s\\x1A]*", Pattern.DOTALL);
    private static final Pattern FULL_TIME = Pattern.compile("(^| )\\d{4}-\\d\\d-\\d\\dT\\S+ .*[^\\d\\s:+-]");

    final char delimiter;

    private final BufferedReader text;
    private final Iterator<String> ahead;
    private final Csv csv;
    private int line;

    Rows(BufferedReader text) throws IOException {
        this.text = text;
        List<String> start = new ArrayList<>();
        int size = 0;
        for (String next;
                start.size() < PREVIEW_LINES && size < PREVIEW_CHARACTERS && (next = text.readLine()) != null; ) {
            // CloudFront and IIS name their tab-separated columns in a comment.
            start.add(next.startsWith("#Fields:") ? next.substring(8).strip().replace(' ', '\t') : next);
            size += next.length();
        }
        List<String> content =
                start.stream().filter(row -> !SKIPPED.matcher(row).matches()).toList();
        if (!content.isEmpty() && content.get(0).matches("\\s*(\\{|\\[\\s*(\\{|$)).*")) {
            throw new IllegalArgumentException("this is JSON. Export the trace as CSV, with a column of start times.");
        }
        this.delimiter = delimiter(content);
        this.csv = new Csv(delimiter);
        this.ahead = start.iterator();
    }

    /** The first rows, from which the layout is judged. They are not returned again. */
    List<Row> preview() throws IOException {
        List<Row> rows = new ArrayList<>();
        for (Row row; ahead.hasNext() && (row = next()) != null; ) {
            rows.add(row);
        }
        return rows;
    }

    @Nullable
    Row next() throws IOException {
        for (String first; (first = nextLine()) != null; ) {
            if (!SKIPPED.matcher(first).matches()) {
                Row row = complete(first);
                if (!row.cells().isEmpty()) {
                    return row;
                }
            }
        }
        return null;
    }

    private Row complete(String first) throws IOException {
        int start = line;
        StringBuilder row = new StringBuilder(first);
        List<String> cells = csv.cells(first);
        while (cells == null) {
            String more = nextLine();
            if (more == null || row.length() > LONGEST_ROW || line - start > MOST_LINES_IN_A_ROW) {
                throw new IllegalArgumentException("line " + start + ": a quote in " + Terminal.quote(first)
                        + " is not closed within 1000 lines and 256 KiB. Close it, or remove it.");
            }
            row.append('\n').append(more);
            cells = more.contains("\"") ? csv.cells(row.toString()) : null;
        }
        return new Row(start, cells);
    }

    private @Nullable String nextLine() throws IOException {
        line++;
        return ahead.hasNext() ? ahead.next() : text.readLine();
    }

    /** The delimiter that gives the most rows of one width. A tab, which then splits nothing, means one column. */
    private static char delimiter(List<String> lines) {
        char best = '\t';
        long most = lines.size() / 4;
        for (char candidate : Csv.DELIMITERS.toCharArray()) {
            long agreeing = agreeing(lines, candidate);
            if (agreeing > most) {
                best = candidate;
                most = agreeing;
            }
        }
        // A load balancer's log is split by spaces, though its quoted fields hold other delimiters.
        boolean spaced = !lines.isEmpty()
                && lines.stream()
                        .allMatch(row -> FULL_TIME.matcher(row).find() && row.matches("[^,;\\t|]*?T[^,;\\t|]*? .*"));
        return spaced ? ' ' : best;
    }

    private static long agreeing(List<String> lines, char delimiter) {
        Map<Long, Long> widths = lines.stream()
                .map(row -> row.replaceAll("\"[^\"]*\"", "")
                        .chars()
                        .filter(c -> c == delimiter)
                        .count())
                .filter(count -> count > 0)
                .collect(Collectors.groupingBy(count -> count, Collectors.counting()));
        return widths.isEmpty() ? 0 : Collections.max(widths.values());
    }
}
