package io.github.pqtls.internal.client;

import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.http.Caller;
import io.github.pqtls.internal.http.Exchange;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpResponse;

/** Holds an exchange's events for a thread that blocks on them. Where the wire allows, that thread reads the socket
 * itself instead of sleeping. It never waits on a monitor, which would pin a virtual thread.
 */
final class Mailbox implements Caller {
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private final Queue<byte[]> body = new ArrayDeque<>(2);
    private @Nullable Runnable task;
    private boolean bodyWanted;
    private @Nullable SdkHttpResponse response;
    private boolean complete;
    private @Nullable Throwable failure;

    /** Counts the events, so that the waiting thread can tell whether it has missed one. */
    private volatile int events;

    @Override
    public void onOwnThread(Runnable next) {
        post(() -> task = next);
    }

    @Override
    public void onBodyWanted() {
        post(() -> bodyWanted = true);
    }

    @Override
    public void onHeaders(SdkHttpResponse arrived) {
        post(() -> response = arrived);
    }

    @Override
    public void onBody(byte[] bytes) {
        post(() -> body.add(bytes));
    }

    @Override
    public void onComplete() {
        post(() -> complete = true);
    }

    @Override
    public void onFailure(Throwable cause) {
        post(() -> failure = cause);
    }

    /** Returns the response, or null when more of the request body is wanted first. */
    @Nullable
    SdkHttpResponse awaitTurn(Exchange exchange) throws IOException, InterruptedException {
        while (true) {
            Runnable own;
            int seen;
            lock.lock();
            try {
                throwIfFailed();
                if (response != null && (complete || !exchange.uploading())) {
                    return response;
                }
                if (bodyWanted) {
                    bodyWanted = false;
                    return null;
                }
                own = task;
                task = null;
                seen = events;
            } finally {
                lock.unlock();
            }
            if (own != null) {
                own.run();
            } else {
                awaitEvent(exchange, seen);
            }
        }
    }

    /** Returns the next bytes of the response, or null at its end. */
    @Nullable
    ByteBuffer awaitBody(Exchange exchange) throws IOException, InterruptedException {
        while (true) {
            int seen;
            lock.lock();
            try {
                if (!body.isEmpty() || complete) {
                    return body.isEmpty() ? null : ByteBuffer.wrap(body.remove());
                }
                throwIfFailed();
                seen = events;
            } finally {
                lock.unlock();
            }
            awaitEvent(exchange, seen);
        }
    }

    /** May return without one. */
    private void awaitEvent(Exchange exchange, int seen) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        if (exchange.readHere(() -> events == seen)) {
            return;
        }
        lock.lock();
        try {
            while (events == seen) {
                changed.await();
            }
        } finally {
            lock.unlock();
        }
    }

    private void throwIfFailed() throws IOException {
        if (failure != null) {
            throw Failures.asIo(failure);
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Written only under the lock.
    private void post(Runnable change) {
        lock.lock();
        try {
            change.run();
            events++;
            changed.signal();
        } finally {
            lock.unlock();
        }
    }
}
