package io.github.pqtls.bench.server;

import io.github.pqtls.NamedGroup;
import java.util.Set;

/** What a trial says that it measured. Each check throws if the server saw something else. */
public record Claim(String trial, Counts seen) {

    /** There were requests, and this group protected them all. */
    public Claim group(NamedGroup group) {
        return require(seen.requestsByGroup().keySet().equals(Set.of(group.ianaName())), "only " + group);
    }

    public Claim requests(long count) {
        return require(seen.requests() == count, count + " requests");
    }

    public Claim newConnections(long least, long most) {
        return require(
                seen.used() >= least && seen.used() <= most,
                (least == most ? "" : least + " to ") + most + " new connections");
    }

    public Claim resumed(boolean all) {
        return require(seen.resumed() == (all ? seen.used() : 0), all ? "resumed handshakes" : "full handshakes");
    }

    public Claim helloRetries(boolean all) {
        return require(seen.helloRetries() == (all ? seen.used() : 0), (all ? "a" : "no") + " HelloRetryRequest");
    }

    private Claim require(boolean holds, String claimed) {
        if (!holds) {
            throw new IllegalStateException(
                    "The trial \"" + trial + "\" claims " + claimed + ", but the server saw " + seen + ".");
        }
        return this;
    }
}
