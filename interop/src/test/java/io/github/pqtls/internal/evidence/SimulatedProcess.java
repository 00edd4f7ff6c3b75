package io.github.pqtls.internal.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** A record and a writer of their own, on real files. It does what a process does to its evidence. */
final class SimulatedProcess {
    final ProcessRecord record = new ProcessRecord(3);

    private final Path folder;
    private final Run run = new Run(UUID.randomUUID().toString(), "web-1", 1);
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final EvidenceWriter writer;

    SimulatedProcess(Path folder, String name) {
        this.folder = folder;
        writer = new EvidenceWriter(record, folder.resolve(name).toString(), () -> run, thread);
        record.watch(writer);
    }

    /** Like a full disk, a folder in the place of the unfinished file fails every write and no renaming. */
    void failWrites(boolean fail) throws Exception {
        Path obstacle = folder.resolve("." + run.id() + EvidenceFile.UNFINISHED);
        thread.submit(() -> {
                    if (fail) {
                        Files.createDirectories(obstacle.resolve("x"));
                    } else {
                        Files.deleteIfExists(obstacle.resolve("x"));
                        Files.deleteIfExists(obstacle);
                    }
                    return null;
                })
                .get();
    }

    void regularWrite() throws Exception {
        writer.writeNow().get();
    }

    void exit() throws InterruptedException {
        writer.exit();
        kill();
    }

    /** Whatever it meant to write later is lost. */
    void kill() throws InterruptedException {
        thread.shutdownNow();
        assertThat(thread.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    }

    /** As a job that collects evidence would, beside what it collected before. */
    void copyFolderTo(Path copies) throws Exception {
        thread.submit(() -> {
                    copy(copies);
                    return null;
                })
                .get();
    }

    private void copy(Path copies) throws IOException {
        Files.createDirectories(copies);
        try (var files = Files.list(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Files.copy(file, copies.resolve(file.getFileName()));
            }
        }
    }
}
