package io.github.pqtls.micrometer;

import io.github.pqtls.NamedGroup;
import io.github.pqtls.PqEvidence;
import io.github.pqtls.PqStats;
import io.github.pqtls.internal.agent.Agent;
import io.github.pqtls.internal.client.AllClients;
import io.github.pqtls.internal.evidence.ProcessRecord;
import io.github.pqtls.internal.evidence.Sighting;
import io.github.pqtls.internal.evidence.Snapshot;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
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
    /** A binder for any number of registries. It needs no Spring. */
    public PqMeterBinder() {}

    @Override
    public void bindTo(MeterRegistry registry) {
        for (NamedGroup group : NamedGroup.values()) {
            Tags tags = tags(group.postQuantum() ? "post-quantum" : "classical", group.ianaName());
            requests(registry, tags, now -> now.sum(group::equals, PqEvidence.Traffic::requests) + sighted(now, group));
            counter(
                    registry,
                    "pqtls.handshakes",
                    "Accepted TLS handshakes",
                    tags,
                    now -> now.sum(group::equals, PqEvidence.Traffic::handshakes) + sighted(now, group));
        }
        if (Agent.isPresent()) {
            Set<String> named =
                    Stream.of(NamedGroup.values()).map(NamedGroup::ianaName).collect(Collectors.toSet());
            requests(
                    registry,
                    tags("classical", "other"),
                    now -> now.sighted(
                            seen -> seen.kind() == Sighting.Kind.CLASSICAL && !named.contains(seen.group())));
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

    private static Tags tags(String protection, String group) {
        return Tags.of("protection", protection, "group", group);
    }

    private static void requests(MeterRegistry registry, Tags tags, ToDoubleFunction<Snapshot> count) {
        counter(registry, "pqtls.requests", "Requests, by what protected them", tags, count);
    }

    private static void counter(
            MeterRegistry registry, String name, String description, Tags tags, ToDoubleFunction<Snapshot> count) {
        FunctionCounter.builder(name, ProcessRecord.SHARED, record -> count.applyAsDouble(record.snapshot()))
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
