package io.github.pqtls.internal.evidence;

import java.time.Instant;

/** The calls that took one way round our clients, or were about to. */
final class EscapeTally {
    private final Escape escape;
    private final long firstSeen = System.currentTimeMillis();
    private long lastSeen = firstSeen;
    private long sent;
    private long stopped;

    EscapeTally(Escape escape) {
        this.escape = escape;
    }

    /** Returns whether it is the first of its kind. */
    synchronized boolean request(boolean wasStopped) {
        lastSeen = Math.max(lastSeen, System.currentTimeMillis());
        return (wasStopped ? ++stopped : ++sent) == 1;
    }

    synchronized Snapshot.UncoveredEntry entry() {
        return new Snapshot.UncoveredEntry(
                escape, sent, stopped, Instant.ofEpochMilli(firstSeen), Instant.ofEpochMilli(lastSeen));
    }
}
