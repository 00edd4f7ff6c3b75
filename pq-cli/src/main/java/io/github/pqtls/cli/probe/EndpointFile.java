package io.github.pqtls.cli.probe;

import io.github.pqtls.cli.text.Csv;
import io.github.pqtls.cli.text.Terminal;
import io.github.pqtls.cli.text.TextFile;
import io.github.pqtls.internal.address.Endpoint;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a list of endpoints: one or several on a line, or a table whose header names their column. */
final class EndpointFile {
    static final int MOST_ENDPOINTS = 1000;

    private static final int MOST_MEBIBYTES = 1;
    private static final int MOST_PROBLEMS = 10;
    private static final int MOST_TITLE_LINES = 10;

    private static final Pattern COLUMN =
            Pattern.compile("(?:\\w+ )?(endpoint|url|uri|host|hostname|host name|fqdn|domain|dns name)s?");
    private static final Pattern WEAK_COLUMN = Pattern.compile("(?:ip )?(address|addresses|server|target|ip)s?");
    private static final Pattern COMMENT = Pattern.compile("^\"?(?:#|//|```|sep=.$).*|\\s(?:#|//).*");
    private static final Pattern DECORATION = Pattern.compile("[-=_*|:+,;\\s\"{}\\[\\]\\x1A]*|\\[[\\w -]+]");
    private static final Pattern BULLET =
            Pattern.compile("^(?:[-*+>]\\s+|[•·◦▪‣–—\\x{FFFD}]\\s*|\\d{1,4}[.)]\\s+)+(?:\\[[ xX]]\\s+)?");
    private static final Pattern LABEL = Pattern.compile("^(?:export )?\"?[A-Za-z][\\w -]*\"?(?::\\s+|:$|\\s*=\\s*)");
    private static final String QUOTES = "[\"'`<>“”‘’„«»]";

    private record Header(int line, Csv csv, int host, int port) {}

    private final String name;
    private final Set<Endpoint> endpoints = new LinkedHashSet<>();
    private final List<String> problems = new ArrayList<>();

    private EndpointFile(String name) {
        this.name = name;
    }

    static Set<Endpoint> read(String file) {
        return TextFile.read(
                file,
                MOST_MEBIBYTES,
                text -> new EndpointFile(TextFile.name(file)).parse(text.lines().toList()));
    }

    static void checkCount(Set<Endpoint> endpoints) {
        if (endpoints.size() > MOST_ENDPOINTS) {
            throw new IllegalArgumentException(
                    "There are more endpoints than the limit of " + MOST_ENDPOINTS + ". Probe them in several runs.");
        }
    }

    private Set<Endpoint> parse(List<String> lines) {
        Header header = header(lines);
        for (int i = 0; i < lines.size() && problems.size() < MOST_PROBLEMS; i++) {
            String line = content(lines.get(i));
            if (line.isEmpty()) {
                continue;
            }
            try {
                if (header == null || (i < header.line && isEndpoint(line))) {
                    addList(line);
                } else if (i > header.line && !line.equals(content(lines.get(header.line)))) {
                    i = addRow(header, lines, i);
                }
            } catch (IllegalArgumentException e) {
                problems.add(name + ", line " + (i + 1) + ": " + e.getMessage());
            }
            checkCount(endpoints);
        }
        if (!problems.isEmpty()) {
            throw new IllegalArgumentException(String.join("\n", problems));
        }
        if (endpoints.isEmpty()) {
            throw new IllegalArgumentException(name + " lists no endpoint. Put one host or URL on each line.");
        }
        return endpoints;
    }

    private static String content(String line) {
        String text = COMMENT.matcher(TextFile.tidy(line)).replaceFirst("").strip();
        return DECORATION.matcher(text).matches() ? "" : text;
    }

    private void addList(String line) {
        for (String entry : entries(line)) {
            // Otherwise each word of a title or a remark would be looked up as a host.
            if (entry.matches("[\\p{L}(][\\p{L}\\p{N}()-]*") && !entry.equalsIgnoreCase("localhost")) {
                throw new IllegalArgumentException(Terminal.quote(entry) + " does not look like an endpoint. Start a "
                        + "remark with #, give a table a header with an \"endpoint\" column, or write a host that has "
                        + "no dot as a URL.");
            }
            endpoints.add(EndpointName.parse(entry));
        }
    }

