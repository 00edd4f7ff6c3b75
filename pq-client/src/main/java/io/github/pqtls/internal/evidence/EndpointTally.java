package io.github.pqtls.internal.evidence;

import io.github.pqtls.Authentication;
import io.github.pqtls.Handshake;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.PqEvidence;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.TlsVersion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What all of the process's clients did at one endpoint. */
final class EndpointTally {
    private static final int LINES_WITH_KEYS = 16;

    private static final class Line {
        final TlsEngine engine;
        final TlsVersion version;
        final NamedGroup group;
        final String cipherSuite;
        final String serverKey;
        final Authentication authentication;
        long requests;
        long handshakes;

        Line(Handshake like, String key) {
            serverKey = key;
            authentication = like.authentication();
            engine = like.engine();
            version = like.tlsVersion();
            group = like.group();
            cipherSuite = like.cipherSuite();
        }
    }

    private final String name;
    private final Names services = new Names(16);
    private final Names preferences = new Names(8);
    private final List<Line> lines = new ArrayList<>(1);
    private final long firstSeen = System.currentTimeMillis();
    private long lastSeen = firstSeen;
    private long plaintextRequests;
    private long refusals;
    private @Nullable String lastRefusal;
    private boolean refusing;

    EndpointTally(String name) {
        this.name = Names.cut(name);
    }

    synchronized void service(String service) {
        services.add(service);
    }

    synchronized void preference(String preference) {
        preferences.add(preference);
    }

    synchronized void handshake(Handshake handshake) {
        seen(false);
        line(handshake).handshakes++;
    }

    /** Returns whether it is the first of its kind. The handshake is null for plain HTTP. */
    synchronized boolean request(@Nullable Handshake handshake) {
        seen(false);
        return (handshake == null ? ++plaintextRequests : ++line(handshake).requests) == 1;
    }

    /** Returns whether it is the first. */
    synchronized boolean refusal(String reason) {
        seen(true);
        lastRefusal = Names.cut(reason);
        return ++refusals == 1;
    }

    synchronized Snapshot.EndpointEntry entry() {
        return new Snapshot.EndpointEntry(
                name,
                services.list(),
                preferences.list(),
                lines.stream()
                        .<PqEvidence.Traffic>map(line -> new Snapshot.TrafficEntry(
                                line.engine,
                                line.version,
                                line.group,
                                line.cipherSuite,
                                line.serverKey,
                                line.authentication,
                                line.requests,
                                line.handshakes))
                        .toList(),
                plaintextRequests,
                refusals,
                Optional.ofNullable(lastRefusal),
                refusing,
                Instant.ofEpochMilli(firstSeen),
                Instant.ofEpochMilli(lastSeen));
    }

    private void seen(boolean refused) {
        lastSeen = Math.max(lastSeen, System.currentTimeMillis());
        refusing = refused;
    }

    private Line line(Handshake handshake) {
        Line line = find(handshake, handshake.serverKey());
        if (line != null) {
            return line;
        }
        // A server can show keys of any size, and the other parts have few values.
        String key = lines.size() < LINES_WITH_KEYS ? handshake.serverKey() : Names.OTHERS;
        line = find(handshake, key);
        if (line == null) {
            line = new Line(handshake, key);
            lines.add(line);
        }
        return line;
    }

    private @Nullable Line find(Handshake handshake, String key) {
        for (Line line : lines) {
            if (line.group == handshake.group()
                    && line.version == handshake.tlsVersion()
                    && line.engine == handshake.engine()
                    && line.authentication == handshake.authentication()
                    && line.cipherSuite.equals(handshake.cipherSuite())
                    && line.serverKey.equals(key)) {
                return line;
            }
        }
        return null;
    }
}
