package io.github.pqtls.testkit.internal.http;

import io.github.pqtls.testkit.internal.net.Connection;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import shaded.pqtls.io.netty.buffer.ByteBuf;
import shaded.pqtls.io.netty.buffer.ByteBufUtil;

/** Carries a request body from the event loop to a handler, and stops reading the socket while it is full. */
final class RequestBody extends InputStream {
    private static final int CAPACITY = 256 * 1024;

    private final Connection connection;
    private final Connection.Valve valve;
    private final Runnable beforeRead;
    private final Queue<ByteBuffer> pieces = new ArrayDeque<>();
    private int buffered;
    private boolean paused;
    private boolean complete;
    private boolean disconnected;
    private boolean discarding;

    RequestBody(Connection connection, Runnable beforeRead) {
        this.connection = connection;
        this.valve = connection.newValve();
        this.beforeRead = beforeRead;
    }

    synchronized void add(ByteBuf bytes, boolean last) {
        if (bytes.isReadable() && !discarding) {
            pieces.add(ByteBuffer.wrap(ByteBufUtil.getBytes(bytes)));
            buffered += bytes.readableBytes();
        }
        complete = last;
        adjustValve();
        notifyAll();
    }

    synchronized boolean isComplete() {
        return complete;
    }

    synchronized void disconnected() {
        disconnected = true;
        notifyAll();
    }

    /** Drops what is buffered and all that follows. Called on the event loop. */
    synchronized void discard() {
        discarding = true;
        pieces.clear();
        buffered = 0;
        adjustValve();
        notifyAll();
    }

    private synchronized void adjustValve() {
        paused = buffered > CAPACITY && !complete;
        valve.shutIf(paused);
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, target.length);
        if (length == 0) {
            return 0;
        }
        beforeRead.run();
        return take(target, offset, length);
    }

    private synchronized int take(byte[] target, int offset, int length) throws IOException {
        while (pieces.isEmpty()) {
            if (discarding) {
                throw new IOException("The handler has returned, so the request body is gone");
            }
            if (complete) {
                return -1;
            }
            if (disconnected) {
                throw new EOFException("The connection closed before the request body ended");
            }
            try {
                wait();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("Interrupted while reading the request body");
            }
        }
        ByteBuffer piece = pieces.element();
        int count = Math.min(length, piece.remaining());
        piece.get(target, offset, count);
        if (!piece.hasRemaining()) {
            pieces.remove();
        }
        buffered -= count;
        if (paused && buffered <= CAPACITY / 2) {
            paused = false;
            connection.execute(this::adjustValve);
        }
        return count;
    }

    @Override
    public synchronized int available() {
        return buffered;
    }
}
