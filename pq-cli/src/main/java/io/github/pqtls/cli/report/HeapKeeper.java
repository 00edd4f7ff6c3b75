package io.github.pqtls.cli.report;

import java.util.Timer;
import java.util.TimerTask;

/**
 * Collects the garbage that reading many files makes. Left alone, the JVM would let it grow to a quarter of the machine's
 * memory, and a jar cannot set the options that would prevent that.
 */
final class HeapKeeper extends TimerTask implements AutoCloseable {
    private static final long GARBAGE_BYTES = 12 << 20;
    private static final long PERIOD_MILLIS = 5;

    /** Under such a limit, as ./pqtls sets one, the JVM does the same in less time. */
    private static final long SMALL_HEAP_BYTES = 256 << 20;

    private final Timer timer = new Timer("pqtls-heap", true);
    private long limit = GARBAGE_BYTES;

    private HeapKeeper() {}

    static HeapKeeper start() {
        HeapKeeper keeper = new HeapKeeper();
        if (Runtime.getRuntime().maxMemory() > SMALL_HEAP_BYTES) {
            keeper.timer.schedule(keeper, 0, PERIOD_MILLIS);
        }
        return keeper;
    }

    @Override
    public void run() {
        if (used() > limit) {
            System.gc();
            limit = used() + GARBAGE_BYTES;
        }
    }

    @Override
    public void close() {
        timer.cancel();
    }

    private static long used() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
