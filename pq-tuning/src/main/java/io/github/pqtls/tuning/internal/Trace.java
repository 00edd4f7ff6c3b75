package io.github.pqtls.tuning.internal;

import java.util.Arrays;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Calls in the order of their starts, each with the time that it holds a connection. Never empty. */
public final class Trace {
    private static final long DESCRIBED_SPAN = 60 * Rules.MINUTE;
    private static final int MOST_DESCRIBED_CALLS = 200_000;
    private static final int FEWEST_DESCRIBED_EVENTS = 20;

    private final long[] starts;
    private final long[] durations;

    public Trace(long[] starts, long[] durations) {
        this.starts = starts;
        this.durations = durations;
    }

    static Trace of(LongStream starts, long duration) {
        long[] sorted = starts.sorted().toArray();
        long[] durations = new long[sorted.length];
        Arrays.fill(durations, duration);
        return new Trace(sorted, durations);
    }

    /** About an hour of random arrivals, from a fixed seed. */
    public static Trace poisson(double perSecond, long duration) {
        SplittableRandom random = new SplittableRandom(1);
        long calls = events(perSecond * DESCRIBED_SPAN / Rules.SECOND, 1);
        return of(
                LongStream.iterate(0, at -> at + (long) (-Math.log(1 - random.nextDouble()) / perSecond * Rules.SECOND))
                        .limit(calls),
                duration);
    }

    /** About an hour of bursts. */
    public static Trace bursts(int size, long period, long duration) {
        long bursts = events((double) DESCRIBED_SPAN / period, size);
        return of(LongStream.range(0, bursts * size).map(call -> call / size * period), duration);
    }

    private static long events(double inAnHour, int callsEach) {
        return Math.max(FEWEST_DESCRIBED_EVENTS, Math.min((long) inAnHour, MOST_DESCRIBED_CALLS / callsEach));
    }

    int size() {
        return starts.length;
    }

    long start(int call) {
        return starts[call];
    }

    long duration(int call) {
        return durations[call];
    }

    long span() {
        return starts[starts.length - 1] - starts[0];
    }

    /** The most calls that overlap when none has to wait. */
    int peak() {
        PriorityQueue<Long> ends = new PriorityQueue<>();
        int peak = 0;
        for (int call = 0; call < starts.length; call++) {
            while (!ends.isEmpty() && ends.element() <= starts[call]) {
                ends.remove();
            }
            ends.add(starts[call] + durations[call]);
            peak = Math.max(peak, ends.size());
        }
        return peak;
    }

    /** The times in which no call is running. */
    long[] gaps() {
        LongStream.Builder gaps = LongStream.builder();
        long busyUntil = starts[0];
        for (int call = 0; call < starts.length; call++) {
            if (starts[call] > busyUntil) {
                gaps.add(starts[call] - busyUntil);
            }
            busyUntil = Math.max(busyUntil, starts[call] + durations[call]);
        }
        return gaps.build().toArray();
    }
}
