package io.github.pqtls.internal.client;

import io.github.pqtls.PqPolicyException;
import io.github.pqtls.PqStats;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.OurJars;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.concurrent.Scheduler;
import io.github.pqtls.internal.config.ClientOptions;
import io.github.pqtls.internal.config.Settings;
import io.github.pqtls.internal.connect.Dialer;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.Trait;
import io.github.pqtls.internal.guard.PqTlsGuard;
import io.github.pqtls.internal.http.Caller;
import io.github.pqtls.internal.http.Connection;
import io.github.pqtls.internal.http.Exchange;
import io.github.pqtls.internal.http.RequestHead;
import io.github.pqtls.internal.net.IoThreads;
import io.github.pqtls.internal.net.Tcp;
import io.github.pqtls.internal.policy.EngineSelection;
import io.github.pqtls.internal.policy.Policy;
import io.github.pqtls.internal.policy.RefusalException;
import io.github.pqtls.internal.pool.Borrower;
import io.github.pqtls.internal.pool.Lease;
import io.github.pqtls.internal.pool.Pool;
import io.github.pqtls.internal.pool.PoolPolicy;
import io.github.pqtls.internal.pool.Pools;
import io.github.pqtls.internal.pool.Tuning;
import io.github.pqtls.internal.restore.Restores;
import io.github.pqtls.internal.tls.EngineConfig;
import java.net.URI;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.utils.AttributeMap;

/** One client, below the SDK adapters: its engine, its pools and its counts. */
public final class Transport implements AutoCloseable, Restores.Listener, AllClients.Member {

    private static final Logger LOG = LoggerFactory.getLogger(Transport.class);

    /** Otherwise only a text file names it, and a build that drops unused classes would break every SDK client. */
    @SuppressWarnings("unused")
    private static final Class<?> KEPT = PqTlsGuard.class;

    private final Settings settings;
    private final TlsEngine engine;
    private final Connector.Parts parts;
    private final Tuning.Resumption resumption;
    private final Pools<Connection> pools = new Pools<>(this::newPool);
    private final Callbacks callbacks;
    private final AtomicBoolean closed = new AtomicBoolean();
    private final LongAdder waited = new LongAdder();
    private volatile boolean paused;

    private Transport(Settings settings, TlsEngine engine, Tuning.Resumption resumption, Connector.Parts parts) {
        this.settings = settings;
        this.engine = engine;
        this.resumption = resumption;
        this.parts = parts;
        this.callbacks = new Callbacks(parts.threads()::offload, parts.threads(), IoThreads.loopCount());
    }

    /** A blocking client's callers do their own I/O where the engine allows it. */
    public static Transport open(ClientOptions options, AttributeMap serviceDefaults, boolean blocking) {
        OurJars.requireOneVersion();
        HeadStart.take(options);
        Settings settings = options.resolve(serviceDefaults);
        Restores.check();

        EngineConfig needed = new EngineConfig(
                settings.preferences().all(),
                settings.trust(),
                settings.identity(),
                Boolean.TRUE.equals(settings.resumption()),
                settings.http2());
        EngineSelection engines =
                new EngineSelection(settings.engine(), needed, true, settings.wantsResumption() ? Trait.RESUMES : null);
        Policy policy = new Policy(settings.preferences(), engines, settings.listener());
        Engine chosen = engines.first();
        Tuning.Resumption resumption = !settings.wantsResumption()
                ? Tuning.Resumption.TURNED_OFF
                : chosen.has(Trait.RESUMES) ? Tuning.Resumption.ON : Tuning.Resumption.ENGINE_CANNOT;
        if (resumption == Tuning.Resumption.ENGINE_CANNOT) {
            LOG.info(
                    "The {} engine cannot resume TLS sessions. The tuner leaves that off, and tunes the rest.", chosen);
        }
        IoThreads threads = IoThreads.SHARED.acquire();
        Dialer dialer = new Dialer(threads, settings.timeouts().connect(), settings.trust());
        Securers securers = new Securers(
                needed.withResumption(settings.wantsResumption()),
                dialer,
                settings.timeouts().handshake(),
                blocking);
        Transport transport = new Transport(
                settings, chosen.name(), resumption, new Connector.Parts(settings, securers, dialer, policy, threads));
        try {
            // Made now, so that what the engine rejects fails in build().
            needed.preferences().forEach(preference -> securers.get(chosen, preference));
            Restores.add(transport);
            AllClients.add(transport);
            return transport;
        } catch (RuntimeException | Error e) {
            transport.close();
            throw e;
        }
    }

    public TlsEngine engine() {
        return engine;
    }

    @Override
    public PqStats stats() {
        List<Pool.State> states = pools.states();
        return parts.policy()
                .counts
                .stats(
                        waited.sum(),
                        states.stream().mapToInt(Pool.State::idle).sum(),
                        states.stream().mapToInt(Pool.State::leased).sum(),
                        states.stream().mapToInt(Pool.State::opening).sum(),
                        states.stream().mapToInt(Pool.State::pending).sum());
    }

