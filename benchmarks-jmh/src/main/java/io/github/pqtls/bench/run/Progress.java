package io.github.pqtls.bench.run;

import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** Prints each step with the time so far, and the time left by the suites' usual lengths. */
public final class Progress {
    private final PrintWriter out;
    private final long start = System.nanoTime();
    private String suite = "";
    private long suiteStart = start;
    private long suiteSeconds;
    private long laterSeconds;

    public Progress(PrintWriter out, long totalSeconds) {
        this.out = out;
        this.laterSeconds = totalSeconds;
    }

    public void begin(String name, long seconds) {
        suite = name + ": ";
        suiteStart = System.nanoTime();
        suiteSeconds = seconds;
        laterSeconds -= seconds;
    }

    public void step(String what) {
        long left = Math.max(0, laterSeconds) + Math.max(1, suiteSeconds - secondsSince(suiteStart));
        out.println("[" + clock(secondsSince(start)) + ", about " + clock(left) + " left] " + suite + what);
        out.flush();
    }

    private static long secondsSince(long nanos) {
        return TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - nanos);
    }

    private static String clock(long seconds) {
        return String.format(Locale.ROOT, "%d:%02d", seconds / 60, seconds % 60);
    }
}
