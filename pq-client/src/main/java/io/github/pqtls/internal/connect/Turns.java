package io.github.pqtls.internal.connect;

import java.io.InterruptedIOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Lets only a few handshakes compute at once. Dozens of busy threads would starve the JIT compiler, and in a cold JVM
 * all would then be slow enough to time out together. A turn lapses, since its thread may be blocked in a trust manager.
 */
final class Turns {
    private static final long LAPSE = TimeUnit.MILLISECONDS.toNanos(100);

    private final int width = Runtime.getRuntime().availableProcessors();
    private final ReentrantLock queue = new ReentrantLock(true);

    /** The threads that have a turn, oldest first, and when each took it. */
    private final Map<Thread, Long> taken = new LinkedHashMap<>();

    /** First come, first served. The wait does not count toward the handshake's timeout. */
    void take(Deadline deadline) throws InterruptedIOException {
        deadline.pause();
        queue.lock();
        try {
            takeNext();
        } finally {
            queue.unlock();
            deadline.resume();
        }
    }

    private synchronized void takeNext() throws InterruptedIOException {
        while (taken.size() >= width) {
            Iterator<Long> oldest = taken.values().iterator();
            long left = oldest.next() + LAPSE - System.nanoTime();
            if (left <= 0) {
                oldest.remove();
            } else {
                try {
                    TimeUnit.NANOSECONDS.timedWait(this, left);
                } catch (InterruptedException e) {
                    throw new InterruptedIOException("its thread was interrupted");
                }
            }
        }
        taken.put(Thread.currentThread(), System.nanoTime());
    }

    synchronized void giveBack() {
        if (taken.remove(Thread.currentThread()) != null) {
            notifyAll();
        }
    }
}
