package io.github.pqtls.micrometer;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.PqEvidence;
import io.github.pqtls.PqStats;
import io.github.pqtls.internal.client.AllClients;
import io.github.pqtls.internal.evidence.ProcessRecord;
import io.github.pqtls.internal.evidence.Sighting;
import io.github.pqtls.internal.evidence.Snapshot;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongBiFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Meters for the whole process, named {@code pqtls.*}. They include what happened before they were bound. No tag holds
 * a host or any other text of the application's, so the number of series is fixed.
 *
 * <pre>{@code
 * new PqMeterBinder().bindTo(registry);
 * }</pre>
 */
public final class PqMeterBinder implements MeterBinder {
    private final Supplier<Snapshot> evidence;

    /** A binder for any number of registries. It needs no Spring. */
    public PqMeterBinder() {
        this(ProcessRecord.SHARED::snapshot);
    }

    PqMeterBinder(Supplier<Snapshot> evidence) {
        this.evidence = evidence;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        for (NamedGroup group : NamedGroup.values()) {
            traffic(
                    registry,
                    tags(group.postQuantum() ? "post-quantum" : "classical", group.ianaName()),
                    (now, count) -> now.sum(group::equals, count) + sighted(now, group));
        }
        if (evidence.get().agent() != null) {
            traffic(
                    registry,
                    tags("post-quantum", "other"),
                    (now, count) -> inOtherGroups(now, Sighting.Kind.POST_QUANTUM));
            traffic(registry, tags("classical", "other"), (now, count) -> inOtherGroups(now, Sighting.Kind.CLASSICAL));
        }
        requests(registry, tags("plaintext", "none"), Snapshot::plaintextRequests);
        requests(registry, tags("uncovered", "unknown"), Snapshot::uncoveredRequests);
        counter(registry, "pqtls.refusals", "Connections that a preference refused", Tags.empty(), Snapshot::refusals);
        counter(
                registry,
                "pqtls.guard.stopped",
                "Requests that the guard stopped",
                Tags.empty(),
                Snapshot::stoppedRequests);
        FunctionCounter.builder(
                        "pqtls.pool.waits", ProcessRecord.SHARED, unused -> (double) AllClients.waitedRequests())
                .description("Requests that found no ready connection")
                .register(registry);
        Gauge.builder("pqtls.pool.pending", () -> AllClients.sum(PqStats::pendingRequests))
                .description("Requests that wait for a connection now")
                .register(registry);
        connections(registry, "idle", PqStats::idleConnections);
        connections(registry, "leased", PqStats::leasedConnections);
        connections(registry, "opening", PqStats::openingConnections);
    }

    /** The agent counts each connection of another library as one handshake and one request. */
    private static long sighted(Snapshot now, NamedGroup group) {
        return now.sighted(
                seen -> seen.kind() != Sighting.Kind.REFUSED && seen.group().equals(group.ianaName()));
    }

    private static long inOtherGroups(Snapshot now, Sighting.Kind kind) {
        return now.sighted(seen -> seen.kind() == kind
                && Stream.of(NamedGroup.values())
                        .noneMatch(group -> group.ianaName().equals(seen.group())));
    }

    private void traffic(
            MeterRegistry registry, Tags tags, ToLongBiFunction<Snapshot, ToLongFunction<PqEvidence.Traffic>> sum) {
        requests(registry, tags, now -> (double) sum.applyAsLong(now, PqEvidence.Traffic::requests));
        counter(registry, "pqtls.handshakes", "Accepted TLS handshakes", tags, now ->
                (double) sum.applyAsLong(now, PqEvidence.Traffic::handshakes));
    }

    private static Tags tags(String protection, String group) {
        return Tags.of("protection", protection, "group", group);
    }

    private void requests(MeterRegistry registry, Tags tags, ToDoubleFunction<Snapshot> count) {
        counter(registry, "pqtls.requests", "Requests, by what protected them", tags, count);
    }

    private void counter(
            MeterRegistry registry, String name, String description, Tags tags, ToDoubleFunction<Snapshot> count) {
        FunctionCounter.builder(name, ProcessRecord.SHARED, unused -> count.applyAsDouble(evidence.get()))
                .description(description)
                .tags(tags)
                .register(registry);
    }

    private static void connections(MeterRegistry registry, String state, ToIntFunction<PqStats> count) {
        Gauge.builder("pqtls.pool.connections", () -> AllClients.sum(count))
                .description("Connections of all open clients")
                .tag("state", state)
                .register(registry);
    }
}
