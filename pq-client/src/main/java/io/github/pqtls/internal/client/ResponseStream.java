package io.github.pqtls.internal.client;

import io.github.pqtls.internal.concurrent.Daemons;
import io.github.pqtls.internal.http.Exchange;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.Objects;

/** A blocking response body. One that fits the window frees its connection whether it is read or not. */
final class ResponseStream extends InputStream {
    private final Exchange exchange;
    private final Mailbox mailbox;
    private ByteBuffer chunk = ByteBuffer.allocate(0);
    private volatile boolean closed;

    /** Starts its thread only in an application that streams large responses. */
    private static final class Forgotten {
        static final Cleaner CLEANER = Cleaner.create(Daemons.named("pqtls-cleaner-"));
    }

    ResponseStream(Exchange exchange, Mailbox mailbox) {
        this.exchange = exchange;
        this.mailbox = mailbox;
        if (!exchange.endsUnread()) {
            // A large response that nobody closes would hold its connection for good.
            Forgotten.CLEANER.register(this, exchange::linger);
        }
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, into.length);
        if (closed) {
            throw new IOException("The response is closed.");
        }
        try {
            while (length > 0 && !chunk.hasRemaining()) {
                ByteBuffer next = mailbox.awaitBody(exchange);
                if (next == null) {
                    return -1;
                }
                chunk = next;
                exchange.consumed(next.remaining());
            }
        } catch (InterruptedException e) {
            throw SyncCall.interrupted(exchange);
        } finally {
            Reference.reachabilityFence(this);
        }
        int size = Math.min(length, chunk.remaining());
        chunk.get(into, offset, size);
        return size;
    }

    @Override
    public int available() {
        return chunk.remaining();
    }

    @Override
    public void close() {
        closed = true;
        exchange.linger();
    }
}
