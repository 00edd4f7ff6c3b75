package io.github.pqtls.internal.client;

import io.github.pqtls.internal.http.Caller;
import io.github.pqtls.internal.http.Exchange;
import io.github.pqtls.internal.http.RequestHead;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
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

/** An asynchronous call. Its future completes once the subscriber has had the whole response. */
public final class AsyncCall implements Caller {
    private static final Logger LOG = LoggerFactory.getLogger(AsyncCall.class);

    private final SdkAsyncHttpResponseHandler handler;
    private final CompletableFuture<Void> done = new CompletableFuture<>();
    private final SimplePublisher<ByteBuffer> responseBody = new SimplePublisher<>();
    private final AtomicBoolean ended = new AtomicBoolean();
    /** Claimed by the headers or by a failure, so that the handler never gets headers during or after an error. */
    private final AtomicReference<@Nullable CompletableFuture<Void>> headersDelivered = new AtomicReference<>();

    private final Exchange exchange;
    private final RequestBodySubscriber requestBody;

    private AsyncCall(Transport transport, AsyncExecuteRequest request) {
        if (request.fullDuplex()) {
            throw new UnsupportedOperationException("This operation streams in both directions, which needs HTTP/2. "
                    + "pq-tls speaks HTTP/1.1: use the SDK's Netty client for it.");
        }
        SdkHttpContentPublisher publisher = request.requestContentPublisher();
        long length = publisher == null ? 0 : publisher.contentLength().orElse(RequestHead.CHUNKED);
        this.handler = request.responseHandler();
        this.exchange = transport.prepare(RequestHead.of(request.request(), length), this);
        this.requestBody = new RequestBodySubscriber(publisher, exchange);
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
        if (call.exchange.head().length() == 0) {
            // Nothing will be asked of it, but a publisher may be waiting for its subscriber.
            call.requestBody.supply();
        }
        transport.submit(call.exchange, request.metricCollector().orElse(null));
        return call.done;
    }

    @Override
    public void onBodyWanted() {
        requestBody.supply();
    }

    @Override
    public void onHeaders(SdkHttpResponse response, boolean small) {
        if (!headersDelivered.compareAndSet(null, new CompletableFuture<>())) {
            return;
        }
        try {
            handler.onHeaders(response);
            handler.onStream(subscriber -> responseBody.subscribe(new Watched(subscriber)));
        } catch (RuntimeException e) {
            stop(e);
        } finally {
            Objects.requireNonNull(headersDelivered.get()).complete(null);
        }
    }

    @Override
    public void onBody(byte[] bytes) {
        var unused = responseBody.send(ByteBuffer.wrap(bytes)).whenComplete((sent, failure) -> {
            if (failure == null) {
                exchange.consumed(bytes.length);
            } else {
                stop(failure);
            }
        });
    }

    @Override
    public void onComplete() {
        requestBody.cancel();
        var unused = responseBody.complete().whenComplete((sent, failure) -> {
            if (failure != null) {
                stop(failure);
            } else if (!ended.getAndSet(true)) {
                done.complete(null);
            }
        });
    }

    @Override
    public void onFailure(Throwable failure) {
        if (ended.getAndSet(true)) {
            return;
        }
        requestBody.cancel();
        CompletableFuture<Void> delivery =
                headersDelivered.compareAndExchange(null, CompletableFuture.completedFuture(null));
        if (delivery == null) {
            report(failure);
        } else {
            var unused = delivery.thenRun(() -> report(failure));
        }
    }

    private void report(Throwable failure) {
        try {
            handler.onError(failure);
        } catch (RuntimeException e) {
            LOG.warn("The response handler failed while it was told of an error.", e);
        }
        var unused = responseBody.error(failure);
        done.completeExceptionally(failure);
    }

    /** Ends the call from the SDK's side, even if the whole response has arrived and is waiting to be read. */
    private void stop(Throwable failure) {
        exchange.abort(failure);
        onFailure(failure);
    }

    /** Sees a cancellation at once. The publisher would report it only with the next bytes, which may never come. */
    private final class Watched extends DelegatingSubscriber<ByteBuffer, ByteBuffer> {
        private volatile boolean finished;

        Watched(Subscriber<? super ByteBuffer> subscriber) {
            super(subscriber);
        }

        @Override
        public void onSubscribe(Subscription subscription) {
            subscriber.onSubscribe(new Subscription() {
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
            });
        }

        @Override
        public void onNext(ByteBuffer bytes) {
            subscriber.onNext(bytes);
        }

        @Override
        public void onComplete() {
            finished = true;
            subscriber.onComplete();
        }
    }
}
