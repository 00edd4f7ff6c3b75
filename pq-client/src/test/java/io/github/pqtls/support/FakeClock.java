package io.github.pqtls.support;

import io.github.pqtls.internal.concurrent.Scheduler;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Time that passes only when the test says so, in milliseconds. */
public class FakeClock implements Scheduler {
    private final List<Map.Entry<Long, Runnable>> timers = new CopyOnWriteArrayList<>();
    private volatile long now;

    public static long nanos(long millis) {
        return millis * 1_000_000;
    }

    @Override
    public long now() {
        return now;
    }

    @Override
    public Runnable at(long time, Runnable task) {
        Map.Entry<Long, Runnable> timer = Map.entry(time, task);
        timers.add(timer);
        return () -> timers.remove(timer);
    }

    public void advance(long millis) {
        long until = now + nanos(millis);
        while (true) {
            var next = timers.stream().filter(timer -> timer.getKey() <= until).min(Map.Entry.comparingByKey());
            if (next.isEmpty()) {
                break;
            }
            timers.remove(next.get());
            now = Math.max(now, next.get().getKey());
            next.get().getValue().run();
        }
        now = until;
    }

    /** Time passes and no timer runs, as in a suspended process. */
    public void freeze(long millis) {
        now = now() + nanos(millis);
    }
}
