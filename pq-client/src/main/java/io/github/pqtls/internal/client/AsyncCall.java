package io.github.pqtls.internal.client;

import io.github.pqtls.internal.concurrent.Strand;
import io.github.pqtls.internal.http.Caller;
import io.github.pqtls.internal.http.Exchange;
import io.github.pqtls.internal.http.RequestHead;
import io.github.pqtls.internal.text.Text;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.http.SdkCancellationException;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpResponseHandler;
import software.amazon.awssdk.http.async.SdkHttpContentPublisher;
import software.amazon.awssdk.utils.async.DelegatingSubscriber;
import software.amazon.awssdk.utils.async.SimplePublisher;

/**
 * An asynchronous call. Its future completes once the subscriber has had the whole response. The user's code runs in two
 * strands of the call's own, so that a publisher that blocks cannot hold back the response or the failure.
 */
public final class AsyncCall implements Caller {
    private static final Logger LOG = LoggerFactory.getLogger(AsyncCall.class);

    /** How long a response may wait for its subscriber where there is no read timeout. */
    private static final long LONGEST_UNSUBSCRIBED = TimeUnit.SECONDS.toNanos(60);

    private final Transport transport;
    private final SdkAsyncHttpResponseHandler handler;
    private final CompletableFuture<Void> done = new CompletableFuture<>();
    private final SimplePublisher<ByteBuffer> responseBody = new SimplePublisher<>();
    private final AtomicBoolean ended = new AtomicBoolean();
    private final CallMetrics metrics;
    private final Strand sending;
    private final Strand receiving;
    private final Exchange exchange;
    private final RequestBodySubscriber requestBody;
    private volatile boolean subscribed;

    private AsyncCall(Transport transport, AsyncExecuteRequest request) {
        if (request.fullDuplex() && !transport.asksForHttp2()) {
            throw new UnsupportedOperationException(
                    "This operation streams in both directions, which needs HTTP/2, and this"
                            + " client was built for HTTP/1.1. Give its builder to httpClientBuilder(...), or call protocol(Protocol.HTTP2) on it.");
        }
        SdkHttpContentPublisher publisher = request.requestContentPublisher();
        long length = publisher == null ? 0 : publisher.contentLength().orElse(RequestHead.CHUNKED);
        this.transport = transport;
        this.handler = request.responseHandler();
        this.metrics = new CallMetrics(request.metricCollector(), transport.clock());
        this.sending = new Strand(transport.callbacks(), this::stop);
        this.receiving = new Strand(transport.callbacks(), this::stop);
        this.exchange = transport.prepare(RequestHead.of(request.request(), length, request.fullDuplex()), this);
        this.requestBody = new RequestBodySubscriber(publisher, exchange, sending);
    }

    public static CompletableFuture<Void> start(Transport transport, AsyncExecuteRequest request) {
        AsyncCall call;
        try {
            call = new AsyncCall(transport, request);
        } catch (RuntimeException e) {
            request.responseHandler().onError(e);
            return CompletableFuture.failedFuture(e);
        }
        // The SDK gives up on a call by cancelling or failing this future.
        var unused = call.done.exceptionally(failure -> {
            call.stop(failure);
            return null;
        });
        // With a connection ready, the request leaves from this thread.
        call.sending.run(() -> {
            if (call.exchange.head().length() == 0) {
                // Nothing will be asked of it, but a publisher may be waiting for its subscriber.
                call.requestBody.supply();
            }
            transport.submit(call.exchange, call.metrics);
        });
        return call.done;
    }

    @Override
    public void onOwnThread(Runnable task) {
        sending.execute(task);
    }

    @Override
    public void onBodyWanted() {
        requestBody.supply();
    }

    @Override
    public void onHeaders(SdkHttpResponse response) {
        receiving.execute(() -> {
            if (!ended.get()) {
                handler.onHeaders(response);
                handler.onStream(subscriber -> {
                    subscribed = true;
                    responseBody.subscribe(new Watched(subscriber));
                });
                if (!subscribed && !exchange.endsUnread()) {
                    limitWaitForSubscriber();
                }
            }
        });
    }

    @Override
    public void onBody(byte[] bytes) {
        receiving.execute(() -> {
            var unused = responseBody.send(ByteBuffer.wrap(bytes)).whenComplete((sent, failure) -> {
                if (failure == null) {
                    exchange.consumed(bytes.length);
                } else {
                    stop(failure);
                }
            });
        });
    }

    @Override
    public void onComplete() {
        requestBody.cancel();
        receiving.execute(() -> {
            var unused = responseBody.complete().whenComplete((sent, failure) -> {
                if (failure != null) {
                    stop(failure);
                } else if (!ended.getAndSet(true)) {
                    done.complete(null);
                }
            });
        });
    }

    @Override
    public void onFailure(Throwable failure) {
        if (!ended.getAndSet(true)) {
            requestBody.cancel();
            // The SDK retries an IOException, and may retry what it gave up on itself.
            boolean retried = (failure instanceof IOException || done.isDone())
                    && !exchange.head().lastAttempt();
            receiving.execute(() -> report(failure, retried));
        }
    }

    private void report(Throwable failure, boolean retried) {
        metrics.ended();
        try {
            handler.onError(failure);
        } catch (Throwable e) {
            LOG.warn("The response handler failed while it was told of an error.", e);
        }
        try {
            var unused = responseBody.error(failure);
        } finally {
            done.completeExceptionally(failure);
            if (!retried) {
                requestBody.release();
            }
        }
    }

    /** Ends the call from the SDK's side, even if the whole response has arrived and is waiting to be read. */
    private void stop(Throwable failure) {
        exchange.abort(failure);
        onFailure(failure);
    }

    /** A full window suspends the read timeout, so a response that nobody wants would hold its connection for good. */
    private void limitWaitForSubscriber() {
        long limit = transport.readTimeout() == 0 ? LONGEST_UNSUBSCRIBED : transport.readTimeout();
        Runnable cancel = transport.clock().at(transport.clock().now() + limit, () -> {
            if (!subscribed) {
                exchange.abort(new IOException("Nobody subscribed to the response from "
                        + exchange.head().endpoint()
                        + " within " + Text.duration(limit) + ". Subscribe to it or cancel the call, or raise the "
                        + "readTimeout."));
            }
        });
        var unused = done.whenComplete((result, failure) -> cancel.run());
    }

    /** Sees a cancellation at once. The publisher would report it only with the next bytes, which may never come. */
    private final class Watched extends DelegatingSubscriber<ByteBuffer, ByteBuffer> {
        private volatile boolean finished;

        Watched(Subscriber<? super ByteBuffer> subscriber) {
            super(subscriber);
        }

        @Override
        public void onSubscribe(Subscription subscription) {
            guard(() -> subscriber.onSubscribe(new Subscription() {
                @Override
                public void request(long count) {
                    subscription.request(count);
                }

                @Override
                public void cancel() {
                    // The subscriber chose this, so the handler is not told of an error.
                    if (!finished && !ended.getAndSet(true)) {
                        requestBody.cancel();
                        done.completeExceptionally(
                                new SdkCancellationException("The subscriber cancelled the response."));
                    }
                    subscription.cancel();
                }
            }));
        }

        @Override
        public void onNext(ByteBuffer bytes) {
            guard(() -> subscriber.onNext(bytes));
        }

        @Override
        public void onComplete() {
            finished = true;
            guard(subscriber::onComplete);
        }

        /** The call fails with what the subscriber threw, on whichever thread its signal ran. */
        private void guard(Runnable signal) {
            try {
                signal.run();
            } catch (Throwable e) {
                stop(e);
                throw e;
            }
        }
    }
}
