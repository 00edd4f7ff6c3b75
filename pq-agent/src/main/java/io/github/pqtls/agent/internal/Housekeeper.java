package io.github.pqtls.agent.internal;

import io.github.pqtls.agent.internal.hook.SocketTable;
import io.github.pqtls.agent.internal.hook.Sockets;
import io.github.pqtls.agent.internal.hook.Watch;
import io.github.pqtls.internal.concurrent.Daemons;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** The agent's one lasting thread, which looks for what no hook reports, and its last look when the JVM exits. */
final class Housekeeper implements Runnable {
    private static final long SHORTEST_PAUSE = Duration.ofMillis(200).toNanos();

    /** Keeps a process with very many sockets from spending over a hundredth of a processor on this. */
    private static final int PAUSE_PER_WORK = 100;

    /** Until the settings take effect in a process that has made no connection. */
    private static final long HEAD_START = Duration.ofSeconds(2).toNanos();

    private final Settings settings;
    private final Watch watch;
    private final Sockets sockets;
    private final SocketTable table;

    private Housekeeper(Settings settings, Watch watch, Sockets sockets) {
        this.settings = settings;
        this.watch = watch;
        this.sockets = sockets;
        this.table = new SocketTable(watch, sockets);
    }

    static void start(Settings settings, Watch watch, Sockets sockets) {
        Housekeeper keeper = new Housekeeper(settings, watch, sockets);
        Daemons.named("pqtls-agent-").newThread(keeper).start();
        Runtime.getRuntime().addShutdownHook(new Thread(keeper::exit, "pqtls-agent-at-exit"));
    }

    @Override
    public void run() {
        long started = System.nanoTime();
        long pause = SHORTEST_PAUSE;
        long previousWork = 0;
        while (true) {
            // An interrupt, as some containers send to every thread, would end each pause at once.
            Thread.interrupted();
            LockSupport.parkNanos(pause);
            long now = System.nanoTime();
            if (now - started > HEAD_START) {
                settings.takeEffect();
            }
            look(false);
            // One slow look may have met a garbage collection, or waited for the disk.
            long work = System.nanoTime() - now;
            pause = Math.max(SHORTEST_PAUSE, PAUSE_PER_WORK * Math.min(work, previousWork));
            previousWork = work;
        }
    }

    private void exit() {
        if (settings.get().evidenceFile() != null) {
            look(true);
            settings.writeAtExit();
        }
    }

    private void look(boolean last) {
        try {
            watch.recordLateDoubt();
            sockets.settleSilent(last);
            table.look();
        } catch (Throwable e) {
            watch.doubt(e);
        }
    }
}
