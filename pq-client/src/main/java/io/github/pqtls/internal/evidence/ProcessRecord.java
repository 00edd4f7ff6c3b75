package io.github.pqtls.internal.evidence;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.internal.address.Endpoint;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The one record of this process. Only the policy writes to it. Thread-safe. */
public final class ProcessRecord {
    /** Endpoints, and likewise kinds of uncovered call, that are named. The rest are counted together. */
    public static final int MOST_ENTRIES = 1000;

    public static final ProcessRecord SHARED = new ProcessRecord(MOST_ENTRIES);

    /** Told of each count, on the thread that made it. */
    interface Watcher {
        /** The first count of a kind matters most, since it can change the verdict. */
        void counted(boolean firstOfItsKind);

        /**
         * In place of that, for a request that is classical, has no TLS or is not covered. It is sent when this returns.
         * The tally stands for its endpoint.
         */
        void offended(Object tally, boolean firstOfItsKind);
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
        FlightEvents.handshake(endpoint.toString(), handshake);
        counted(false);
    }

    /** The handshake is null for plain HTTP. An endpoint's first offence waits for the evidence file, if there is one. */
    public void request(Endpoint endpoint, @Nullable Handshake handshake) {
        EndpointTally tally = endpoints.of(endpoint);
        boolean first = tally.request(handshake);
        if (handshake != null && handshake.postQuantum()) {
            counted(first);
        } else {
            offended(tally, first);
        }
    }

    /** Returns whether it is the endpoint's first. The reason continues a sentence, as in "the server chose x25519". */
    public boolean refusal(Endpoint endpoint, String reason) {
        boolean first = endpoints.of(endpoint).refusal(reason);
        FlightEvents.refusal(endpoint.toString(), reason);
        counted(first);
        return first;
    }

    public void uncovered(Escape escape, boolean stopped) {
        EscapeTally tally = escapes.of(escape);
        boolean first = tally.request(stopped);
        if (stopped) {
            FlightEvents.refusal(escape.endpoint(), "the call was about to leave through " + escape.client());
            counted(first);
        } else {
            offended(tally, first);
        }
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

    private void offended(Object tally, boolean firstOfItsKind) {
        Watcher told = watcher;
        if (told != null) {
            told.offended(tally, firstOfItsKind);
        }
    }
}
