package io.github.pqtls.internal.restore;

import io.github.pqtls.internal.concurrent.Failures;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.slf4j.LoggerFactory;

/**
 * Tells the open clients that this process may now be one of several clones, as after Lambda SnapStart or CRaC. Clones
 * must share no connection, ticket or random generator.
 */
public final class Restores {
    /**
     * The monotonic clock can stand still while a process is frozen. A shorter freeze than this is not worth the
     * handshakes, since a Lambda function has one between any two calls.
     */
    private static final long LONG_FREEZE_MILLIS = 30_000;

    private static final long LONGEST_CLOSING_SECONDS = 3;

    /** An open client. No method may block, or run a user's code. */
    public interface Listener {
        /** Completes when its sockets are closed. */
        CompletableFuture<?> beforeCheckpoint();

        void afterRestore();
    }

    /** Replaced by tests. */
    static volatile LongSupplier wallClock = System::currentTimeMillis;

    /** Weak, so that a client which nobody closes can still be collected. */
    private static final Set<Listener> LISTENERS = Collections.newSetFromMap(new WeakHashMap<>());

    private static final AtomicInteger COUNT = new AtomicInteger();
    private static volatile long knownOffset = offset();

    static {
        try {
            Class.forName("org.crac.Core", false, Restores.class.getClassLoader());
            CracHooks.register();
        } catch (ClassNotFoundException absent) {
            // The wall clock is all there is to go by.
        } catch (RuntimeException | LinkageError e) {
            LoggerFactory.getLogger(Restores.class).warn("org.crac did not take the hooks for snapshots.", e);
        }
    }

    private Restores() {}

    public static synchronized void add(Listener listener) {
        LISTENERS.add(listener);
    }

    public static synchronized void remove(Listener listener) {
        LISTENERS.remove(listener);
    }

    /** Rises with each checkpoint and each restore. */
    public static int count() {
        return COUNT.get();
    }

    public static long wallMillis() {
        return wallClock.getAsLong();
    }

    /** Notices a restore that no hook announced. It returns only when the clients have dealt with it. */
    public static void check() {
        if (jumped()) {
            synchronized (Restores.class) {
                if (jumped()) {
                    afterRestore();
                }
            }
        }
    }

    static void beforeCheckpoint() {
        CompletableFuture<?>[] closing;
        synchronized (Restores.class) {
            COUNT.incrementAndGet();
            closing = List.copyOf(LISTENERS).stream()
                    .map(Listener::beforeCheckpoint)
                    .toArray(CompletableFuture<?>[]::new);
        }
        CompletableFuture.allOf(closing)
                .completeOnTimeout(null, LONGEST_CLOSING_SECONDS, TimeUnit.SECONDS)
                .join();
    }

    static synchronized void afterRestore() {
        COUNT.incrementAndGet();
        List.copyOf(LISTENERS).forEach(listener -> Failures.runLogged(listener::afterRestore));
        knownOffset = offset();
    }

    private static boolean jumped() {
        return Math.abs(offset() - knownOffset) > LONG_FREEZE_MILLIS;
    }

    private static long offset() {
        return wallMillis() - System.nanoTime() / 1_000_000;
    }
}
