package io.github.pqtls.internal.pool;

import io.github.pqtls.internal.concurrent.Scheduler;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** When a connection should be replaced, and when it must no longer be lent. */
final class Lifetimes {
    private Lifetimes() {}

    /** Cuts the time to live by up to a quarter, so that connections opened together do not retire together. */
    static <C extends Poolable> Slot<C> begin(
            C connection, long now, long timeToLive, long timeToOpen, RandomGenerator random) {
        if (timeToLive == 0) {
            return new Slot<>(connection, now, Scheduler.NEVER, Scheduler.NEVER);
        }
        long life = timeToLive - random.nextLong(timeToLive / 4 + 1);
        return new Slot<>(connection, now, now + beforeEnd(life, timeToOpen), now + life);
    }

    /** Why an idle connection may no longer be lent, or null if it may. */
    static @Nullable CloseReason expiry(Slot<?> slot, PoolPlan plan, long now) {
        if (now >= slot.expiresAt) {
            return slot.expiresBecause;
        }
        return now - slot.idleSince >= plan.maxIdle() ? CloseReason.IDLE_TOO_LONG : null;
    }

    /** Whether its age, its requests or its idling will close it about as soon as a replacement could be open. */
    static boolean nearEnd(Slot<?> slot, PoolPlan plan, long timeToOpen, long now) {
        return slot.renewalTimePassed
                || slot.requests >= plan.renewAfterRequests()
                || (slot.lease == null && now - slot.idleSince >= beforeEnd(plan.maxIdle(), timeToOpen));
    }

    /** The next time at which the clock alone changes this slot's state. */
    static long nextChange(Slot<?> slot, PoolPlan plan, long timeToOpen) {
        long byAge = slot.renewalTimePassed ? Scheduler.NEVER : slot.renewAt;
        if (slot.lease != null) {
            return byAge;
        }
        long byIdling = slot.idleSince + (slot.nearEnd ? plan.maxIdle() : beforeEnd(plan.maxIdle(), timeToOpen));
        return Math.min(Math.min(byAge, slot.expiresAt), byIdling);
    }

    private static long beforeEnd(long span, long timeToOpen) {
        return span - Math.min(timeToOpen, span / 3);
    }
}
