package io.github.pqtls.internal.pool;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.support.FakeClock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;

/** A pool on a fake clock, whose openings the test finishes by hand. Times are in milliseconds. */
final class Rig extends FakeClock {
    final List<Link> links = new ArrayList<>();
    final Deque<CompletableFuture<Link>> opening = new ArrayDeque<>();
    final Pool<Link> pool;

    Rig(int limit, int minIdle, long idle, long life) {
        this(limit, minIdle, idle, life, null);
    }

    Rig(int limit, int minIdle, long idle, long life, PoolPolicy policy) {
        PoolSettings settings = new PoolSettings(
                PoolSettings.Explicit.NONE, limit, minIdle, nanos(idle), nanos(life), nanos(10_000), 10_000);
        pool = new Pool<>("https://kms.test", settings, policy, this::connect, this, new SplittableRandom(3));
    }

    Link finishOpening() {
        Link link = new Link(now());
        links.add(link);
        opening.remove().complete(link);
        return link;
    }

    void finishOpenings() {
        while (!opening.isEmpty()) {
            finishOpening();
        }
    }

    Request request() {
        Request request = new Request();
        request.lease = pool.acquire(request);
        return request;
    }

    long open() {
        return links.stream().filter(Link::isOpen).count();
    }

    private CompletableFuture<Link> connect() {
        CompletableFuture<Link> result = new CompletableFuture<>();
        opening.add(result);
        return result;
    }

    final class Request implements Borrower<Link> {
        Lease<Link> lease;
        Link link;
        Throwable failure;
        boolean released;
        long ageWhenLent;

        @Override
        public void granted(Lease<Link> given, Link connection, Pool.State state, boolean waited) {
            assertThat(link).isNull();
            assertThat(connection.isOpen()).isTrue();
            link = connection;
            ageWhenLent = now() - connection.openedAt;
        }

        @Override
        public void failed(Throwable cause) {
            failure = cause;
        }

        void release(Outcome outcome) {
            released = true;
            lease.release(outcome);
        }

        boolean holding() {
            return link != null && !released && failure == null;
        }

        boolean waiting() {
            return link == null && !released && failure == null;
        }
    }

    static final class Link implements Poolable {
        final long openedAt;
        CloseReason closedBecause;
        private final CompletableFuture<Void> closed = new CompletableFuture<>();

        Link(long openedAt) {
            this.openedAt = openedAt;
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
            assertThat(closedBecause).as("the reason of an earlier close").isNull();
            closedBecause = reason;
            hangUp();
        }

        /** The server closes it. */
        void hangUp() {
            closed.complete(null);
        }
    }
}
