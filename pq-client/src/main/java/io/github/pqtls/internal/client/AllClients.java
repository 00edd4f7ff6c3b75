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
    /** Not Transport itself, which cannot be loaded where pq-jsse runs without the SDK. */
    interface Member {
        PqStats stats();
    }

    /** Weak, so that a client which nobody closes can still be collected. */
    private static final Set<Member> OPEN = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private static final LongAdder WAITED = new LongAdder();

    private AllClients() {}

    public static long sum(ToIntFunction<PqStats> count) {
        return Arrays.stream(OPEN.toArray(new Member[0]))
                .map(Member::stats)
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

    static void add(Member client) {
        OPEN.add(client);
    }

    static void remove(Member client) {
        OPEN.remove(client);
    }
}
