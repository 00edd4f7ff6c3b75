package io.github.pqtls.tuning.internal;

import io.github.pqtls.internal.concurrent.Scheduler;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The bursts of an endpoint's traffic, the gaps between them, and whether the next can be predicted. */
final class Bursts {
    private static final int REMEMBERED = 16;
    private static final int RECENT = 8;

    /** The silence before a burst, the time since the start of the one before, and that one's concurrency. */
    private record Gap(long length, long period, int sizeBefore) {}

    /** The next burst should start between these times. */
    record Forecast(long period, long earliest, long latest) {}

    /** Newest first. */
    private final Deque<Gap> gaps = new ArrayDeque<>();

    private long burstStart = Scheduler.NEVER;
    private int burstSize;
    private int earlierSize;
    private long lastActivity;
    private boolean busy;
    private @Nullable Forecast forecast;

    /** A silence of at least {@code shortestGap} separates two bursts. */
    void onCall(long now, int concurrency, long shortestGap) {
        boolean first = burstStart == Scheduler.NEVER;
        if (first || silence(now) >= shortestGap) {
            if (!first) {
                gaps.addFirst(new Gap(silence(now), now - burstStart, burstSize));
            }
            if (gaps.size() > REMEMBERED) {
                gaps.removeLast();
            }
            burstStart = now;
            burstSize = 0;
            earlierSize = gaps.stream()
                    .limit(RECENT / 2)
                    .mapToInt(Gap::sizeBefore)
                    .max()
                    .orElse(0);
            forecast = predict();
        }
        burstSize = Math.max(burstSize, concurrency);
        busy = true;
        lastActivity = now;
    }

    void onCallEnd(long now, int inFlight) {
        busy = inFlight > 0;
        lastActivity = now;
    }

    long silence(long now) {
        return busy ? 0 : now - lastActivity;
    }

    /** Null if the bursts are irregular, or this one has outlasted its period and so the traffic has changed. */
    @Nullable
    Forecast forecast() {
        return forecast != null && lastActivity < forecast.earliest() ? forecast : null;
    }

    /** The largest of the last few bursts. */
    int burstSize() {
        return Math.max(burstSize, earlierSize);
    }

    long burstLength() {
        return lastActivity - burstStart;
    }

    int gapCount() {
        return gaps.size();
    }

    int gapsWithin(long limit) {
        int count = 0;
        for (Gap gap : gaps) {
            count += gap.length() <= limit ? 1 : 0;
        }
        return count;
    }

    /** Few periods must agree closely, since chance makes some alike. Of many, a few may be out of line. */
    private @Nullable Forecast predict() {
        long[] periods = gaps.stream().limit(RECENT).mapToLong(Gap::period).toArray();
        if (periods.length < 2) {
            return null;
        }
        Forecast byMost = periods.length < 4 ? null : agreeing(periods, 0.12, (3 * periods.length + 3) / 4);
        // The latest few alone show a new timetable at once.
        int latest = periods.length < 5 ? 2 : 3;
        Forecast byLatest = agreeing(Arrays.copyOf(periods, latest), 0.02, latest);
        if (byMost == null || byLatest == null) {
            return byMost != null ? byMost : byLatest;
        }
        return Math.abs(byMost.period() - byLatest.period()) < byMost.period() / 8 ? byMost : byLatest;
    }

    private @Nullable Forecast agreeing(long[] periods, double tolerance, int needed) {
        long[] sorted = LongStream.of(periods).sorted().toArray();
        long median = sorted[sorted.length / 2];
        long[] alike = LongStream.of(sorted)
                .filter(period -> Math.abs(period - median) <= median * tolerance)
                .toArray();
        if (alike.length < needed) {
            return null;
        }
        long shortest = alike[0];
        long longest = alike[alike.length - 1];
        long margin = (longest - shortest) / 2 + Math.min(median / 50, 2 * Rules.SECOND);
        return new Forecast(median, burstStart + shortest - margin, burstStart + longest + margin);
    }
}
