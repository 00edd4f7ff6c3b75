package io.github.pqtls.internal.evidence;

import io.github.pqtls.internal.concurrent.Daemons;
import io.github.pqtls.internal.text.Warnings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides when the evidence file is written. Only its own thread touches the disk, so no fault there fails a call. */
final class EvidenceWriter implements ProcessRecord.Watcher {
    /** Lets several new kinds of request share one write. */
    private static final long FIRST_OF_KIND_DELAY_MILLIS = 200;

    /** Of the JVM's exit, and of an endpoint's first offence. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

    private static final Duration LONGEST_WAIT_WHILE_EXITING = Duration.ofSeconds(1);

    /** A restore or a new setting starts another file, which holds nothing yet. */
    private record Target(String pattern, Run run) {
        boolean is(@Nullable Target other) {
            return other != null && pattern.equals(other.pattern) && run.id().equals(other.run.id());
        }
    }

    private final ProcessRecord record;
    private final Supplier<Run> runs;
    private final ScheduledExecutorService thread;
    private final AtomicBoolean writeSoon = new AtomicBoolean();

    /** For each offender, the latest file that it has waited for. */
    private final Map<Object, Target> awaited = new ConcurrentHashMap<>();

    private volatile String pattern;
    private volatile boolean exiting;
    private volatile boolean diskHangs;
    private @Nullable Duration interval;
    private @Nullable Future<?> regularWrites;

    /** A write that has not taken its snapshot yet, so it will hold whatever is counted by now. */
    private @Nullable Future<?> pendingWrite;

    // Only the writing thread uses these.
    private boolean failing;
    private @Nullable Target lastTarget;
    private long offendersOnDisk;

    EvidenceWriter(ProcessRecord record, String pattern) {
        this(
                record,
                pattern,
                Run::current,
                Executors.newSingleThreadScheduledExecutor(Daemons.named("pqtls-evidence-")));
    }

    EvidenceWriter(ProcessRecord record, String pattern, Supplier<Run> runs, ScheduledExecutorService thread) {
        this.record = record;
        this.pattern = pattern;
        this.runs = runs;
        this.thread = thread;
    }

    void start() {
        record.watch(this);
        try {
            Runtime.getRuntime()
                    .addShutdownHook(Daemons.named("pqtls-evidence-at-exit-").newThread(this::exit));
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
            Future<?> write = writeNow();
            if (firstOfItsKind || !diskHangs) {
                await(write, LONGEST_WAIT_WHILE_EXITING);
            }
        } else if (firstOfItsKind && !writeSoon.getAndSet(true)) {
            var unused = thread.schedule(
                    () -> {
                        writeSoon.set(false);
                        write();
                    },
                    FIRST_OF_KIND_DELAY_MILLIS,
                    TimeUnit.MILLISECONDS);
        }
    }

    /** Each endpoint waits for a write of its own, because a report may accept all the others. */
    @Override
    public void offended(Object tally, boolean firstOfItsKind) {
        Target target = new Target(pattern, runs.get());
        if (target.is(awaited.get(tally))) {
            counted(firstOfItsKind);
            return;
        }
        Future<?> write = writeNow();
        if (!diskHangs) {
            await(write, LONGEST_WAIT);
        }
        awaited.put(tally, target);
    }

    void exit() {
        exiting = true;
        await(writeNow(), LONGEST_WAIT);
    }

    synchronized Future<?> writeNow() {
        if (pendingWrite == null) {
            pendingWrite = thread.submit(() -> {
                synchronized (this) {
                    pendingWrite = null;
                }
                write();
            });
        }
        return pendingWrite;
    }

    /** An interrupt does not end the wait, since it would not keep the request from being sent. */
    private void await(Future<?> write, Duration limit) {
        long end = System.nanoTime() + limit.toNanos();
        boolean interrupted = false;
        while (!write.isDone()) {
            try {
                write.get(end - System.nanoTime(), TimeUnit.NANOSECONDS);
            } catch (InterruptedException e) {
                interrupted = true;
            } catch (ExecutionException | TimeoutException e) {
                diskHangs = true;
                // If the write has ended since, nothing else would clear the flag before the next offence.
                thread.execute(() -> diskHangs = false);
                break;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Anything that it threw would end the regular writes. */
    private void write() {
        String path = pattern;
        try {
            writeOrMarkOutdated(new Target(path, runs.get()));
            failing = false;
        } catch (Throwable e) {
            if (!failing) {
                Warnings.log(
                        EvidenceWriter.class,
                        "The evidence file " + path + " cannot be written: " + e
                                + ". Free some space, or check the path and its permissions. Calls go on, and the next write that"
                                + " succeeds will hold all their counts.");
            }
            failing = true;
        }
    }

    private void writeOrMarkOutdated(Target target) throws IOException {
        if (!target.is(lastTarget)) {
            lastTarget = target;
            offendersOnDisk = 0;
        }
        Path file = EvidenceFile.path(target.pattern, target.run);
        boolean atExit = exiting;
        Snapshot evidence = record.snapshot();
        try {
            EvidenceFile.write(file, target.run, Json.write(EvidenceFormat.of(evidence, target.run, atExit)));
            offendersOnDisk = evidence.offenders();
        } finally {
            if (offendersOnDisk < evidence.offenders() && EvidenceFile.markOutdated(file, target.run)) {
                offendersOnDisk = evidence.offenders();
            }
        }
    }
}
