package io.github.pqtls.internal.pool;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A pool's open connections, and the order in which the idle ones are lent. Guarded by the pool's lock. */
final class Inventory<C extends Poolable> {
    private final Set<Slot<C>> all = new LinkedHashSet<>();
    /** Newest first, so that a surplus sinks to the bottom and expires. */
    private final Deque<Slot<C>> idle = new ArrayDeque<>();
    /** Idle too, but lent first, or they would sink under their replacements and linger. */
    private final Deque<Slot<C>> nearRequestCap = new ArrayDeque<>();

    private final Consumer<Runnable> afterUnlock;
    private int nearEnd;

    Inventory(Consumer<Runnable> afterUnlock) {
        this.afterUnlock = afterUnlock;
    }

    void add(Slot<C> slot) {
        all.add(slot);
    }

    void makeIdle(Slot<C> slot, boolean nearCap) {
        (nearCap ? nearRequestCap : idle).addFirst(slot);
    }

    @Nullable
    Slot<C> takeIdle() {
        return nearRequestCap.isEmpty() ? idle.pollFirst() : nearRequestCap.pollLast();
    }

    /** Closes a slot that was taken, without searching the idle ones for it. */
    void closeTaken(Slot<C> slot, CloseReason reason) {
        all.remove(slot);
        setNearEnd(slot, false);
        afterUnlock.accept(() -> slot.connection.close(reason));
    }

    void close(Slot<C> slot, CloseReason reason) {
        if (!idle.removeLastOccurrence(slot)) {
            nearRequestCap.remove(slot);
        }
        closeTaken(slot, reason);
    }

    /** Closes those that have been idle since that time, or longer. */
    void closeIdleSince(long time, CloseReason reason) {
        for (Slot<C> slot : snapshot()) {
            if (slot.lease == null && slot.idleSince <= time) {
                close(slot, reason);
            }
        }
    }

    void setNearEnd(Slot<C> slot, boolean value) {
        nearEnd += Boolean.compare(value, slot.nearEnd);
        slot.nearEnd = value;
    }

    boolean contains(Slot<C> slot) {
        return all.contains(slot);
    }

    List<Slot<C>> snapshot() {
        return List.copyOf(all);
    }

    int notNearEnd() {
        return all.size() - nearEnd;
    }

    int idle() {
        return idle.size() + nearRequestCap.size();
    }

    int open() {
        return all.size();
    }

    int leased() {
        return all.size() - idle();
    }
}
