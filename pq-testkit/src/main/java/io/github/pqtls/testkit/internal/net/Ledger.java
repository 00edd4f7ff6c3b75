package io.github.pqtls.testkit.internal.net;

import io.github.pqtls.testkit.EndpointCounts;
import io.github.pqtls.testkit.ServerConnection;
import java.security.cert.X509Certificate;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An endpoint's counts and connection records. One lock guards them, so a snapshot is consistent. */
public final class Ledger {
    static final int MAX_RECORDS = 10_000;

    private final Deque<Entry> records = new ArrayDeque<>();
    private final Map<String, Long> requestsByGroup = new TreeMap<>();
    private long requests;
    private long accepted;
    private long open;
    private long handshakes;
    private long used;
    private long resumed;
    private long helloRetries;
    private long bytesIn;
    private long bytesOut;

    synchronized void accepted() {
        accepted++;
        open++;
    }

    synchronized void closed(@Nullable Entry entry) {
        open--;
        if (entry != null) {
            entry.open = false;
        }
    }

    synchronized Entry handshake(Negotiated tls, boolean stillOpen) {
        handshakes++;
        if (records.size() == MAX_RECORDS) {
            records.removeFirst();
        }
        Entry entry = new Entry(tls);
        entry.open = stillOpen;
        records.addLast(entry);
        return entry;
    }

    synchronized void request(Entry entry) {
        requests++;
        requestsByGroup.merge(entry.tls.group(), 1L, Long::sum);
        if (++entry.requests == 1) {
            used++;
            resumed += entry.tls.resumed() ? 1 : 0;
            helloRetries += entry.tls.helloRetryRequest() ? 1 : 0;
        }
    }

    synchronized void bytes(int in, int out) {
        bytesIn += in;
        bytesOut += out;
    }

    synchronized ServerConnection snapshot(Entry entry) {
        Negotiated tls = entry.tls;
        return new ConnectionSnapshot(
                tls.tlsVersion(),
                tls.group(),
                tls.cipherSuite(),
                tls.postQuantum(),
                tls.resumed(),
                tls.helloRetryRequest(),
                tls.offeredGroups(),
                tls.serverName(),
                tls.clientCertificate(),
                entry.requests,
                entry.open);
    }

    public synchronized List<ServerConnection> connections() {
        return records.stream().map(this::snapshot).toList();
    }

    public synchronized EndpointCounts counts() {
        return new Counts(
                requests,
                Collections.unmodifiableMap(new TreeMap<>(requestsByGroup)),
                accepted,
                open,
                handshakes,
                used,
                resumed,
                helloRetries,
                bytesIn,
                bytesOut);
    }

    public synchronized void reset() {
        records.clear();
        requestsByGroup.clear();
        requests = accepted = handshakes = used = resumed = helloRetries = bytesIn = bytesOut = 0;
    }

    /** Outlives its connection, so it holds no channel. */
    static final class Entry {
        private final Negotiated tls;
        private long requests;
        private boolean open;

        private Entry(Negotiated tls) {
            this.tls = tls;
        }
    }

    private record Counts(
            long requests,
            Map<String, Long> requestsByGroup,
            long accepted,
            long open,
            long handshakes,
            long used,
            long resumed,
            long helloRetries,
            long bytesIn,
            long bytesOut)
            implements EndpointCounts {}

    private record ConnectionSnapshot(
            String tlsVersion,
            String group,
            String cipherSuite,
            boolean postQuantum,
            boolean resumed,
            boolean helloRetryRequest,
            List<String> offeredGroups,
            Optional<String> serverName,
            Optional<X509Certificate> clientCertificate,
            long requests,
            boolean open)
            implements ServerConnection {
        @Override
        public String toString() {
            return "ServerConnection[" + tlsVersion + ", " + group + ", " + cipherSuite + ", resumed=" + resumed
                    + ", helloRetryRequest=" + helloRetryRequest + ", requests=" + requests + ", open=" + open + "]";
        }
    }
}
