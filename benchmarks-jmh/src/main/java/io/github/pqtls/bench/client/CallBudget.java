package io.github.pqtls.bench.client;

import java.util.concurrent.atomic.AtomicLong;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;

/** Stops every attempt past a number, before it is sent. All the clients of a run share one. */
public final class CallBudget implements ExecutionInterceptor {
    private final long limit;
    private final AtomicLong attempts = new AtomicLong();

    public CallBudget(long limit) {
        this.limit = limit;
    }

    @Override
    public void beforeTransmission(Context.BeforeTransmission context, ExecutionAttributes attributes) {
        if (attempts.incrementAndGet() > limit) {
            throw new IllegalStateException("Stopped at the limit of " + limit + " calls.");
        }
    }

    public long spent() {
        return Math.min(limit, attempts.get());
    }
}
