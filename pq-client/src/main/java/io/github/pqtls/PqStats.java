package io.github.pqtls;

import java.util.Map;

/**
 * A snapshot of one client, over all its endpoints: counts since it was built, and the state of its pools now.
 * Immutable. Not for users to implement: later releases may add methods.
 */
public interface PqStats {
    /** Accepted handshakes, by the group that they negotiated. A group with none is left out. */
    Map<NamedGroup, Long> handshakesByGroup();

    /** Requests, by the group that protected them. Each of the SDK's attempts counts. */
    Map<NamedGroup, Long> requestsByGroup();

    /** All accepted handshakes. */
    default long handshakes() {
        return postQuantumHandshakes() + classicalHandshakes();
    }

    /** Accepted handshakes with a post-quantum group. */
    default long postQuantumHandshakes() {
        return handshakes(true);
    }

    /** Accepted handshakes with a classical group. Always zero where post-quantum TLS is required. */
    default long classicalHandshakes() {
        return handshakes(false);
    }

    /** Accepted handshakes that resumed a session. */
    long resumedHandshakes();

    /** Connections that the preference refused. One request can cause many, since a refused endpoint is tried again. */
    long refusedHandshakes();

    /** Requests sent to {@code http://} endpoints. */
    long plaintextRequests();

    /** Requests that found no ready connection, and waited for a handshake or for another call to end. */
    long waitedRequests();

    /** Connections that are ready for a request now. */
    int idleConnections();

    /** Connections that carry a request now. */
    int leasedConnections();

    /** Connections that are being opened now. */
    int openingConnections();

    /** Requests that wait for a connection now. */
    int pendingRequests();

    private long handshakes(boolean postQuantum) {
        return handshakesByGroup().entrySet().stream()
                .filter(entry -> entry.getKey().postQuantum() == postQuantum)
                .mapToLong(Map.Entry::getValue)
                .sum();
    }
}
