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
    /** Near the server's cap on requests. They go first, or they would sink under their successors and linger. */
    private final Deque<Slot<C>> worn = new ArrayDeque<>();

    private final Consumer<Runnable> afterUnlock;
    private int fresh;

    Inventory(Consumer<Runnable> afterUnlock) {
        this.afterUnlock = afterUnlock;
    }

    void add(Slot<C> slot) {
        all.add(slot);
        setFresh(slot, true);
    }

    void park(Slot<C> slot, boolean nearCap) {
        (nearCap ? worn : idle).addFirst(slot);
    }

    @Nullable
    Slot<C> takeIdle() {
        return worn.isEmpty() ? idle.pollFirst() : worn.pollLast();
    }

    /** Closes a slot that was taken, without searching the idle ones for it. */
    void closeTaken(Slot<C> slot) {
        all.remove(slot);
        setFresh(slot, false);
        afterUnlock.accept(slot.connection::close);
    }

    void close(Slot<C> slot) {
        if (!idle.removeLastOccurrence(slot)) {
            worn.remove(slot);
        }
        closeTaken(slot);
    }

    /** Closes those that have been idle since that time, or longer. */
    void closeIdleSince(long time) {
        for (Slot<C> slot : snapshot()) {
            if (slot.lease == null && slot.idleSince <= time) {
                close(slot);
            }
        }
    }

    void setFresh(Slot<C> slot, boolean value) {
        fresh += Boolean.compare(value, slot.fresh);
        slot.fresh = value;
    }

    boolean contains(Slot<C> slot) {
        return all.contains(slot);
    }

    List<Slot<C>> snapshot() {
        return List.copyOf(all);
    }

    int fresh() {
        return fresh;
    }

    int idle() {
        return idle.size() + worn.size();
    }

    int open() {
        return all.size();
    }

    int leased() {
        return all.size() - idle();
    }
}
