package io.github.pqtls.internal.crt;

import io.github.pqtls.internal.concurrent.Alarm;
import io.github.pqtls.internal.concurrent.Scheduler;
import io.github.pqtls.internal.http.Wire;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Passes a large body on in batches. The CRT gives it one TLS record at a time, and waking the caller's thread for each
 * would take a fifth of a download's CPU time.
 */
final class Batches {
    /** A smaller part is a sign that the server has no more for now. */
    private static final int LARGE_PART = 8 * 1024;

    private static final int BATCH = Wire.RESPONSE_WINDOW_BYTES / 4;
    private static final long LONGEST_WAIT = TimeUnit.MILLISECONDS.toNanos(2);

    private final Consumer<byte[]> receiver;
    private final Scheduler clock;
    private final Alarm alarm;
    private final Queue<byte[]> held = new ArrayDeque<>(0);
    private int heldBytes;

    Batches(Consumer<byte[]> receiver, Scheduler clock) {
        this.receiver = receiver;
        this.clock = clock;
        this.alarm = new Alarm(clock, this::flush);
    }

    synchronized void add(byte[] part) {
        held.add(part);
        heldBytes += part.length;
        if (heldBytes < LARGE_PART || heldBytes >= BATCH) {
            flush();
        } else if (held.size() == 1) {
            alarm.ringBy(clock.now() + LONGEST_WAIT);
        }
    }

    synchronized void flush() {
        heldBytes = 0;
        while (!held.isEmpty()) {
            receiver.accept(held.remove());
        }
    }
}