    public CompletableFuture<Void> warmUp(URI uri, int connections) {
        Endpoint endpoint = Endpoint.of(uri);
        if (connections < 0 || connections > settings.pool().limit()) {
            throw new IllegalArgumentException("Cannot warm up " + connections + " connections. Ask for 0 to "
                    + settings.pool().limit() + ", or raise maxConcurrency.");
        }
        Restores.check();
        try {
            parts.policy().admit(endpoint);
            // Users chain calls to this future, and a blocking one must not land on an I/O thread.
            return pools.with(endpoint, pool -> pool.warmUp(connections))
                    .whenCompleteAsync((done, failure) -> {}, parts.threads()::offload);
        } catch (RefusalException refusal) {
            return CompletableFuture.failedFuture(new PqPolicyException(refusal.getMessage()));
        }
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            Restores.remove(this);
            AllClients.remove(this);
            callbacks.close();
            pools.close();
            parts.dialer().close();
            parts.securers().close();
            IoThreads.SHARED.release();
        }
    }

    @Override
    public CompletableFuture<?> beforeCheckpoint() {
        paused = true;
        List<Tcp> open = parts.dialer().openSockets();
        pools.forEach(Pool::pause);
        parts.dialer().closeSockets();
        return parts.securers()
                .forget()
                .thenRunAsync(() -> open.forEach(Tcp::awaitRelease), parts.threads()::offload)
                .thenCompose(stopped -> parts.threads().socketsReleased());
    }

    @Override
    public void afterRestore() {
        paused = false;
        var unused = parts.securers().forget();
        pools.forEach(Pool::startOver);
    }

    Executor callbacks() {
        return callbacks;
    }

    Scheduler clock() {
        return parts.threads();
    }

    boolean asksForHttp2() {
        return settings.http2();
    }

    long readTimeout() {
        return settings.timeouts().read();
    }

    Exchange prepare(RequestHead head, Caller caller) {
        return new Exchange(head, caller, settings.timeouts(), parts.threads());
    }

    /** Queues the exchange for a connection. Every failure, even an immediate one, goes to its caller. */
    void submit(Exchange exchange, CallMetrics metrics) {
        Restores.check();
        Queued queued = new Queued(exchange, metrics);
        try {
            if (!queued.metadata) {
                parts.policy().admit(exchange.head().endpoint());
            }
            exchange.queued(pools.with(exchange.head().endpoint(), pool -> {
                metrics.queueingAt(pool);
                return pool.acquire(queued);
            }));
        } catch (RefusalException refusal) {
            exchange.abort(new PqPolicyException(refusal.getMessage()));
        } catch (RuntimeException e) {
            exchange.abort(e);
        }
    }

    private Pool<Connection> newPool(Endpoint endpoint) {
        String name = endpoint.uri().toString();
        Supplier<CompletableFuture<Connection>> connector = settings.http2()
                ? new Multiplexer(endpoint, parts)::connect
                : new Connector(endpoint, parts, false)::connect;
        // The tuner's model is of one call on each connection.
        Tuning tuning = settings.http2() ? null : settings.tuning();
        PoolPolicy policy = tuning == null
                ? null
                : tuning.policyFor(new Tuning.Context(
                        name,
                        settings.pool(),
                        engine.name(),
                        endpoint.tls() ? resumption : Tuning.Resumption.NO_TLS,
                        parts.threads()::now));
        Pool<Connection> pool =
                new Pool<>(name, settings.pool(), policy, connector, parts.threads(), new SplittableRandom());
        if (paused) {
            pool.pause();
        }
        return pool;
    }

    private final class Queued implements Borrower<Connection> {
        private final Exchange exchange;
        private final CallMetrics metrics;

        /** Like the SDK's own look-ups of credentials, such a request is outside the preference and the evidence. */
        private final boolean metadata;

        Queued(Exchange exchange, CallMetrics metrics) {
            this.exchange = exchange;
            this.metrics = metrics;
            this.metadata = exchange.head().asksForInstanceMetadata()
                    && settings.proxies().forEndpoint(exchange.head().endpoint()) == null;
        }

        @Override
        public void granted(Lease<Connection> lease, Connection connection, Pool.State state, boolean hadToWait) {
            if (exchange.head().duplex() && connection.shared() == null) {
                exchange.abort(new UnsupportedOperationException(
                        "This operation streams in both directions, which needs HTTP/2, and "
                                + exchange.head().endpoint()
                                + " does not speak it. Check the endpoint and any proxy."));
                return;
            }
            // This thread may be another call's, or a loop. The collector is the user's code.
            exchange.caller().onOwnThread(() -> {
                metrics.granted(connection.handshake(), state);
                if (!metadata) {
                    parts.policy().request(exchange.head().endpoint(), connection.handshake());
                }
                if (hadToWait) {
                    waited.increment();
                    AllClients.countWait();
                }
                exchange.start(connection, state.leased());
            });
        }

        @Override
        public void failed(Throwable failure) {
            exchange.abort(failure);
        }
    }
}
