package io.github.pqtls.tuning;

import io.github.pqtls.PoolTuner;
import io.github.pqtls.tuning.internal.AutoTuner;
import io.github.pqtls.tuning.internal.ClientJar;
import io.github.pqtls.tuning.internal.Planner;
import io.github.pqtls.tuning.internal.TunerLimits;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tunes a client's pools from its real traffic, so that calls find a connection ready. It sends no request of its own,
 * turns TLS resumption on, and leaves every explicit builder value alone.
 *
 * <pre>{@code
 * PqHttpClient.builder().tuner(PqTuning.auto())
 * }</pre>
 *
 * <p>Thread-safe. One tuner may serve several clients; it learns for each pool apart. Not for users to implement.
 */
public interface PqTuning extends PoolTuner {
    /** A tuner with the default limits. */
    static PqTuning auto() {
        return builder().build();
    }

    /** Starts a tuner with limits of your own. */
    static Builder builder() {
        ClientJar.requireSameVersion();
        return new Builder();
    }

    /** Plans fixed settings for a workload, by simulation. The same workload always gives the same plan. */
    static TuningPlan plan(Workload workload) {
        ClientJar.requireSameVersion();
        return Planner.plan(workload.trace(), workload.path());
    }

    /** What it has chosen for each endpoint of its open clients, and why. The wording is for people, and may change. */
    String explain();

    /** The same for one endpoint. */
    String explain(URI endpoint);

    /** Builds a {@link PqTuning}. {@code null} means unset. */
    final class Builder {
        private @Nullable Integer maxHandshakesPerMinute;
        private @Nullable Duration stopAfter;

        private Builder() {}

        /**
         * The most handshakes that the tuner starts in the background, for each endpoint. It also never starts more
         * than ten for each call. Zero keeps nothing warm. Default: 1,200.
         */
        public Builder maxHandshakesPerMinute(@Nullable Integer maxHandshakesPerMinute) {
            this.maxHandshakesPerMinute = maxHandshakesPerMinute;
            return this;
        }

        /**
         * How long after an endpoint's last call the tuner has closed all its connections and stopped. Bursts that are
         * further apart start cold. Default: 20 minutes.
         */
        public Builder stopAfter(@Nullable Duration stopAfter) {
            this.stopAfter = stopAfter;
            return this;
        }

        /** Throws {@link IllegalArgumentException} for a negative budget, or a time outside 1 second to 7 days. */
        public PqTuning build() {
            TunerLimits defaults = TunerLimits.DEFAULT;
            int perMinute = Objects.requireNonNullElse(maxHandshakesPerMinute, defaults.handshakesPerMinute());
            Duration stop = Objects.requireNonNullElse(stopAfter, Duration.ofNanos(defaults.stopAfter()));
            if (perMinute < 0) {
                throw new IllegalArgumentException(
                        "maxHandshakesPerMinute is " + perMinute + ". It must be 0 or more.");
            }
            if (stop.compareTo(Duration.ofSeconds(1)) < 0 || stop.compareTo(Duration.ofDays(7)) > 0) {
                throw new IllegalArgumentException("stopAfter is " + stop + ". It must be from 1 second to 7 days.");
            }
            return new Auto(new TunerLimits(perMinute, stop.toNanos()));
        }

        /** Gives the tuner its public type, of which it knows nothing itself. */
        private static final class Auto extends AutoTuner implements PqTuning {
            Auto(TunerLimits limits) {
                super(limits);
            }
        }
    }
}
