package io.github.pqtls.tuning.internal;

import java.util.ArrayDeque;
import java.util.Deque;

/** How many connections the calls need at once. */
final class Demand {
    /** Threads that are released together still arrive a little apart. */
    private static final long ARRIVAL_SLACK = 25 * Rules.MILLISECOND;

    private record Peak(int concurrency, long at) {}

    /** Falling levels at rising times: the first is the highest that has not expired. */
    private final Deque<Peak> peaks = new ArrayDeque<>();

    private final long[] arrivals;
    private long calls;
    private long typicalDuration;

    Demand(int mostConcurrency) {
        this.arrivals = new long[mostConcurrency];
    }

    /**
     * Records a call, and returns the concurrency that it shows. Calls pile up behind a slow handshake or an outage, so
     * only those count that would have overlapped on ready connections.
     */
    int onCall(long now, int inFlight) {
        arrivals[(int) (calls++ % arrivals.length)] = now;
        long since = now - 2 * typicalDuration - ARRIVAL_SLACK;
        int concurrency = 1;
        int most = (int) Math.min(calls, Math.min(inFlight, arrivals.length));
        while (concurrency < most) {
            int middle = (concurrency + most + 1) / 2;
            if (arrivals[(int) ((calls - middle) % arrivals.length)] >= since) {
                concurrency = middle;
            } else {
                most = middle - 1;
            }
        }
        while (!peaks.isEmpty() && peaks.getLast().concurrency() <= concurrency) {
            peaks.removeLast();
        }
        peaks.add(new Peak(concurrency, now));
        return concurrency;
    }

    void onAnswer(long duration) {
        typicalDuration += typicalDuration == 0 ? duration : (duration - typicalDuration) / 16;
    }

    /** The highest concurrency since that time. Older peaks are forgotten. */
    int peakSince(long time) {
        while (!peaks.isEmpty() && peaks.getFirst().at() < time) {
            peaks.removeFirst();
        }
        return peaks.isEmpty() ? 0 : peaks.getFirst().concurrency();
    }

    long typicalDuration() {
        return typicalDuration;
    }

    long calls() {
        return calls;
    }
}
