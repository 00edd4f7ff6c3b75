package io.github.pqtls.internal.client;

import io.github.pqtls.PqStats;
import java.util.Arrays;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToIntFunction;

/** The pools of every open client together, for meters. */
public final class AllClients {
    /** Weak, so that a client which nobody closes can still be collected. */
    private static final Set<Transport> OPEN =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private static final LongAdder WAITED = new LongAdder();

    private AllClients() {}

    public static long sum(ToIntFunction<PqStats> count) {
        return Arrays.stream(OPEN.toArray(new Transport[0]))
                .map(Transport::stats)
                .mapToLong(count::applyAsInt)
                .sum();
    }

    /** Closed clients count too, since a counter must not fall. */
    public static long waitedRequests() {
        return WAITED.sum();
    }

    static void countWait() {
        WAITED.increment();
    }

    static void add(Transport client) {
        OPEN.add(client);
    }

    static void remove(Transport client) {
        OPEN.remove(client);
    }
}
