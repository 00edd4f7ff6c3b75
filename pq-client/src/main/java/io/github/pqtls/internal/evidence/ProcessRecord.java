package io.github.pqtls.internal.evidence;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.text.Warnings;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one record that every client and the guard write to. Thread-safe. */
public final class ProcessRecord {
    /** Endpoints, and likewise kinds of uncovered call, that are named. The rest are counted together. */
    public static final int MOST_ENTRIES = 1000;

    public static final ProcessRecord SHARED = new ProcessRecord(MOST_ENTRIES);

    private static final Logger LOG = LoggerFactory.getLogger(ProcessRecord.class);

    /** Told of each count, on the thread that made it. */
    interface Watcher {
        /** The first count of a kind matters most, since it can change the verdict. */
        void counted(boolean firstOfItsKind);
    }

    private final long since = System.currentTimeMillis();
    private final Tallies<Endpoint, EndpointTally> endpoints;
    private final Tallies<Escape, EscapeTally> escapes;
    private volatile @Nullable Watcher watcher;

    ProcessRecord(int limit) {
        endpoints = new Tallies<>(limit, key -> new EndpointTally(key == null ? Names.OTHERS : key.toString()));
        escapes = new Tallies<>(limit, key -> new EscapeTally(key == null ? Escape.OTHERS : key));
    }

    public void service(Endpoint endpoint, String service) {
        endpoints.of(endpoint).service(service);
    }

    public void preference(Endpoint endpoint, CipherPreference preference) {
        endpoints.of(endpoint).preference(preference);
    }

    public void handshake(Endpoint endpoint, Handshake handshake) {
        endpoints.of(endpoint).handshake(handshake);
        FlightEvents.handshake(handshake);
        counted(false);
    }

    /** The handshake is null for plain HTTP. */
    public void request(Endpoint endpoint, @Nullable Handshake handshake) {
        counted(endpoints.of(endpoint).request(handshake));
    }

    /** The reason continues a sentence, as in "the server chose x25519". */
    public void refusal(Endpoint endpoint, CipherPreference preference, String reason) {
        boolean first = endpoints.of(endpoint).refusal(reason);
        FlightEvents.refusal(endpoint.toString(), reason);
        if (first) {
            Warnings.log(
                    LOG,
                    "Refused a connection to " + endpoint + ": " + reason + ". The preference accepts "
                            + preference + ". No request was sent over it. "
                            + (endpoint.tls()
                                    ? "Run `pqtls probe " + endpoint + "` to see what the server supports. "
                                    : "Use an https:// endpoint. ")
                            + "This is logged once for each endpoint; the evidence counts all.");
        }
        counted(first);
    }

    public void uncovered(Escape escape, boolean stopped) {
        boolean first = escapes.of(escape).request(stopped);
        if (stopped) {
            FlightEvents.refusal(escape.endpoint(), "the call was about to leave through " + escape.client());
        }
        counted(first);
    }

    public Snapshot snapshot() {
        return new Snapshot(
                Instant.ofEpochMilli(since),
                Instant.ofEpochMilli(System.currentTimeMillis()),
                GuardPresence.isPresent(),
                endpoints.all().stream().map(EndpointTally::entry).toList(),
                escapes.all().stream().map(EscapeTally::entry).toList());
    }

    void watch(Watcher newWatcher) {
        watcher = newWatcher;
    }

    private void counted(boolean firstOfItsKind) {
        Watcher told = watcher;
        if (told != null) {
            told.counted(firstOfItsKind);
        }
    }
}
