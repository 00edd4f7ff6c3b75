package io.github.pqtls.internal.net;

import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.concurrent.Scheduler;
import io.github.pqtls.internal.config.Proxy;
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
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Resolves one host, or its proxy, for each dial, through the JVM's resolver and cache, and orders its addresses. */
public final class Addresses {
    private static final long AVOID_FOR = TimeUnit.SECONDS.toNanos(30);

    /** Too short to add to the JVM's own cache, and long enough for a burst of dials to share one look-up. */
    private static final long SHARE_FOR = TimeUnit.MILLISECONDS.toNanos(100);

    private final Endpoint target;
    private final @Nullable Proxy proxy;
    private final Endpoint endpoint;
    private final Scheduler clock;
    private final Map<InetSocketAddress, Long> avoidedUntil = new HashMap<>();
    private @Nullable CompletableFuture<List<InetAddress>> lookup;
    private long lookedUpAt;
    private int turn;

    public Addresses(Endpoint target, @Nullable Proxy proxy, Scheduler clock) {
        this.target = target;
        this.proxy = proxy;
        this.endpoint = proxy != null ? proxy.endpoint() : target;
        this.clock = clock;
    }

    /**
     * Blocks for the addresses, in the order to try them: each call starts at the next, and those that failed lately
     * come last.
     */
    @SuppressWarnings("ReferenceEquality")
    public List<Route> resolve() throws UnknownHostException {
        CompletableFuture<List<InetAddress>> own = new CompletableFuture<>();
        CompletableFuture<List<InetAddress>> shared = share(own);
        if (shared == own) {
            lookUp(own);
        }
        try {
            return order(shared.join()).stream()
                    .map(address -> new Route(target, proxy, address))
                    .toList();
        } catch (CompletionException e) {
            throw Failures.withCause(
                    new UnknownHostException("Cannot resolve " + endpoint.host() + ". Check the name, and DNS."),
                    e.getCause());
        }
    }

    public synchronized void avoid(InetSocketAddress address) {
        avoidedUntil.put(address, clock.now() + AVOID_FOR);
    }

    public synchronized void worked(InetSocketAddress address) {
        avoidedUntil.remove(address);
    }

    /** The look-up that is running or has just ended, or else this new one. */
    private synchronized CompletableFuture<List<InetAddress>> share(CompletableFuture<List<InetAddress>> next) {
        long now = clock.now();
        if (lookup == null || lookup.isCompletedExceptionally() || (lookup.isDone() && now - lookedUpAt > SHARE_FOR)) {
            lookedUpAt = now;
            lookup = next;
        }
        return lookup;
    }

    private void lookUp(CompletableFuture<List<InetAddress>> result) {
        try {
            result.complete(List.of(InetAddress.getAllByName(endpoint.host())));
        } catch (Throwable e) {
            result.completeExceptionally(e);
        }
    }

    private synchronized List<InetSocketAddress> order(List<InetAddress> resolved) {
        long now = clock.now();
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
