package io.github.pqtls.internal.client;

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

    private static final long RUN_LASTS = TimeUnit.SECONDS.toNanos(30);

    private final LongSupplier clock;
    private final Set<InetSocketAddress> refusing = new HashSet<>();
    private int run;
    private long runEndsAt;
    private boolean hasServed;

    Fleet(LongSupplier clock) {
        this.clock = clock;
    }

    synchronized void served() {
        hasServed = true;
        runEndsAt = 0;
    }

    synchronized void refused(InetSocketAddress address) {
        long now = clock.getAsLong();
        if (now >= runEndsAt) {
            run = 0;
            refusing.clear();
            runEndsAt = now + RUN_LASTS;
        }
        refusing.add(address);
        hasServed &= ++run < REFUSALS_AFTER_SERVING;
    }

    /** Whether another dial to this address would only add to the server's load. */
    synchronized boolean hopeless(InetSocketAddress address) {
        return clock.getAsLong() < runEndsAt && !hasServed && run >= REFUSALS_IN_A_ROW && refusing.contains(address);
    }
}
