package io.github.pqtls.internal.evidence;

import java.time.Instant;

/** The connections that looked alike to the agent. */
final class SightingTally {
    private final Sighting sighting;
    private final long firstSeen = System.currentTimeMillis();
    private long lastSeen = firstSeen;
    private long connections;

    SightingTally(Sighting sighting) {
        this.sighting = sighting;
    }

    /** Returns whether it is the first. */
    synchronized boolean count() {
        lastSeen = Math.max(lastSeen, System.currentTimeMillis());
        return ++connections == 1;
    }

    synchronized Snapshot.SightingEntry entry() {
        return new Snapshot.SightingEntry(
                sighting, connections, Instant.ofEpochMilli(firstSeen), Instant.ofEpochMilli(lastSeen));
    }
}
