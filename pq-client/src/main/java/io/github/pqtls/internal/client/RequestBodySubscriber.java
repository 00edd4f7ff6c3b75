package io.github.pqtls.internal.client;

import io.github.pqtls.internal.http.Exchange;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/** Feeds an exchange from the SDK's publisher, holding one buffer at most. It subscribes only once it is asked. */
final class RequestBodySubscriber implements Subscriber<ByteBuffer> {
    private final @Nullable Publisher<ByteBuffer> publisher;
    private final Exchange exchange;

    /** Whoever raises this from zero runs {@link #step} for everyone, so no signal recurses or runs beside another. */
    private final AtomicInteger signals = new AtomicInteger();

    private volatile boolean wanted;
    private volatile boolean cancelled;
    private volatile boolean ended;
    private volatile @Nullable Subscription subscription;
    private volatile @Nullable ByteBuffer held;
    private volatile boolean requested;
    private boolean subscribed;

    RequestBodySubscriber(@Nullable Publisher<ByteBuffer> publisher, Exchange exchange) {
        this.publisher = publisher;
        this.exchange = exchange;
        this.ended = publisher == null;
    }

    void supply() {
        wanted = true;
        signal();
    }

    void cancel() {
        cancelled = true;
        signal();
    }

    @Override
    public void onSubscribe(Subscription given) {
        if (subscription != null) {
            given.cancel();
            return;
        }
        subscription = given;
        signal();
    }

    @Override
    public void onNext(ByteBuffer bytes) {
        held = bytes.duplicate();
        requested = false;
        signal();
    }

    @Override
    public void onError(Throwable failure) {
        // In this order, so that a failed body is neither finished as if whole nor cancelled after its end.
        cancelled = true;
        ended = true;
        exchange.abort(failure);
    }

    @Override
    public void onComplete() {
        ended = true;
        signal();
    }

    private void signal() {
        if (signals.getAndIncrement() > 0) {
            return;
        }
        do {
            try {
                step();
            } catch (RuntimeException e) {
                exchange.abort(e);
            }
        } while (signals.decrementAndGet() > 0);
    }

    private void step() {
        Subscription source = subscription;
        // Read in the opposite order to their writes, so that neither an end nor a request overtakes a buffer.
        boolean atEnd = ended;
        boolean awaited = requested;
        ByteBuffer bytes = held;
        boolean holding = bytes != null && bytes.hasRemaining();
        if (cancelled || (holding && exchange.room() == 0)) {
            if (source != null && !atEnd) {
                ended = true;
                source.cancel();
            }
        } else if (wanted && !subscribed && publisher != null) {
            subscribed = true;
            publisher.subscribe(this);
        } else if (wanted && (holding || atEnd)) {
            wanted = false;
            byte[] chunk = new byte[bytes == null ? 0 : Math.min(bytes.remaining(), exchange.room())];
            if (bytes != null) {
                bytes.get(chunk);
            }
            exchange.send(chunk, atEnd && (bytes == null || !bytes.hasRemaining()));
            // Read ahead. After the last byte this lets the publisher complete, which its checksums wait for.
            signals.incrementAndGet();
        } else if (source != null && !holding && !atEnd && !awaited) {
            requested = true;
            source.request(1);
        }
    }
}
