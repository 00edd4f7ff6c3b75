package io.github.pqtls.internal.net;

import io.github.pqtls.internal.concurrent.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A thread that waits for many sockets at once. It serves every client in the JVM, so nothing that runs on it may
 * block, and no code of a user's runs on it. The thread starts when it is first needed.
 */
public final class EventLoop {
    private static final int TASKS_IN_A_TURN = 256;

    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();

    /** Spares the system calls of a wake-up while the loop is at work anyway. */
    private final AtomicBoolean asleep = new AtomicBoolean();

    private final ThreadFactory threads;
    private volatile @Nullable Thread thread;
    private volatile @Nullable Selector selector;
    private volatile boolean stopped;

    EventLoop(ThreadFactory threads) {
        this.threads = threads;
    }

    /** Runs a task on the loop, never inside this call. Returns false if the loop has stopped and closed its sockets. */
    public boolean execute(Runnable task) {
        Selector running = selector;
        try {
            running = running != null ? running : start();
        } catch (IOException e) {
            return false;
        }
        tasks.add(task);
        if (asleep.getAndSet(false)) {
            running.wakeup();
        }
        return !(stopped && tasks.remove(task));
    }

    /** Runs the handler whenever the channel is ready for one of the operations. Any thread may call this. */
    public synchronized SelectionKey register(SelectableChannel channel, int operations, Runnable handler)
            throws IOException {
        SelectionKey key = channel.register(start(), operations, handler);
        wake();
        return key;
    }

    /** Makes the loop notice a changed or cancelled key. A registered socket does not close until it has. */
    public void wake() {
        Selector running = selector;
        if (running != null && !isThisThread()) {
            running.wakeup();
        }
    }

    boolean isThisThread() {
        return Thread.currentThread().equals(thread);
    }

    /** A registered socket keeps its descriptor until the next select. */
    CompletableFuture<Void> socketsReleased() {
        CompletableFuture<Void> released = new CompletableFuture<>();
        Selector running = selector;
        boolean queued = running != null
                && execute(() -> {
                    try {
                        running.selectNow(this::onReady);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    } finally {
                        released.complete(null);
                    }
                });
        return queued ? released : CompletableFuture.completedFuture(null);
    }

    synchronized void stop() {
        stopped = true;
        Selector running = selector;
        if (running != null) {
            running.wakeup();
        }
    }

    private synchronized Selector start() throws IOException {
        if (stopped) {
            throw new IOException("the HTTP client is closed");
        }
        Selector running = selector;
        if (running != null) {
            return running;
        }
        Selector opened = Selector.open();
        Thread started = threads.newThread(() -> run(opened));
        started.start();
        thread = started;
        selector = opened;
        return opened;
    }

    private void run(Selector running) {
        try (running) {
            while (!stopped) {
                asleep.set(true);
                if (tasks.isEmpty()) {
                    running.select(this::onReady);
                } else {
                    running.selectNow(this::onReady);
                }
                asleep.set(false);
                // An interrupt that stayed set would make every select return at once.
                Thread.interrupted();
                runTasks(TASKS_IN_A_TURN);
            }
            runTasks(Integer.MAX_VALUE);
            for (SelectionKey key : List.copyOf(running.keys())) {
                key.channel().close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void onReady(SelectionKey key) {
        asleep.set(false);
        Failures.runLogged((Runnable) key.attachment());
    }

    /** Bounded, so that a task that posts itself again cannot keep the sockets waiting. */
    private void runTasks(int most) {
        Runnable task;
        for (int i = 0; i < most && (task = tasks.poll()) != null; i++) {
            Failures.runLogged(task);
        }
    }
}
