package io.github.pqtls.internal.net;

import io.github.pqtls.internal.concurrent.Failures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A socket. To wait, it goes into blocking mode, which needs no selector and parks a virtual thread properly. Such a
 * wait has no timeout of its own: it ends when another thread closes the socket.
 */
public final class Tcp implements Link {
    private static final int SMALLEST_READ = 4 * 1024;
    /** The JDK keeps this much memory outside the heap for each thread that has read, and callers may be many. */
    private static final int LARGEST_READ = 64 * 1024;

    private static final int LARGEST_READ_ON_LOOP = 256 * 1024;

    private final SocketChannel channel;
    private final EventLoop loop;
    private final Queue<ByteBuffer> unsent = new ArrayDeque<>(2);
    private final CompletableFuture<Void> closed = new CompletableFuture<>();

    /** The JDK deadlocks if a close that began in non-blocking mode meets an interrupted thread in blocking mode. */
    private final Object modeLock = new Object();

    private ByteBuffer arrived = ByteBuffer.allocate(SMALLEST_READ).limit(0);
    private volatile @Nullable SelectionKey key;
    private volatile Runnable onArrival = () -> {};

    public Tcp(SocketChannel channel, EventLoop loop) {
        this.channel = channel;
        this.loop = loop;
    }

    @Override
    public @Nullable ByteBuffer read(boolean wait) throws IOException {
        setBlocking(wait);
        // The last read's size foretells this one's, so only a download keeps a large buffer.
        int last = arrived.limit();
        int wanted = last == arrived.capacity() ? 4 * last : last < SMALLEST_READ ? 0 : arrived.capacity();
        int size = Math.max(SMALLEST_READ, Math.min(wanted, loop.isThisThread() ? LARGEST_READ_ON_LOOP : LARGEST_READ));
        arrived = size == arrived.capacity() ? arrived.clear() : ByteBuffer.allocate(size);
        int count = channel.read(arrived);
        arrived.flip();
        if (count > 0) {
            onArrival.run();
        }
        return count < 0 ? null : arrived;
    }

    @Override
    public boolean hasBuffered() {
        return false;
    }

    @Override
    public boolean endedCleanly() {
        return true;
    }

    @Override
    public void write(ByteBuffer bytes) {
        if (bytes.hasRemaining()) {
            unsent.add(bytes);
        }
    }

    @Override
    public void rest() {
        arrived = Buffers.unlessLarge(arrived);
    }

    /** Sends what is queued, and returns whether all of it has left. After a failure nothing is queued any more. */
    public boolean flush(boolean wait) throws IOException {
        try {
            while (!unsent.isEmpty()) {
                setBlocking(wait);
                if (unsent.size() == 1) {
                    channel.write(unsent.element());
                } else {
                    channel.write(unsent.toArray(ByteBuffer[]::new));
                }
                unsent.removeIf(bytes -> !bytes.hasRemaining());
                if (!wait) {
                    break;
                }
            }
        } catch (IOException e) {
            unsent.clear();
            throw e;
        }
        return unsent.isEmpty();
    }

    public boolean hasUnsent() {
        return !unsent.isEmpty();
    }

    /** Has the loop run the handler when there is room for unsent bytes or, if asked, something to read. */
    public void watch(boolean forReading, Runnable handler) throws IOException {
        int operations = (forReading ? SelectionKey.OP_READ : 0) | (hasUnsent() ? SelectionKey.OP_WRITE : 0);
        SelectionKey current = key;
        if (!isOpen()) {
            throw new ClosedChannelException();
        }
        try {
            if (current == null) {
                setBlocking(false);
                key = loop.register(channel, operations, handler);
                return;
            }
            current.attach(handler);
            if (current.interestOps() != operations) {
                current.interestOps(operations);
                loop.wake();
            }
        } catch (CancelledKeyException e) {
            // The loop has yet to drop the last key, or the socket has closed. The handler will find out which.
            loop.execute(handler);
        }
    }

    /** Takes the socket off the loop. */
    public void unwatch() {
        SelectionKey current = key;
        if (current != null) {
            key = null;
            current.cancel();
        }
    }

    /** Silences the loop until the next {@link #watch}. Called on the loop, while another thread has the link. */
    public void mute() {
        SelectionKey current = key;
        try {
            if (current != null) {
                current.interestOps(0);
            }
        } catch (CancelledKeyException e) {
            // A cancelled key is silent too.
        }
    }

    /** Tells the peer that nothing more will be sent, while its bytes can still arrive. */
    public void shutdownOutput() throws IOException {
        unsent.clear();
        channel.shutdownOutput();
    }

    public EventLoop loop() {
        return loop;
    }

    public boolean isOpen() {
        return channel.isOpen();
    }

    /** Runs the action whenever a read has found bytes, even if they are too few to mean anything yet. */
    public void onArrival(Runnable action) {
        onArrival = action;
    }

    /** Runs the action once the socket is closed, even if that has happened already. */
    public void onClose(Runnable action) {
        var unused = closed.thenRun(() -> Failures.runLogged(action));
    }

    @Override
    public Tcp socket() {
        return this;
    }

    /** Any thread may call this. */
    @Override
    public void close() {
        try {
            synchronized (modeLock) {
                channel.close();
            }
        } catch (IOException e) {
            // The descriptor is gone either way.
        }
        if (channel.isRegistered()) {
            loop.wake();
        }
        closed.complete(null);
    }

    /**
     * For a socket that is closed. The JDK keeps its descriptor until a thread that was blocked on it has woken up, and a
     * read or a write waits for that thread before it fails.
     */
    public void awaitRelease() {
        try {
            channel.read(ByteBuffer.allocate(0));
        } catch (IOException expected) {
            // No reader is left.
        }
        try {
            channel.write(ByteBuffer.allocate(0));
        } catch (IOException expected) {
            // No writer is left.
        }
    }

    private void setBlocking(boolean blocking) throws IOException {
        if (channel.isBlocking() != blocking) {
            unwatch();
            synchronized (modeLock) {
                channel.configureBlocking(blocking);
            }
        }
    }
}
