package io.github.pqtls.cli.probe;

import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.config.Proxy;
import io.github.pqtls.internal.config.ProxyRules;
import io.github.pqtls.internal.net.Route;
import io.github.pqtls.internal.text.Text;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;

/** Probes endpoints side by side. A look-up and an address's survey each take one of the threads. */
final class Prober {
    private final Handshakes handshakes;
    private final ProxyRules proxies;
    private final Function<Route, Evidence> survey;

    Prober(Handshakes handshakes, ProxyRules proxies, Function<Route, Evidence> survey) {
        this.handshakes = handshakes;
        this.proxies = proxies;
        this.survey = survey;
    }

    /** The reports are in the order of the endpoints. */
    List<EndpointReport> probe(Collection<Endpoint> endpoints, int parallel) {
        ExecutorService threads = Executors.newFixedThreadPool(parallel);
        try {
            List<CompletableFuture<Supplier<EndpointReport>>> started = endpoints.stream()
                    .map(endpoint -> CompletableFuture.supplyAsync(() -> start(endpoint, threads), threads))
                    .toList();
            return started.stream().map(report -> report.join().get()).toList();
        } finally {
            threads.shutdownNow();
        }
    }

    /** Leaves the waiting to the caller, since a thread that waited for other tasks could starve them. */
    private Supplier<EndpointReport> start(Endpoint endpoint, Executor threads) {
        if (!endpoint.tls()) {
            return () -> new EndpointReport(endpoint, null, Judge.plain(), List.of());
        }
        Proxy through = proxies.forEndpoint(endpoint);
        Endpoint proxy = through == null ? null : through.endpoint();
        List<Route> destinations;
        try {
            destinations = handshakes.resolve(endpoint, through).join();
        } catch (CompletionException e) {
            String reason = (proxy == null ? "The name " + endpoint.host() : "The proxy's name " + proxy.host())
                    + (e.getCause() instanceof TimeoutException
                            ? " got no answer from DNS within "
                                    + Text.duration(handshakes.timeout().toNanos()) + "."
                            : " does not resolve.");
            return () -> new EndpointReport(endpoint, proxy, Judge.unresolved(reason), List.of());
        }
        List<CompletableFuture<Evidence>> surveys = destinations.stream()
                .map(destination -> CompletableFuture.supplyAsync(() -> survey.apply(destination), threads))
                .toList();
        return () -> {
            List<Evidence> seen = surveys.stream().map(CompletableFuture::join).toList();
            return new EndpointReport(endpoint, proxy, Judge.endpoint(seen), seen);
        };
    }
}
