package io.github.pqtls.internal.policy;

import io.github.pqtls.Handshake;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.PqStats;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** What one client negotiated and sent. */
public final class Counts {
    private final Map<NamedGroup, LongAdder> handshakes = new ConcurrentHashMap<>();
    private final Map<NamedGroup, LongAdder> requests = new ConcurrentHashMap<>();
    private final LongAdder resumed = new LongAdder();
    private final LongAdder refused = new LongAdder();
    private final LongAdder plaintext = new LongAdder();

    private record Stats(
            Map<NamedGroup, Long> handshakesByGroup,
            Map<NamedGroup, Long> requestsByGroup,
            long resumedHandshakes,
            long refusedHandshakes,
            long plaintextRequests,
            long waitedRequests,
            int idleConnections,
            int leasedConnections,
            int openingConnections,
            int pendingRequests)
            implements PqStats {

        @Override
        public String toString() {
            return "requests " + requestsByGroup + ", " + plaintextRequests + " without TLS, " + waitedRequests
                    + " waited; handshakes " + handshakesByGroup + ", " + resumedHandshakes + " resumed, "
                    + refusedHandshakes + " refused; connections " + idleConnections + " idle, " + leasedConnections
                    + " leased, " + openingConnections + " opening; " + pendingRequests + " requests pending";
        }
    }

    void handshake(Handshake handshake) {
        of(handshakes, handshake).increment();
        resumed.add(handshake.resumed() ? 1 : 0);
    }

    void refusal() {
        refused.increment();
    }

    void request(@Nullable Handshake handshake) {
        (handshake == null ? plaintext : of(requests, handshake)).increment();
    }

    /** With what the client knows of its pools. */
    public PqStats stats(long waited, int idle, int leased, int opening, int pending) {
        return new Stats(
                sums(handshakes),
                sums(requests),
                resumed.sum(),
                refused.sum(),
                plaintext.sum(),
                waited,
                idle,
                leased,
                opening,
                pending);
    }

    private static LongAdder of(Map<NamedGroup, LongAdder> counts, Handshake handshake) {
        return counts.computeIfAbsent(handshake.group(), unused -> new LongAdder());
    }

    private static Map<NamedGroup, Long> sums(Map<NamedGroup, LongAdder> counts) {
        Map<NamedGroup, Long> sums = new EnumMap<>(NamedGroup.class);
        counts.forEach((group, count) -> sums.put(group, count.sum()));
        sums.values().removeIf(sum -> sum == 0);
        return Collections.unmodifiableMap(sums);
    }
}
