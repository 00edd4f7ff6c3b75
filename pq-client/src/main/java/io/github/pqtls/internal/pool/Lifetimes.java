package io.github.pqtls.internal.pool;

import io.github.pqtls.internal.Scheduler;
import java.util.random.RandomGenerator;

/** When a connection should be replaced, and when it must no longer be lent. */
final class Lifetimes {
    private Lifetimes() {}

    /** Cuts the time to live by up to a quarter, so that connections opened together do not retire together. */
    static <C extends Poolable> Slot<C> begin(
            C connection, long now, long timeToLive, long lead, RandomGenerator random) {
        if (timeToLive == 0) {
            return new Slot<>(connection, now, Scheduler.NEVER, Scheduler.NEVER);
        }
        long life = timeToLive - random.nextLong(timeToLive / 4 + 1);
        return new Slot<>(connection, now, now + beforeEnd(life, lead), now + life);
    }

    static boolean expired(Slot<?> slot, PoolPlan plan, long now) {
        return now >= slot.expiresAt || now - slot.idleSince >= plan.maxIdle();
    }

    static boolean fresh(Slot<?> slot, PoolPlan plan, long lead, long now) {
        return !slot.aged
                && slot.requests < plan.renewAfterRequests()
                && (slot.lease != null || now - slot.idleSince < beforeEnd(plan.maxIdle(), lead));
    }

    /** The next time at which the clock alone changes this slot's state. */
    static long nextChange(Slot<?> slot, PoolPlan plan, long lead) {
        long byAge = slot.aged ? Scheduler.NEVER : slot.renewAt;
        if (slot.lease != null) {
            return byAge;
        }
        long byIdling = slot.idleSince + (slot.fresh ? beforeEnd(plan.maxIdle(), lead) : plan.maxIdle());
        return Math.min(Math.min(byAge, slot.expiresAt), byIdling);
    }

    private static long beforeEnd(long span, long lead) {
        return span - Math.min(lead, span / 3);
    }
}
