package io.github.pqtls.testkit.internal.http;

import io.github.pqtls.testkit.internal.net.Connection;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import shaded.pqtls.io.netty.buffer.ByteBuf;
import shaded.pqtls.io.netty.buffer.Unpooled;

/** Carries a handler's bytes to the event loop, and blocks the handler while too many have not reached the socket. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Outflow {
    private static final int WINDOW = 1 << 20;
    private static final int PIECE = 64 * 1024;

    private final Connection connection;
    private int unsent;
    private boolean disconnected;

    Outflow(Connection connection) {
        this.connection = connection;
    }

    /** Takes ownership of the array. */
    void send(byte[] bytes) throws IOException {
        for (int offset = 0; offset < bytes.length; offset += PIECE) {
            ByteBuf piece = Unpooled.wrappedBuffer(bytes, offset, Math.min(PIECE, bytes.length - offset));
            int size = piece.readableBytes();
            reserve(size);
            connection.execute(() ->
                    connection.channel().writeAndFlush(piece).addListener(write -> sent(size, write.isSuccess())));
        }
    }

    private synchronized void reserve(int size) throws IOException {
        try {
            while (unsent >= WINDOW && !disconnected) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while writing the response");
        }
        if (disconnected) {
            throw new IOException("The connection has closed");
        }
        unsent += size;
    }

    private synchronized void sent(int size, boolean success) {
        unsent -= size;
        disconnected |= !success;
        notifyAll();
    }

    synchronized void disconnected() {
        disconnected = true;
        notifyAll();
    }

    synchronized boolean isDisconnected() {
        return disconnected;
    }

    synchronized void awaitSent(Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        try {
            while (unsent > 0 && !disconnected && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    synchronized void awaitDisconnect() {
        try {
            while (!disconnected) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
