package io.github.pqtls.internal.client;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.PqStats;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.evidence.ProcessRecord;
import io.github.pqtls.internal.pool.Pool;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts what one client negotiated and sent, and enters it in the record of the whole process. */
final class Ledger {
    private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);

    private final AtomicLongArray handshakes = new AtomicLongArray(NamedGroup.values().length);
    private final AtomicLongArray requests = new AtomicLongArray(NamedGroup.values().length);
    private final AtomicLong resumed = new AtomicLong();
    private final AtomicLong refused = new AtomicLong();
    private final AtomicLong plaintext = new AtomicLong();
    private final AtomicLong waited = new AtomicLong();

    private record Snapshot(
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

    void accepted(Endpoint endpoint, Handshake handshake) {
        ProcessRecord.SHARED.handshake(endpoint, handshake);
        handshakes.incrementAndGet(index(handshake.group()));
        if (handshake.resumed()) {
            resumed.incrementAndGet();
        }
        LOG.debug("Connected to {}", handshake);
    }

    void refused(Endpoint endpoint, CipherPreference preference, String reason) {
        refused.incrementAndGet();
        ProcessRecord.SHARED.refusal(endpoint, preference, reason);
    }

    void request(Endpoint endpoint, @Nullable Handshake handshake, boolean hadToWait) {
        ProcessRecord.SHARED.request(endpoint, handshake);
        if (handshake == null) {
            plaintext.incrementAndGet();
        } else {
            requests.incrementAndGet(index(handshake.group()));
        }
        if (hadToWait) {
            waited.incrementAndGet();
            AllClients.countWait();
        }
    }

    PqStats snapshot(List<Pool.State> pools) {
        return new Snapshot(
                byGroup(handshakes),
                byGroup(requests),
                resumed.get(),
                refused.get(),
                plaintext.get(),
                waited.get(),
                pools.stream().mapToInt(Pool.State::idle).sum(),
                pools.stream().mapToInt(Pool.State::leased).sum(),
                pools.stream().mapToInt(Pool.State::opening).sum(),
                pools.stream().mapToInt(Pool.State::pending).sum());
    }

    private static Map<NamedGroup, Long> byGroup(AtomicLongArray counts) {
        Map<NamedGroup, Long> map = new EnumMap<>(NamedGroup.class);
        for (NamedGroup group : NamedGroup.values()) {
            long count = counts.get(index(group));
            if (count > 0) {
                map.put(group, count);
            }
        }
        return Collections.unmodifiableMap(map);
    }

    @SuppressWarnings("EnumOrdinal") // Never stored, so the order of the constants does not matter.
    private static int index(NamedGroup group) {
        return group.ordinal();
    }
}
