package io.github.pqtls.bench.run;

import io.github.pqtls.bench.client.Session;
import io.github.pqtls.bench.client.Trial;
import io.github.pqtls.bench.report.Numbers;
import io.github.pqtls.bench.server.Server;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** What the suites of one run share: its mode, its server, its folder and its warmed-up JVM. */
public final class Run {
    private static final int TURN_MILLIS = 20;

    private final Mode mode;
    private final Server server;
    private final Path folder;
    private final Progress progress;
    private long warmUpCalls;

    public Run(Mode mode, Server server, Path folder, Progress progress) {
        this.mode = mode;
        this.server = server;
        this.folder = folder;
        this.progress = progress;
    }

    /** What the first warm-up takes beyond the later ones. */
    public static int firstWarmUpSeconds(Mode mode) {
        return mode.pick(0, 25, 40);
    }

    public Mode mode() {
        return mode;
    }

    public Server server() {
        return server;
    }

    public Path folder() {
        return folder;
    }

    public void step(String what) {
        progress.step(what);
    }

    /**
     * Runs the trials in turn, so that the JIT compiles the SDK's path for all of them at once and favours none.
     * Returns a sentence for the report.
     */
    public String warmUp(List<Trial> trials) {
        int seconds = mode.pick(0, 2, 8) + (warmUpCalls == 0 ? firstWarmUpSeconds(mode) : 0);
        step("warming up for " + seconds + " s");
        try (Resources resources = new Resources()) {
            List<Session> sessions = trials.stream()
                    .map(trial -> resources.add(new Session(server, trial)))
                    .toList();
            long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
            do {
                for (Session session : sessions) {
                    long turnEnd = System.nanoTime() + Clocks.nanos(TURN_MILLIS);
                    do {
                        session.operate();
                        warmUpCalls += session.trial().requests();
                    } while (System.nanoTime() < turnEnd);
                }
            } while (System.nanoTime() < end);
        }
        return "Before the measuring began, the JVM had made " + Numbers.format((double) warmUpCalls)
                + " calls to warm up.";
    }
}
