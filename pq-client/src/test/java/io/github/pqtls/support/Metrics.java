package io.github.pqtls.support;

import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import software.amazon.awssdk.metrics.MetricCollection;
import software.amazon.awssdk.metrics.MetricPublisher;

/** Keeps the metrics of one SDK call. */
public final class Metrics implements MetricPublisher {
    private final CompletableFuture<MetricCollection> published = new CompletableFuture<>();

    /** Waits for what the HTTP client reported of the first attempt. */
    public MetricCollection http() throws Exception {
        return flatten(published.get())
                .filter(c -> c.name().equals("HttpClient"))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public void publish(MetricCollection collection) {
        published.complete(collection);
    }

    @Override
    public void close() {}

    private static Stream<MetricCollection> flatten(MetricCollection collection) {
        return Stream.concat(
                Stream.of(collection), collection.children().stream().flatMap(Metrics::flatten));
    }
}
