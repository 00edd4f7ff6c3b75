package io.github.pqtls.cli.report;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import com.google.gson.Strictness;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.cli.text.Terminal;
import io.github.pqtls.cli.text.TextFile;
import io.github.pqtls.internal.evidence.EvidenceFile;
import io.github.pqtls.internal.evidence.EvidenceFormat;
import io.github.pqtls.internal.text.Text;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One evidence file, checked. Every field that the verdict rests on must be there, since a missing one would otherwise
 * read as "nothing happened". Names stay text, so that a later library's groups and engines can be read.
 */
record Document(
        String run,
        String version,
        String host,
        String since,
        String time,
        Boolean atExit,
        Boolean otherClientsWatched,
        boolean wholeProcess,
        List<Endpoint> endpoints,
        List<Uncovered> uncovered,
        @Nullable List<Connection> connections,
        @Nullable List<String> doubts) {
    private static final int LIMIT_MEBIBYTES = 8;

    /** Thirty years at a million requests a second. Nothing within one file can then overflow. */
    private static final long LARGEST_COUNT = 1_000_000_000_000_000L;

    private static final Gson GSON =
            new GsonBuilder().setStrictness(Strictness.STRICT).create();
    private static final Pattern PLACE = Pattern.compile("line \\d+ column \\d+|\\$\\.[\\w.\\[\\]]{1,80}");

    /** All that a newer format is sure to have. */
    private record Header(@Nullable String kind, @Nullable Integer format) {}

    record Endpoint(
            String endpoint,
            List<String> services,
            List<String> preferences,
            List<Traffic> traffic,
            Long plaintextRequests,
            Long refusals,
            @Nullable String lastRefusal,
            String firstSeen,
            String lastSeen) {
        Endpoint {
            present("endpoint", endpoint);
            list("services", services);
            list("preferences", preferences);
            list("traffic", traffic);
            count("plaintextRequests", plaintextRequests);
            count("refusals", refusals);
            instant("firstSeen", firstSeen);
            instant("lastSeen", lastSeen);
        }
    }

    record Traffic(
            String engine,
            String tlsVersion,
            String group,
            Boolean postQuantum,
            @Nullable String cipherSuite,
            @Nullable String serverKey,
            @Nullable String authentication,
            Long requests,
            Long handshakes) {
        Traffic {
            present("engine", engine);
            present("tlsVersion", tlsVersion);
            present("group", group);
            present("postQuantum", postQuantum);
            count("requests", requests);
            count("handshakes", handshakes);
            checkGroup(group, postQuantum);
        }
    }

    record Uncovered(
            String service,
            String endpoint,
            String client,
            Boolean async,
            Long requests,
            Long stopped,
            String firstSeen,
            String lastSeen) {
        Uncovered {
            present("service", service);
            present("endpoint", endpoint);
            present("client", client);
            present("async", async);
            count("requests", requests);
            count("stopped", stopped);
            instant("firstSeen", firstSeen);
            instant("lastSeen", lastSeen);
        }
    }

    /** What the agent saw. */
    record Connection(
            Kind kind,
            String endpoint,
            @Nullable String library,
            @Nullable String tlsVersion,
            @Nullable String group,
            @Nullable String cipherSuite,
            @Nullable String cause,
            @Nullable String refusal,
            Long connections,
            String firstSeen,
            String lastSeen) {
        Connection {
            // Gson reads a kind that it does not know as null.
            present("kind", kind);
            present("endpoint", endpoint);
            count("connections", connections);
            instant("firstSeen", firstSeen);
            instant("lastSeen", lastSeen);
            if (kind == Kind.POST_QUANTUM && group != null) {
                checkGroup(group, true);
            }
        }
    }

    Document {
        if (wholeProcess || connections != null || doubts != null) {
            list("connections", connections);
            list("doubts", doubts);
        }
        present("run", run);
        present("version", version);
        present("host", host);
        instant("since", since);
        instant("time", time);
        present("atExit", atExit);
        present("otherClientsWatched", otherClientsWatched);
        list("endpoints", endpoints);
        list("uncovered", uncovered);
    }

    /** Throws an IllegalArgumentException that names the file, its fault and the remedy. */
    static Document read(Path file) {
        String name = TextFile.name(file.toString());
        String text = TextFile.read(file.toString(), LIMIT_MEBIBYTES, in -> {
            StringWriter whole = new StringWriter();
            in.transferTo(whole);
            return whole.toString();
        });
        if (text.stripTrailing().endsWith(EvidenceFile.OUTDATED)) {
            throw new IllegalArgumentException(outdated(file));
        }
        Header header = parse(name, text, Header.class);
        if (!EvidenceFormat.KIND.equals(header.kind) || header.format == null || header.format < 1) {
            throw new IllegalArgumentException(
                    name + " is not an evidence file. Give the files that pqtls.evidenceFile "
                            + "names, and move any other file out of their folder.");
        }
        if (header.format > EvidenceFormat.NUMBER) {
            throw new IllegalArgumentException(name + " has format " + header.format + ", and this pqtls reads up to "
                    + EvidenceFormat.NUMBER + ". Use a pqtls that is as new as the library which wrote it.");
        }
        return parse(name, text, Document.class);
    }

    static String outdated(Path file) {
        return Terminal.text(file.toString())
                + " is outdated: its process went on to make calls that were not post-quantum, and could not write them"
                + " down. Free its disk, and see its log. Once the process can write, it withdraws this mark.";
    }

    List<Connection> sightings() {
        return Objects.requireNonNullElse(connections, List.of());
    }

    List<String> doubted() {
        return Objects.requireNonNullElse(doubts, List.of());
    }

    /** Grows with every write of one run, whatever the clock does. */
    double events() {
        double events = atExit ? 0.5 : 0;
        for (Endpoint endpoint : endpoints) {
            events += endpoint.plaintextRequests + endpoint.refusals;
            for (Traffic traffic : endpoint.traffic) {
                events += traffic.requests + traffic.handshakes;
            }
        }
        for (Connection seen : sightings()) {
            events += seen.connections;
        }
        events += doubted().size();
        for (Uncovered calls : uncovered) {
            events += calls.requests + calls.stopped;
        }
        return events;
    }

    private static <T> T parse(String name, String text, Class<T> type) {
        String fault = "it is empty";
        try {
            T parsed = GSON.fromJson(text, type);
            if (parsed != null) {
                return parsed;
            }
        } catch (JsonParseException e) {
            Matcher place = PLACE.matcher(String.valueOf(e.getMessage()));
            fault = "its JSON is cut short or not as expected" + (place.find() ? " at " + place.group() : "");
        } catch (RuntimeException fromAConstructor) {
            fault = Text.reason(fromAConstructor);
        }
        throw new IllegalArgumentException(
                name + " is damaged: " + fault + ". If it is evidence, copy it from its host again; if not, move it.");
    }

    private static void checkGroup(String group, boolean postQuantum) {
        for (NamedGroup known : NamedGroup.values()) {
            if (known.ianaName().equalsIgnoreCase(group) && known.postQuantum() != postQuantum) {
                throw new IllegalArgumentException("\"postQuantum\" is wrong for " + known);
            }
        }
    }

    private static void present(String field, @Nullable Object value) {
        if (value == null) {
            throw new IllegalArgumentException("\"" + field + "\" is missing");
        }
    }

    private static void list(String field, @Nullable List<?> values) {
        present(field, values);
        Objects.requireNonNull(values).forEach(value -> present(field + "[]", value));
    }

    private static void count(String field, Long value) {
        present(field, value);
        if (value < 0 || value > LARGEST_COUNT) {
            throw new IllegalArgumentException("\"" + field + "\" is " + value);
        }
    }

    private static void instant(String field, String value) {
        present(field, value);
        try {
            var unused = Instant.parse(value);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("\"" + field + "\" is not a time");
        }
    }
}
