package io.github.pqtls.soak;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes the calls from many threads, and checks that all end, that none is mixed up, and that resources level off. */
final class Load {
    static final int CANCEL_ONE_IN = 300;
    private static final int THREADS = 64;
    private static final int SAMPLES = 100;

    /** Far beyond the timeouts of all of a call's attempts. */
    private static final Duration HUNG = Duration.ofMinutes(2);

    interface Call {
        /** Returns "answered", "MIXED UP", or a word for why there was no answer. */
        String make(int id, int thread);
    }

    private final int calls;
    private final Call call;
    private final AtomicInteger started = new AtomicInteger();
    private final AtomicInteger ended = new AtomicInteger();
    private final Map<String, Long> outcomes = new ConcurrentHashMap<>();

    Load(int calls, Call call) {
        this.calls = calls;
        this.call = call;
    }

    void run(Checks checks) throws IOException, InterruptedException {
        long begin = System.nanoTime();
        for (int i = 0; i < THREADS; i++) {
            int number = i;
            Thread thread = new Thread(() -> {
                for (int id = started.getAndIncrement(); id < calls; id = started.getAndIncrement()) {
                    outcomes.merge(call.make(id, number), 1L, Long::sum);
                    ended.incrementAndGet();
                }
            });
            thread.setDaemon(true);
            thread.start();
        }
        List<Usage> samples = sampleUntilDone();
        checks.check(
                ended.get() == calls,
                ended + " of " + calls + " calls ended in " + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - begin)
                        + " s: " + new TreeMap<>(outcomes));
        checks.check(
                !outcomes.containsKey("MIXED UP") && outcomes.getOrDefault("answered", 0L) > calls * 0.95,
                outcomes.getOrDefault("MIXED UP", 0L)
                        + " responses belonged to another request, and over 95% must be answered");
        if (samples.size() == SAMPLES) {
            Usage third = Usage.median(samples.subList(SAMPLES / 2, SAMPLES * 3 / 4));
            Usage last = Usage.median(samples.subList(SAMPLES * 3 / 4, SAMPLES));
            checks.check(last.levelWith(third), "third quarter: " + third + "; last quarter: " + last);
        }
    }

    /** One sample for each hundredth of the calls. Returns early if no call ends for a long time. */
    private List<Usage> sampleUntilDone() throws IOException, InterruptedException {
        List<Usage> samples = new ArrayList<>();
        long progressAt = System.nanoTime();
        for (int seen = 0; samples.size() < SAMPLES && System.nanoTime() - progressAt < HUNG.toNanos(); ) {
            Thread.sleep(50);
            progressAt = ended.get() > seen ? System.nanoTime() : progressAt;
            seen = ended.get();
            while (samples.size() < (long) seen * SAMPLES / calls) {
                samples.add(Usage.now());
            }
        }
        return samples;
    }
}
