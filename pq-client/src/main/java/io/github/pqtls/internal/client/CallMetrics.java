package io.github.pqtls.internal.client;

import io.github.pqtls.Handshake;
import io.github.pqtls.PqMetric;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.concurrent.Scheduler;
import io.github.pqtls.internal.guard.ClientName;
import io.github.pqtls.internal.pool.Pool;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.HttpMetric;
import software.amazon.awssdk.metrics.MetricCollector;
import software.amazon.awssdk.metrics.NoOpMetricCollector;

/** Reports one attempt's HTTP metrics, once. The collector is the user's code, so only the call's own threads report. */
final class CallMetrics {
    private final Scheduler clock;
    private final AtomicReference<@Nullable MetricCollector> unreported;
    private long since;
    private volatile @Nullable Pool<?> pool;

    CallMetrics(Optional<MetricCollector> collector, Scheduler clock) {
        this.clock = clock;
        this.unreported = new AtomicReference<>(collector
                .filter(given -> !(given instanceof NoOpMetricCollector))
                .orElse(null));
    }

    /** Before the request enters the queue, so that whichever thread ends its wait sees this. */
    void queueingAt(Pool<?> chosen) {
        since = clock.now();
        pool = chosen;
    }

    void granted(@Nullable Handshake handshake, Pool.State state) {
        MetricCollector to = unreported.getAndSet(null);
        if (to != null) {
            report(to, state);
            to.reportMetric(
                    PqMetric.KEY_EXCHANGE_GROUP,
                    handshake == null ? "none" : handshake.group().ianaName());
            to.reportMetric(PqMetric.POST_QUANTUM, handshake != null && handshake.postQuantum());
        }
    }

    /** Reports the wait of a call that got no connection. The call keeps its own failure, whatever the collector throws. */
    void ended() {
        Pool<?> waitedAt = pool;
        MetricCollector to = unreported.getAndSet(null);
        if (to != null && waitedAt != null) {
            Failures.runLogged(() -> report(to, waitedAt.state()));
        }
    }

    private void report(MetricCollector to, Pool.State state) {
        to.reportMetric(HttpMetric.HTTP_CLIENT_NAME, ClientName.OURS);
        to.reportMetric(HttpMetric.MAX_CONCURRENCY, state.limit());
        to.reportMetric(HttpMetric.AVAILABLE_CONCURRENCY, state.idle());
        to.reportMetric(HttpMetric.LEASED_CONCURRENCY, state.leased());
        to.reportMetric(HttpMetric.PENDING_CONCURRENCY_ACQUIRES, state.pending());
        to.reportMetric(HttpMetric.CONCURRENCY_ACQUIRE_DURATION, Duration.ofNanos(clock.now() - since));
    }
}
