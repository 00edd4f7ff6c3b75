package io.github.pqtls.tuning.internal;

import io.github.pqtls.internal.concurrent.Scheduler;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;

/** A clock that jumps from one task to the next. Single-threaded. */
final class VirtualTime implements Scheduler {
    private record Key(long time, long order) {}

    private final TreeMap<Key, Runnable> tasks =
            new TreeMap<>(Comparator.comparingLong(Key::time).thenComparingLong(Key::order));
    private long now;
    private long scheduled;

    @Override
    public long now() {
        return now;
    }

    @Override
    public Runnable at(long time, Runnable task) {
        Key key = new Key(Math.max(time, now), scheduled++);
        tasks.put(key, task);
        return () -> tasks.remove(key);
    }

    /** Runs the next task that is due by that time, and returns whether there was one. */
    boolean step(long limit) {
        if (tasks.isEmpty() || tasks.firstKey().time() > limit) {
            return false;
        }
        Map.Entry<Key, Runnable> next = tasks.pollFirstEntry();
        now = Math.max(now, next.getKey().time());
        next.getValue().run();
        return true;
    }

    /** Lets time pass with no task running, as in a stopped process. */
    void freeze(long duration) {
        now += duration;
    }

    void advanceTo(long time) {
        while (step(time)) {
            // Each step runs a task.
        }
        now = Math.max(now, time);
    }
}
