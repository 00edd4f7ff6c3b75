package io.github.pqtls.internal.evidence;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One tally for each key, up to a limit. Keys that come later share one, so that nothing goes uncounted. */
final class Tallies<K, T> {
    private final Map<K, T> byKey = new ConcurrentHashMap<>();
    private final List<T> inOrder = new ArrayList<>();
    private final int limit;
    private final Function<@Nullable K, T> create;
    private volatile @Nullable T others;

    /** The function gets null for the shared tally. */
    Tallies(int limit, Function<@Nullable K, T> create) {
        this.limit = limit;
        this.create = create;
    }

    T of(K key) {
        T shared = others;
        T tally = byKey.getOrDefault(key, shared);
        return tally != null ? tally : add(key);
    }

    synchronized List<T> all() {
        return List.copyOf(inOrder);
    }

    private synchronized T add(K key) {
        T tally = byKey.getOrDefault(key, others);
        if (tally == null) {
            if (byKey.size() < limit) {
                tally = create.apply(key);
                byKey.put(key, tally);
            } else {
                tally = create.apply(null);
                others = tally;
            }
            inOrder.add(tally);
        }
        return tally;
    }
}
