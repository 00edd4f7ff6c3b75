package io.github.pqtls;

import software.amazon.awssdk.metrics.MetricCategory;
import software.amazon.awssdk.metrics.MetricLevel;
import software.amazon.awssdk.metrics.SdkMetric;

/** Metrics that each call reports to the SDK's {@code MetricCollector}, beside the standard {@code HttpMetric}s. */
public final class PqMetric {
    /** The IANA name of the group that protected the call, or {@code none} over plain HTTP. */
    public static final SdkMetric<String> KEY_EXCHANGE_GROUP =
            SdkMetric.create("TlsKeyExchangeGroup", String.class, MetricLevel.INFO, MetricCategory.HTTP_CLIENT);

    /** Whether the call travelled over a post-quantum key exchange. */
    public static final SdkMetric<Boolean> POST_QUANTUM =
            SdkMetric.create("TlsPostQuantum", Boolean.class, MetricLevel.INFO, MetricCategory.HTTP_CLIENT);

    private PqMetric() {}
}
