package io.github.pqtls.internal.client;

import io.github.pqtls.internal.Failures;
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

/** Holds an exchange's events for a thread that blocks on them. It uses no monitor, which would pin a virtual thread. */
final class Mailbox implements Caller {
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private final Queue<byte[]> body = new ArrayDeque<>(2);
    private volatile @Nullable Runnable readAhead;
    private boolean bodyWanted;
    private @Nullable SdkHttpResponse response;
    /** A small response is handed over whole: the thread wakes once, and its connection is free by then. */
    private boolean small;

    private boolean complete;
    private @Nullable Throwable failure;

    @Override
    public void onBodyWanted() {
        Runnable ready = readAhead;
        if (ready != null) {
            readAhead = null;
            ready.run();
        } else {
            post(() -> bodyWanted = true);
        }
    }

    @Override
    public void onHeaders(SdkHttpResponse arrived, boolean isSmall) {
        post(() -> {
            response = arrived;
            small = isSmall;
        });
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

    /** Answers the first call for the body on whichever thread makes it, which spares this one a wake-up. */
    void answerFirstWith(Runnable send) {
        readAhead = send;
    }

    /** Returns the response, or null when more of the request body is wanted first. */
    @Nullable
    SdkHttpResponse awaitTurn(Exchange exchange) throws IOException, InterruptedException {
        lock.lock();
        try {
            while (true) {
                throwIfFailed();
                if (response != null && (complete || !(small || exchange.uploading()))) {
                    return response;
                }
                if (bodyWanted) {
                    bodyWanted = false;
                    return null;
                }
                changed.await();
            }
        } finally {
            lock.unlock();
        }
    }

    boolean isComplete() {
        lock.lock();
        try {
            return complete;
        } finally {
            lock.unlock();
        }
    }

    /** Returns the next bytes of the response, or null at its end. */
    @Nullable
    ByteBuffer awaitBody() throws IOException, InterruptedException {
        lock.lock();
        try {
            while (body.isEmpty() && !complete) {
                throwIfFailed();
                changed.await();
            }
            return body.isEmpty() ? null : ByteBuffer.wrap(body.remove());
        } finally {
            lock.unlock();
        }
    }

    private void throwIfFailed() throws IOException {
        if (failure != null) {
            throw Failures.asIo(failure);
        }
    }

    private void post(Runnable change) {
        lock.lock();
        try {
            change.run();
            if (!small || complete || bodyWanted || failure != null) {
                changed.signal();
            }
        } finally {
            lock.unlock();
        }
    }
}
