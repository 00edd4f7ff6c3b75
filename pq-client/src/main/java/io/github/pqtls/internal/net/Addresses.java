package io.github.pqtls.internal.net;

import io.github.pqtls.internal.Endpoint;
import io.github.pqtls.internal.Failures;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Resolves one host for each dial, through the JVM's resolver and cache, and orders its addresses. */
public final class Addresses {
    private static final long AVOID_FOR = TimeUnit.SECONDS.toNanos(30);

    /** Too short to add to the JVM's own cache, and long enough to spare a burst of dials a thread switch each. */
    private static final long SHARE_FOR = TimeUnit.MILLISECONDS.toNanos(100);

    private final Endpoint endpoint;
    private final IoThreads threads;
    private final Map<InetSocketAddress, Long> avoidedUntil = new HashMap<>();
    private @Nullable CompletableFuture<List<InetAddress>> lookup;
    private long lookedUpAt;
    private int turn;

    public Addresses(Endpoint endpoint, IoThreads threads) {
        this.endpoint = endpoint;
        this.threads = threads;
    }

    /** The addresses in the order to try them: each call starts at the next, and those that failed lately come last. */
    public synchronized CompletableFuture<List<InetSocketAddress>> resolve() {
        // Dials that come close together share a look-up, so a slow resolver holds one thread for each host.
        long now = threads.now();
        if (lookup == null || lookup.isCompletedExceptionally() || (lookup.isDone() && now - lookedUpAt > SHARE_FOR)) {
            lookedUpAt = now;
            CompletableFuture<List<InetAddress>> started = new CompletableFuture<>();
            lookup = started;
            threads.offload(() -> lookUp(started));
        }
        return lookup.thenApply(this::order);
    }

    public synchronized void avoid(InetSocketAddress address) {
        avoidedUntil.put(address, threads.now() + AVOID_FOR);
    }

    public synchronized void worked(InetSocketAddress address) {
        avoidedUntil.remove(address);
    }

    private void lookUp(CompletableFuture<List<InetAddress>> result) {
        try {
            result.complete(List.of(InetAddress.getAllByName(endpoint.host())));
        } catch (UnknownHostException | RuntimeException e) {
            result.completeExceptionally(Failures.withCause(
                    new UnknownHostException("Cannot resolve " + endpoint.host() + ". Check the name, and DNS."), e));
        }
    }

    private synchronized List<InetSocketAddress> order(List<InetAddress> resolved) {
        long now = threads.now();
        avoidedUntil.values().removeIf(until -> until <= now);
        // The resolver puts the usable family first. Rotating into the other would meet a missing IPv6 route.
        Class<?> family = resolved.get(0).getClass();
        List<InetSocketAddress> ordered = new ArrayList<>();
        List<InetSocketAddress> others = new ArrayList<>();
        resolved.stream()
                .distinct()
                .forEach(address -> (family.isInstance(address) ? ordered : others)
                        .add(new InetSocketAddress(address, endpoint.port())));
        Collections.rotate(ordered, -Math.floorMod(turn++, ordered.size()));
        ordered.addAll(others);
        ordered.sort(Comparator.comparing(address -> avoidedUntil.getOrDefault(address, 0L)));
        return ordered;
    }
}
