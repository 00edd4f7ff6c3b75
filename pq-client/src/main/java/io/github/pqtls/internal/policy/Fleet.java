package io.github.pqtls.internal.policy;

import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * What one engine's dials have shown of the nodes behind an endpoint. A balancer may hide any number of nodes, so only a
 * run of refusals shows that none is acceptable. Openings share the run, so that many calls do not each make their own.
 */
final class Fleet {
    /** With half the nodes upgraded, one cold start in a thousand meets this many in a row. */
    private static final int REFUSALS_IN_A_ROW = 10;

    /** The same odds with a tenth of them upgraded. */
    private static final int REFUSALS_AFTER_SERVING = 64;

    private static final long REFUSALS_COUNT_FOR = TimeUnit.SECONDS.toNanos(30);

    private final LongSupplier clock;
    private final Set<InetSocketAddress> refusing = new HashSet<>();
    private int refusalsInARow;
    private long forgetRefusalsAt;
    private boolean hasServed;

    Fleet(LongSupplier clock) {
        this.clock = clock;
    }

    synchronized void served() {
        hasServed = true;
        forgetRefusalsAt = 0;
    }

    synchronized void refused(InetSocketAddress address) {
        long now = clock.getAsLong();
        if (now >= forgetRefusalsAt) {
            refusalsInARow = 0;
            refusing.clear();
            forgetRefusalsAt = now + REFUSALS_COUNT_FOR;
        }
        refusing.add(address);
        hasServed &= ++refusalsInARow < REFUSALS_AFTER_SERVING;
    }

    /** Whether another dial to this address would only add to the server's load. */
    synchronized boolean hopeless(InetSocketAddress address) {
        return clock.getAsLong() < forgetRefusalsAt
                && !hasServed
                && refusalsInARow >= REFUSALS_IN_A_ROW
                && refusing.contains(address);
    }
}
