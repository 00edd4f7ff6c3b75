package io.github.pqtls.tuning.internal;

import java.util.concurrent.TimeUnit;

/** What a user lets the tuner spend on one endpoint. */
public record TunerLimits(int handshakesPerMinute, long stopAfter) {
    public static final TunerLimits DEFAULT = new TunerLimits(1200, TimeUnit.MINUTES.toNanos(20));
}