    private static List<String> entries(String line) {
        String text = LABEL.matcher(BULLET.matcher(line).replaceFirst(""))
                .replaceFirst("")
                .replaceAll("\\[[^\\[\\]]*]\\(([^()]*)\\)", "$1")
                .replaceAll(
                        "^\\[(?![\\p{XDigit}.]*:[\\p{XDigit}.]*:)|(?<!:[\\p{XDigit}.]{0,15})],?$|(?<=:\\d{1,5})],?$(?<!\\[[\\p{XDigit}:.]{1,46}],?)",
                        " ")
                .replaceAll(QUOTES, " ");
        return Stream.of(text.split("[\\s,;|]+"))
                .filter(entry -> !entry.isEmpty())
                .toList();
    }

    /** Tells an entry above the header from a title. */
    private static boolean isEndpoint(String line) {
        return entries(line).stream().allMatch(entry -> entry.matches("(?i)localhost|.*[.:].+"));
    }

    /** Returns the row's last line, since a quoted cell may hold line breaks. */
    private int addRow(Header header, List<String> lines, int first) {
        int last = first;
        String row = lines.get(first);
        List<String> cells = header.csv.cells(row);
        while (cells == null) {
            if (++last == lines.size() || last > first + 100) {
                throw new IllegalArgumentException("a quote is never closed. Close it, or remove it.");
            }
            row += "\n" + lines.get(last);
            cells = header.csv.cells(row);
        }
        List<String> entries = entries(content(cell(cells, header.host)));
        if (entries.isEmpty()) {
            throw new IllegalArgumentException("the endpoint's cell is empty. Fill it, or start the line with #.");
        }
        String port = content(cell(cells, header.port)).replaceAll(QUOTES + "|[.,]0+$", "");
        for (String entry : entries) {
            Endpoint endpoint = EndpointName.parse(entry);
            if (!port.isEmpty()) {
                Endpoint withPort = EndpointName.parse(endpoint.toString().replaceFirst(":\\d+$", "") + ":" + port);
                if (!withPort.equals(endpoint) && entry.contains(endpoint.authority())) {
                    throw new IllegalArgumentException(
                            Terminal.quote(entry) + " and the port column disagree. Keep one port.");
                }
                endpoint = withPort;
            }
            endpoints.add(endpoint);
        }
        return last;
    }

    private static String cell(List<String> cells, int column) {
        return column >= 0 && column < cells.size() ? cells.get(column) : "";
    }

    /** The last line at the top that could be a header, since a title may read "KMS endpoints". */
    private static @Nullable Header header(List<String> lines) {
        Header found = null;
        int seen = 0;
        for (int i = 0; i < lines.size() && seen <= MOST_TITLE_LINES; i++) {
            if (!content(lines.get(i)).isEmpty()) {
                seen++;
                Header header = asHeader(i, lines.get(i));
                if (header != null) {
                    found = header;
                } else if (found != null && !lines.get(i).matches("(?i).*\\b(export|generat|creat|updat)ed\\b.*")) {
                    break;
                }
            }
        }
        return found;
    }

    private static @Nullable Header asHeader(int index, String line) {
        // A name has no dot or colon inside it, but "endpoints:" starts a list.
        if (line.matches("(?i).*([a-z0-9]\\.[a-z0-9]|:|localhost).*")) {
            return null;
        }
        Csv csv = new Csv((char) Csv.DELIMITERS
                .chars()
                .filter(c -> line.indexOf(c) >= 0)
                .findFirst()
                .orElse('\t'));
        List<String> names = Objects.requireNonNullElse(csv.cells(line), List.<String>of()).stream()
                .map(cell -> String.join(" ", Csv.words(cell)))
                .toList();
        for (Pattern column : List.of(COLUMN, WEAK_COLUMN)) {
            for (int i = 0; i < names.size(); i++) {
                if (column.matcher(names.get(i)).matches()) {
                    return new Header(index, csv, i, names.indexOf("port"));
                }
            }
        }
        return null;
    }
}
