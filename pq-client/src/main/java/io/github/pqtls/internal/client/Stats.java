package io.github.pqtls.internal.client;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.PqStats;
import io.github.pqtls.internal.policy.Counts;
import io.github.pqtls.internal.pool.Pool;
import java.util.List;
import java.util.Map;

/** One client's counts and pools at one moment. */
record Stats(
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

    Stats(Counts.Totals totals, long waited, List<Pool.State> pools) {
        this(
                totals.handshakes(),
                totals.requests(),
                totals.resumed(),
                totals.refused(),
                totals.plaintext(),
                waited,
                pools.stream().mapToInt(Pool.State::idle).sum(),
                pools.stream().mapToInt(Pool.State::leased).sum(),
                pools.stream().mapToInt(Pool.State::opening).sum(),
                pools.stream().mapToInt(Pool.State::pending).sum());
    }

    @Override
    public String toString() {
        return "requests " + requestsByGroup + ", " + plaintextRequests + " without TLS, " + waitedRequests
                + " waited; handshakes " + handshakesByGroup + ", " + resumedHandshakes + " resumed, "
                + refusedHandshakes + " refused; connections " + idleConnections + " idle, " + leasedConnections
                + " leased, " + openingConnections + " opening; " + pendingRequests + " requests pending";
    }
}
