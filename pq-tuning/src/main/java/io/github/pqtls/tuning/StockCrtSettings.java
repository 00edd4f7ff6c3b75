package io.github.pqtls.tuning;

import software.amazon.awssdk.http.crt.AwsCrtAsyncHttpClient;
import software.amazon.awssdk.http.crt.AwsCrtHttpClient;

/**
 * Applies a plan's pool size and idle time to the SDK's own CRT clients, which have no minIdleConnections and do not enforce
 * post-quantum TLS. Needs {@code software.amazon.awssdk:aws-crt-client} on the class path.
 */
public final class StockCrtSettings {
    private StockCrtSettings() {}

    /** Returns the builder. */
    public static AwsCrtHttpClient.Builder apply(TuningPlan plan, AwsCrtHttpClient.Builder builder) {
        return builder.maxConcurrency(plan.maxConcurrency()).connectionMaxIdleTime(plan.connectionMaxIdleTime());
    }

    /** Returns the builder. */
    public static AwsCrtAsyncHttpClient.Builder apply(TuningPlan plan, AwsCrtAsyncHttpClient.Builder builder) {
        return builder.maxConcurrency(plan.maxConcurrency()).connectionMaxIdleTime(plan.connectionMaxIdleTime());
    }
}
