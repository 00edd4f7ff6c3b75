package io.github.pqtls.internal.client;

import io.github.pqtls.internal.concurrent.Strand;
import io.github.pqtls.internal.http.Exchange;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/**
 * Feeds an exchange from the SDK's publisher, holding one buffer at most. It subscribes only once it is asked. The
 * publisher is called only within the strand, so no signal recurses or runs beside another.
 */
final class RequestBodySubscriber implements Subscriber<ByteBuffer> {
    private final @Nullable Publisher<ByteBuffer> publisher;
    private final Exchange exchange;
    private final Strand strand;

    private volatile boolean cancelled;
    private volatile boolean ended;
    private boolean wanted;
    private boolean subscribed;
    private boolean requested;
    private @Nullable Subscription subscription;
    private @Nullable ByteBuffer held;

    RequestBodySubscriber(@Nullable Publisher<ByteBuffer> publisher, Exchange exchange, Strand strand) {
        this.publisher = publisher;
        this.exchange = exchange;
        this.strand = strand;
        this.ended = publisher == null;
    }

    /** Any thread may call this and {@link #cancel}: neither runs the publisher on it. */
    void supply() {
        strand.execute(() -> {
            wanted = true;
            step();
        });
    }

    void cancel() {
        cancelled = true;
        if (!ended) {
            strand.execute(this::step);
        }
    }

    /**
     * After {@link #cancel}: frees a thread that waits to write the body, by subscribing only to cancel. Such a body
     * takes one subscriber ever, so this is for when no retry will follow.
     */
    void release() {
        strand.execute(() -> {
            if (!subscribed && publisher != null) {
                subscribed = true;
                publisher.subscribe(this);
            }
        });
    }

    @Override
    public void onSubscribe(Subscription given) {
        strand.run(() -> {
            if (subscription != null) {
                given.cancel();
            } else {
                subscription = given;
                step();
            }
        });
    }

    @Override
    public void onNext(ByteBuffer bytes) {
        ByteBuffer next = bytes.duplicate();
        strand.run(() -> {
            held = next;
            requested = false;
            step();
        });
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
        strand.run(() -> {
            ended = true;
            step();
        });
    }

    private void step() {
        boolean atEnd = ended;
        ByteBuffer bytes = held;
        boolean holding = bytes != null && bytes.hasRemaining();
        if (cancelled || (holding && exchange.room() == 0)) {
            if (subscription != null && !atEnd) {
                ended = true;
                subscription.cancel();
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
            step();
        } else if (subscription != null && !holding && !atEnd && !requested) {
            requested = true;
            subscription.request(1);
        }
    }
}
