package io.github.pqtls.tuning.internal;

import io.github.pqtls.internal.concurrent.Scheduler;
import io.github.pqtls.internal.pool.Borrower;
import io.github.pqtls.internal.pool.CloseReason;
import io.github.pqtls.internal.pool.Lease;
import io.github.pqtls.internal.pool.Outcome;
import io.github.pqtls.internal.pool.Pool;
import io.github.pqtls.internal.pool.PoolPolicy;
import io.github.pqtls.internal.pool.PoolSettings;
import io.github.pqtls.internal.pool.Poolable;
import io.github.pqtls.internal.pool.Strain;
import io.github.pqtls.internal.pool.Tuning;
import io.github.pqtls.tuning.TuningPlan;
import java.net.ConnectException;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.utils.AttributeMap;

/** Plays calls through the client's real pool, on a virtual clock, against a model of the server and the SDK. */
class Simulation {
    private static final AttributeMap SDK = SdkHttpConfigurationOption.GLOBAL_HTTP_DEFAULTS;
    private static final long READ_TIMEOUT =
            SDK.get(SdkHttpConfigurationOption.READ_TIMEOUT).toNanos();

    private static final long RETRY_DELAY = 100 * Rules.MILLISECOND;

    /** The mean of the standard retry strategy's first pause after throttling. Its second is twice as long. */
    private static final long THROTTLED_DELAY = 500 * Rules.MILLISECOND;

    /** What a builder with no options gives. */
    static final PoolSettings DEFAULTS = new PoolSettings(
            PoolSettings.Explicit.NONE,
            SDK.get(SdkHttpConfigurationOption.MAX_CONNECTIONS),
            0,
            SDK.get(SdkHttpConfigurationOption.CONNECTION_MAX_IDLE_TIMEOUT).toNanos(),
            0,
            SDK.get(SdkHttpConfigurationOption.CONNECTION_ACQUIRE_TIMEOUT).toNanos(),
            SDK.get(SdkHttpConfigurationOption.MAX_PENDING_CONNECTION_ACQUIRES));

    /** Counts since the last {@link #takeResult}. Handshakes include the attempts that failed. */
    record Result(Duration span, long calls, long handshakes, long waitedCalls, long deadConnections)
            implements TuningPlan.Prediction {}

    final VirtualTime time = new VirtualTime();
    final Pool<Link> pool;
    int mostAttempts = 3;
    private final LongFunction<SimulatedPath> pathAt;
    private long calls;
    private long running;
    private long handshakes;
    private long waited;
    private long dead;

    Simulation(PoolSettings settings, @Nullable Tuning tuning, LongFunction<SimulatedPath> pathAt) {
        String name = "https://simulated";
        PoolPolicy policy = tuning == null
                ? null
                : tuning.policyFor(new Tuning.Context(name, settings, "simulated", Tuning.Resumption.ON, time::now));
        this.pathAt = pathAt;
        this.pool = new Pool<>(name, settings, policy, this::connect, time, new SplittableRandom(1));
    }

    static PoolSettings fixed(int limit, int minIdle, long idle) {
        return new PoolSettings(
                new PoolSettings.Explicit(true, true, true),
                limit,
                minIdle,
                idle,
                0,
                DEFAULTS.acquisitionTimeout(),
                DEFAULTS.maxPending());
    }

    /** Plays a whole trace, to the end of its last call. */
    Result play(Trace trace) {
        start(trace, 0, trace.size());
        while (running > 0 && time.step(Scheduler.NEVER)) {
            // Each step runs a task.
        }
        return takeResult(trace.span());
    }

    /** Starts some of a trace's calls, each at its time. */
    void start(Trace trace, int from, int to) {
        for (int call = from; call < to; call++) {
            time.advanceTo(trace.start(call));
            calls++;
            running++;
            new Call(trace.start(call), trace.duration(call)).attempt();
        }
    }

