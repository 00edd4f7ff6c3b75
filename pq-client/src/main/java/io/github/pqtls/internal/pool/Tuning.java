package io.github.pqtls.internal.pool;

import io.github.pqtls.PoolTuner;
import java.util.function.LongSupplier;

/** The working side of a {@link PoolTuner}: a policy for each endpoint. Called from any thread. */
public interface Tuning extends PoolTuner {
    PoolPolicy policyFor(Context context);

    /** What a policy knows of its pool before any traffic. */
    record Context(String endpoint, PoolSettings settings, String engine, Resumption resumption, LongSupplier clock) {}

    /** Whether the client offers session tickets, and why not. */
    enum Resumption {
        ON,
        TURNED_OFF,
        ENGINE_CANNOT,
        NO_TLS
    }
}
