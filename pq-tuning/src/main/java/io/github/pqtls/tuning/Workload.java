package io.github.pqtls.tuning;

import io.github.pqtls.internal.concurrent.Scheduler;
import io.github.pqtls.tuning.internal.SimulatedPath;
import io.github.pqtls.tuning.internal.Trace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Calls to one endpoint, and what is known of the way there: the input of {@link PqTuning#plan}. Immutable. */
public final class Workload {
    private static final int MOST_CALLS = 1_000_000;
    private static final Duration LONGEST = Duration.ofDays(3650);

    private final Trace trace;
    private final SimulatedPath path;

    private Workload(Trace trace, SimulatedPath path) {
        this.trace = trace;
        this.path = path;
    }

    /** Starts a workload. It needs exactly one of {@code steady}, {@code bursts} and {@code trace}. */
    public static Builder builder() {
        return new Builder();
    }

    Trace trace() {
        return trace;
    }

    SimulatedPath path() {
        return path;
    }

    /** Builds a {@link Workload}. {@code null} means unset. Values are checked in {@link #build()}. */
    public static final class Builder {
        /** Each takes the duration of a call. */
        private final List<LongFunction<Trace>> shapes = new ArrayList<>();

        private @Nullable Duration callDuration;
        private @Nullable Duration roundTripTime;
        private @Nullable Duration serverIdleLimit;
        private @Nullable Duration natIdleLimit;
        private @Nullable Integer serverMaxRequests;

        private Builder() {}

        /** Calls that arrive at random, at this average rate: from 0.00001 to 100,000 a second. */
        public Builder steady(double callsPerSecond) {
            shapes.add(duration -> {
                check(
                        callsPerSecond >= 1e-5 && callsPerSecond <= 1e5,
                        "The rate is " + callsPerSecond + " calls a second. It must be from 0.00001 to 100,000.");
                return Trace.poisson(callsPerSecond, duration);
            });
            return this;
        }

        /** This many calls at once, from 1 to 10,000, again after each period of at most 30 days. */
        public Builder bursts(int calls, Duration period) {
            shapes.add(duration -> {
                check(calls >= 1 && calls <= 10_000, "A burst has " + calls + " calls. It must have from 1 to 10,000.");
                check(
                        period.compareTo(Duration.ofDays(30)) <= 0,
                        "The period is " + period + ". It must be 30 days or less.");
                return Trace.bursts(calls, positive("The period", period), duration);
            });
            return this;
        }

        /** Calls at these times, counted from any origin and in any order: up to 1,000,000, within ten years. */
        public Builder trace(List<Duration> starts) {
            List<Duration> copy = List.copyOf(starts);
            shapes.add(duration -> recorded(copy, Collections.nCopies(copy.size(), Duration.ofNanos(duration))));
            return this;
        }

        /** The same, with the time that each call took. */
        public Builder trace(List<Duration> starts, List<Duration> durations) {
            List<Duration> startsCopy = List.copyOf(starts);
            List<Duration> durationsCopy = List.copyOf(durations);
            shapes.add(ignored -> recorded(startsCopy, durationsCopy));
            return this;
        }

        /** How long a call takes on a ready connection. Default: a round trip and 10 ms. */
        public Builder callDuration(@Nullable Duration callDuration) {
            this.callDuration = callDuration;
            return this;
        }

        /** The round trip to the server. A new connection is taken to cost two, and 3 ms. Default: 2 ms. */
        public Builder roundTripTime(@Nullable Duration roundTripTime) {
            this.roundTripTime = roundTripTime;
            return this;
        }

        /** After how long the server closes an idle connection: 200 ms or more. Default: never. */
        public Builder serverIdleLimit(@Nullable Duration serverIdleLimit) {
            this.serverIdleLimit = serverIdleLimit;
            return this;
        }

        /** After how long the path silently forgets an idle flow: 350 s for an AWS NAT gateway. Default: never. */
        public Builder natIdleLimit(@Nullable Duration natIdleLimit) {
            this.natIdleLimit = natIdleLimit;
            return this;
        }

        /** After how many requests the server closes a connection. Default: no limit. */
        public Builder serverMaxRequests(@Nullable Integer serverMaxRequests) {
            this.serverMaxRequests = serverMaxRequests;
            return this;
        }

        /** Throws {@link IllegalArgumentException} if a value is out of range. */
        public Workload build() {
            check(shapes.size() == 1, "A workload needs exactly one of steady(...), bursts(...) and trace(...).");
            int cap = Objects.requireNonNullElse(serverMaxRequests, Integer.MAX_VALUE);
            check(cap >= 1, "serverMaxRequests is " + cap + ". It must be at least 1.");
            long roundTrip = nanos("The round trip", Objects.requireNonNullElse(roundTripTime, Duration.ofMillis(2)));
            long duration = callDuration == null
                    ? roundTrip + Duration.ofMillis(10).toNanos()
                    : positive("The call duration", callDuration);
            return new Workload(
                    shapes.get(0).apply(duration),
                    new SimulatedPath(
                            2 * roundTrip + Duration.ofMillis(3).toNanos(),
                            idleLimit("The server's idle limit", serverIdleLimit),
                            idleLimit("The NAT's idle limit", natIdleLimit),
                            cap,
                            true));
        }

        private static Trace recorded(List<Duration> starts, List<Duration> durations) {
            check(
                    !starts.isEmpty() && starts.size() <= MOST_CALLS,
                    "The trace has " + starts.size() + " calls. It must have from 1 to 1,000,000.");
            check(
                    starts.size() == durations.size(),
                    "The trace has " + starts.size() + " starts but " + durations.size()
                            + " durations. Give one for each.");
            Duration origin = Collections.min(starts);
            int[] order = IntStream.range(0, starts.size())
                    .boxed()
                    .sorted(Comparator.comparing(starts::get))
                    .mapToInt(Integer::intValue)
                    .toArray();
            return new Trace(
                    Arrays.stream(order)
                            .mapToLong(i -> nanos(
                                    "A call's distance from the first",
                                    starts.get(i).minus(origin)))
                            .toArray(),
                    // A log rounds a quick call to zero, but it held a connection all the same.
                    Arrays.stream(order)
                            .mapToLong(i -> Math.max(1, nanos("A call's duration", durations.get(i))))
                            .toArray());
        }

        private static long idleLimit(String name, @Nullable Duration limit) {
            if (limit == null) {
                return Scheduler.NEVER;
            }
            check(limit.compareTo(Duration.ofMillis(200)) >= 0, name + " is " + limit + ". It must be 200 ms or more.");
            return nanos(name, limit);
        }

        private static long positive(String name, Duration value) {
            check(!value.isZero(), name + " is zero. It must be above that.");
            return nanos(name, value);
        }

        private static long nanos(String name, Duration value) {
            if (value.isNegative() || value.compareTo(LONGEST) > 0) {
                throw new IllegalArgumentException(name + " is " + value + ". It must be from zero to ten years.");
            }
            return value.toNanos();
        }

        private static void check(boolean condition, String message) {
            if (!condition) {
                throw new IllegalArgumentException(message);
            }
        }
    }
}