    Result takeResult(long span) {
        Result result = new Result(Duration.ofNanos(span), calls, handshakes, waited, dead);
        calls = 0;
        handshakes = 0;
        waited = 0;
        dead = 0;
        return result;
    }

    // Tests override the next three, to add a server's load and one-off events.

    void connected(Link link) {}

    /** The server's part in one attempt. */
    void serve(Link link, long duration, BiConsumer<Outcome, Strain> answer) {
        after(
                duration,
                () -> answer.accept(
                        link.requests >= path().maxRequests() ? Outcome.SERVER_CLOSING : Outcome.REUSABLE,
                        Strain.NONE));
    }

    /** A call has had its last attempt. */
    void ended(long startedAt, int attempts, boolean answered) {}

    private SimulatedPath path() {
        return pathAt.apply(time.now());
    }

    void after(long delay, Runnable task) {
        time.at(time.now() + delay, task);
    }

    private CompletableFuture<Link> connect() {
        handshakes++;
        CompletableFuture<Link> result = new CompletableFuture<>();
        after(path().handshake(), () -> {
            if (path().up()) {
                Link link = new Link();
                connected(link);
                result.complete(link);
            } else {
                result.completeExceptionally(new ConnectException("The simulated server is down."));
            }
        });
        return result;
    }

    private final class Call implements Borrower<Link> {
        private final long startedAt;
        private final long duration;
        private int attempts;
        private boolean delayed;

        Call(long startedAt, long duration) {
            this.startedAt = startedAt;
            this.duration = duration;
        }

        void attempt() {
            attempts++;
            pool.acquire(this);
        }

        @Override
        public void granted(Lease<Link> lease, Link link, Pool.State state, boolean hadToWait) {
            delayed |= hadToWait;
            boolean forgotten = link.forgotten();
            link.stopIdling();
            if (forgotten || !path().up()) {
                dead += forgotten ? 1 : 0;
                after(READ_TIMEOUT, () -> {
                    lease.release(Outcome.SILENT);
                    retry(RETRY_DELAY);
                });
                return;
            }
            link.requests++;
            serve(link, duration, (outcome, strain) -> {
                link.startIdling();
                lease.release(outcome, strain);
                if (outcome.answered() && strain == Strain.NONE) {
                    end(true);
                } else {
                    retry(strain == Strain.THROTTLED ? attempts * THROTTLED_DELAY : RETRY_DELAY);
                }
            });
        }

        @Override
        public void failed(Throwable failure) {
            retry(RETRY_DELAY);
        }

        private void retry(long delay) {
            delayed = true;
            if (attempts < mostAttempts) {
                after(delay, this::attempt);
            } else {
                end(false);
            }
        }

        private void end(boolean answered) {
            ended(startedAt, attempts, answered);
            running--;
            waited += delayed ? 1 : 0;
        }
    }

    /** A simulated connection. */
    final class Link implements Poolable {
        private final CompletableFuture<Void> closed = new CompletableFuture<>();
        private Runnable cancelServerClose = () -> {};
        private long idleSince;
        private int requests;

        Link() {
            startIdling();
        }

        boolean forgotten() {
            return time.now() - idleSince > path().natIdle();
        }

        void startIdling() {
            idleSince = time.now();
            SimulatedPath path = path();
            // A NAT that has forgotten the flow swallows the server's close as well.
            if (path.serverIdle() < path.natIdle()) {
                cancelServerClose = time.at(idleSince + path.serverIdle(), this::hangUp);
            }
        }

        void stopIdling() {
            cancelServerClose.run();
        }

        @Override
        public boolean isOpen() {
            return !closed.isDone();
        }

        @Override
        public boolean resumed() {
            return false;
        }

        @Override
        public void onClose(Runnable action) {
            var unused = closed.thenRun(action);
        }

        @Override
        public void close(CloseReason reason) {
            hangUp();
        }

        /** The server closes it. */
        void hangUp() {
            stopIdling();
            closed.complete(null);
        }
    }
}
