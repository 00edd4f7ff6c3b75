package io.github.pqtls.internal.evidence;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.agent.Agent;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The one record of this process. Only the policy writes to it. Thread-safe. */
public final class ProcessRecord implements Recorder {
    /** Endpoints, and likewise kinds of uncovered call and the agent's rows of each kind, that are named. The rest are counted together. */
    public static final int MOST_ENTRIES = 1000;

    private static final int MOST_DOUBTS = 8;

    public static final Recorder SHARED = Agent.isPresent() ? new AgentRecord() : new ProcessRecord(MOST_ENTRIES);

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
    private final Map<Sighting.Kind, Tallies<Sighting, SightingTally>> sightings = new EnumMap<>(Sighting.Kind.class);
    private final Names doubts = new Names(MOST_DOUBTS);
    private final boolean ofAgent;
    private volatile @Nullable Watcher watcher;

    ProcessRecord(int limit) {
        this(limit, false);
    }

    private ProcessRecord(int limit, boolean ofAgent) {
        this.ofAgent = ofAgent;
        // Apart, so that good traffic cannot crowd out the offenders.
        for (Sighting.Kind kind : ofAgent ? Sighting.Kind.values() : new Sighting.Kind[0]) {
            sightings.put(
                    kind, new Tallies<>(limit, key -> new SightingTally(key == null ? Sighting.others(kind) : key)));
        }
        endpoints = new Tallies<>(limit, key -> new EndpointTally(key == null ? Names.OTHERS : key.toString()));
        escapes = new Tallies<>(limit, key -> new EscapeTally(key == null ? Escape.OTHERS : key));
    }

    public static ProcessRecord ofAgent() {
        return new ProcessRecord(MOST_ENTRIES, true);
    }

    @Override
    public void service(Endpoint endpoint, String service) {
        endpoints.of(endpoint).service(service);
    }

    @Override
    public void preference(Endpoint endpoint, CipherPreference preference) {
        preference(endpoint, preference.toString());
    }

    void preference(Endpoint endpoint, String preference) {
        endpoints.of(endpoint).preference(preference);
    }

    @Override
    public void handshake(Endpoint endpoint, Handshake handshake) {
        endpoints.of(endpoint).handshake(handshake);
        FlightEvents.handshake(endpoint.toString(), handshake);
        counted(false);
    }

    @Override
    public void request(Endpoint endpoint, @Nullable Handshake handshake) {
        EndpointTally tally = endpoints.of(endpoint);
        boolean first = tally.request(handshake);
        if (handshake != null && handshake.postQuantum()) {
            counted(first);
        } else {
            offended(tally, first);
        }
    }

    @Override
    public boolean refusal(Endpoint endpoint, String reason) {
        boolean first = endpoints.of(endpoint).refusal(reason);
        FlightEvents.refusal(endpoint.toString(), reason);
        counted(first);
        return first;
    }

    @Override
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

    /** For a handshake that the agent let pass. It is counted once it carries data. */
    public void handshake(Sighting sighting, InetSocketAddress address, boolean resumed, Duration wait) {
        FlightEvents.handshake(sighting, address, resumed, wait);
    }

    public void sighting(Sighting sighting) {
        SightingTally tally =
                Objects.requireNonNull(sightings.get(sighting.kind())).of(sighting);
        boolean first = tally.count();
        if (sighting.kind() == Sighting.Kind.REFUSED) {
            FlightEvents.refusal(sighting.endpoint(), sighting.refusal());
        }
        if (sighting.kind().offends()) {
            offended(tally, first);
        } else {
            counted(first);
        }
    }

    /** Returns whether it is news. Like an offence, the first waits for the evidence file. */
    public boolean doubt(String reason) {
        boolean news;
        synchronized (doubts) {
            news = doubts.add(reason);
        }
        offended(doubts, news);
        return news;
    }

    @Override
    public Snapshot snapshot() {
        return new Snapshot(
                Instant.ofEpochMilli(since),
                Instant.ofEpochMilli(System.currentTimeMillis()),
                ofAgent || GuardPresence.isPresent(),
                endpoints.all().stream().map(EndpointTally::entry).toList(),
                escapes.all().stream().map(EscapeTally::entry).toList(),
                ofAgent ? agentPart() : null);
    }

    private Snapshot.AgentPart agentPart() {
        List<Snapshot.SightingEntry> seen = sightings.values().stream()
                .flatMap(tallies -> tallies.all().stream())
                .map(SightingTally::entry)
                .toList();
        Run run = Run.current();
        synchronized (doubts) {
            return new Snapshot.AgentPart(run, seen, doubts.list());
        }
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
