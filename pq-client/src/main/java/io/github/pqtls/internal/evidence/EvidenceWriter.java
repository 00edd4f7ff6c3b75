package io.github.pqtls.internal.evidence;

import io.github.pqtls.PqEvidence;
import io.github.pqtls.internal.concurrent.Daemons;
import io.github.pqtls.internal.text.Warnings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when the evidence file is written. Only its own thread touches the disk, so no fault there fails a call. */
final class EvidenceWriter implements ProcessRecord.Watcher {
    private static final Logger LOG = LoggerFactory.getLogger(EvidenceWriter.class);

    /** Lets several new kinds of request share one write. */
    private static final long FIRST_OF_KIND_DELAY_MILLIS = 200;

    private static final Duration LONGEST_WAIT_OF_EXIT = Duration.ofSeconds(5);
    private static final Duration LONGEST_WAIT_OF_CALL = Duration.ofSeconds(1);

    private final ProcessRecord record;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("pqtls-evidence-"));
    private volatile String pattern;
    private volatile boolean exiting;
    private volatile boolean diskIsSlow;
    private @Nullable Duration interval;
    private @Nullable Future<?> regularWrites;

    /** A write that has not taken its snapshot yet, so it will hold whatever is counted by now. */
    private @Nullable Future<?> pendingWrite;

    private boolean failing;
    private boolean offenceWritten;

    EvidenceWriter(ProcessRecord record, String pattern) {
        this.record = record;
        this.pattern = pattern;
    }

    void start() {
        record.watch(this);
        try {
            Runtime.getRuntime().addShutdownHook(new Thread(this::exit, "pqtls-evidence-at-exit"));
        } catch (IllegalStateException alreadyExiting) {
            exiting = true;
        }
    }

    synchronized void writeTo(String newPattern, Duration newInterval) {
        if (!newPattern.equals(pattern) || !newInterval.equals(interval)) {
            pattern = newPattern;
            interval = newInterval;
            if (regularWrites != null) {
                regularWrites.cancel(false);
            }
            regularWrites =
                    thread.scheduleWithFixedDelay(this::write, 0, newInterval.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    /** Other shutdown hooks may go on calling after ours, and the JVM halts when they end. So those calls wait. */
    @Override
    public void counted(boolean firstOfItsKind) {
        if (exiting) {
            Future<?> write = writeAfter(0);
            if (firstOfItsKind || !diskIsSlow) {
                await(write, LONGEST_WAIT_OF_CALL);
            }
        } else if (firstOfItsKind) {
            var unused = writeAfter(FIRST_OF_KIND_DELAY_MILLIS);
        }
    }

    void exit() {
        synchronized (this) {
            exiting = true;
            pendingWrite = null;
        }
        await(writeAfter(0), LONGEST_WAIT_OF_EXIT);
    }

    private synchronized Future<?> writeAfter(long millis) {
        if (pendingWrite == null) {
            pendingWrite = thread.schedule(
                    () -> {
                        synchronized (this) {
                            pendingWrite = null;
                        }
                        write();
                    },
                    millis,
                    TimeUnit.MILLISECONDS);
        }
        return pendingWrite;
    }

    private void await(Future<?> write, Duration limit) {
        try {
            write.get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            diskIsSlow = true;
        }
    }

    /** Anything that it threw would end the regular writes. */
    private void write() {
        String target = pattern;
        try {
            writeOrMarkOutdated(target);
            failing = false;
            diskIsSlow = false;

        } catch (Throwable e) {
            if (!failing) {
                Warnings.log(
                        LOG,
                        "The evidence file " + target + " cannot be written: " + e
                                + ". Free some space, or check the path and its permissions. Calls go on, and the next write that"
                                + " succeeds will hold all their counts.");
            }
            failing = true;
        }
    }

    private void writeOrMarkOutdated(String target) throws IOException {
        Run run = Run.current();
        Path file = EvidenceFile.path(target, run);
        boolean atExit = exiting;
        Snapshot evidence = record.snapshot();
        boolean offends = evidence.verdict() == PqEvidence.Verdict.NOT_POST_QUANTUM;
        try {
            EvidenceFile.write(file, run, Json.write(EvidenceFormat.of(evidence, run, atExit)));
            offenceWritten = offends;
        } catch (IOException e) {
            if (offends && !offenceWritten) {
                EvidenceFile.markOutdated(file, run);
            }
            throw e;
        }
    }
}
