package io.github.pqtls.support;

import java.util.concurrent.TimeUnit;

/** Waits for what another thread or the peer does. The limit only ends a test that would hang. */
public final class Eventually {
    private Eventually() {}

    public static void eventually(Runnable assertion) throws InterruptedException {
        long limit = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
        while (true) {
            try {
                assertion.run();
                return;
            } catch (AssertionError notYet) {
                if (System.nanoTime() - limit > 0) {
                    throw notYet;
                }
                Thread.sleep(10);
            }
        }
    }
}
