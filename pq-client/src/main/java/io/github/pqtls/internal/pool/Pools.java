package io.github.pqtls.internal.pool;

import io.github.pqtls.internal.address.Endpoint;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A client's pools, one for each endpoint, and a bounded number however many hosts are called. */
public final class Pools<C extends Poolable> {
    private final Map<Endpoint, Pool<C>> pools = new ConcurrentHashMap<>();
    private final Function<Endpoint, Pool<C>> factory;
    private boolean closed;

    public Pools(Function<Endpoint, Pool<C>> factory) {
        this.factory = factory;
    }

    /** Applies the action to the endpoint's pool, and to a new one if it returns null because that was just evicted. */
    public <T> T with(Endpoint endpoint, Function<Pool<C>, @Nullable T> action) {
        while (true) {
            Pool<C> pool = pools.get(endpoint);
            if (pool == null) {
                pool = create(endpoint);
            }
            T result = action.apply(pool);
            if (result != null) {
                return result;
            }
            pools.remove(endpoint, pool);
        }
    }

    public List<Pool.State> states() {
        return pools.values().stream().map(Pool::state).toList();
    }

    public void forEach(Consumer<Pool<C>> action) {
        pools.values().forEach(action);
    }

    public void close() {
        synchronized (this) {
            closed = true;
        }
        forEach(Pool::close);
        pools.clear();
    }

    private Pool<C> create(Endpoint endpoint) {
        if (pools.size() >= Endpoint.MOST_REMEMBERED) {
            evict();
        }
        synchronized (this) {
            if (closed) {
                throw new IllegalStateException("The HTTP client is closed. Build a new one.");
            }
            return pools.computeIfAbsent(endpoint, factory);
        }
    }

    private void evict() {
        List<Map.Entry<Long, Map.Entry<Endpoint, Pool<C>>>> oldestFirst = pools.entrySet().stream()
                .map(entry -> Map.entry(entry.getValue().lastCall(), entry))
                .sorted(Map.Entry.comparingByKey())
                .toList();
        for (var candidate : oldestFirst) {
            Map.Entry<Endpoint, Pool<C>> entry = candidate.getValue();
            if (pools.size() >= Endpoint.MOST_REMEMBERED && entry.getValue().closeIfUnused()) {
                pools.remove(entry.getKey(), entry.getValue());
            }
        }
    }
}
