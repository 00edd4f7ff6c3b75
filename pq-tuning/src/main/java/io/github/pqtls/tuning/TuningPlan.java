package io.github.pqtls.tuning;

import io.github.pqtls.PqClientBuilder;
import java.time.Duration;
import java.util.List;

/** Fixed settings for a workload, their reasons, and what they should cost. Immutable. Not for users to implement. */
public interface TuningPlan {
    /** The pool's size. */
    int maxConcurrency();

    /** The connections to keep open. The stock CRT client has no such setting. */
    int minIdleConnections();

    /** The idle time. */
    Duration connectionMaxIdleTime();

    /** A few sentences on each setting. The wording is for people, and may change. */
    List<String> reasons();

    /** The workload on a pq-tls client with these settings. */
    Prediction predicted();

    /** The workload on a pool with these settings but no minIdleConnections, as {@link StockCrtSettings} leaves the stock one. */
    Prediction predictedOnStockClient();

    /** The workload on a pool with the SDK's default settings. */
    Prediction predictedWithDefaults();

    /** The workload on a pq-tls client with {@link PqTuning#auto()} and no settings, its learning time included. */
    Prediction predictedWithTuner();

    /** Sets the three values on a pq-tls builder, and returns it. */
    default <B extends PqClientBuilder<B>> B applyTo(B builder) {
        return builder.maxConcurrency(maxConcurrency())
                .minIdleConnections(minIdleConnections())
                .connectionMaxIdleTime(connectionMaxIdleTime());
    }

    /** The result of one simulation. */
    interface Prediction {
        /** The time from the first call to the last. */
        Duration span();

        /** The calls that were simulated. */
        long calls();

        /** Handshakes up to the end of the last call, background ones included. */
        long handshakes();

        /** Calls that found no ready connection. */
        long waitedCalls();

        /** Attempts that were sent on a connection which the path had dropped. */
        long deadConnections();
    }
}
