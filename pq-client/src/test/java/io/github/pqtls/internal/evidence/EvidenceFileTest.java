package io.github.pqtls.internal.evidence;

import static io.github.pqtls.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Logs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EvidenceFileTest {
    private static final Endpoint KMS = new Endpoint(true, "kms.test", 443);

    @TempDir
    Path folder;

    private static Run run() {
        return new Run(UUID.randomUUID().toString(), "web/1", 1);
    }

    private static String json(Run run, int requests) {
        ProcessRecord record = new ProcessRecord(1);
        IntStream.range(0, requests).forEach(i -> record.request(KMS, ProcessRecordTest.HYBRID));
        return Json.write(EvidenceFormat.of(record.snapshot(), run, false));
    }

    private List<String> contents() throws IOException {
        List<String> contents = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                contents.add(Files.readString(file));
            }
        }
        return contents;
    }

    @Test
    void placeholdersAreFilledAndAHostNameMakesNoFolder() {
        Run run = run();
        assertThat(EvidenceFile.path("/e/{host}-{pid}-{run}.json", run))
                .isEqualTo(Path.of("/e/web_1-1-" + run.id() + ".json"));
    }

    @Test
    void aRunReplacesItsOwnFileAndKeepsEveryOther() throws IOException {
        Path file = Files.writeString(folder.resolve("evidence.json"), "somebody's notes");
        Run first = run();
        Run restarted = run();
        String last = json(first, 2);
        String latest = json(restarted, 2);

        EvidenceFile.write(file, first, json(first, 1));
        EvidenceFile.write(file, first, last);
        EvidenceFile.write(file, restarted, json(restarted, 1));
        EvidenceFile.write(file, restarted, latest);

        assertThat(file).hasContent(latest);
        assertThat(folder.resolve("evidence." + first.id() + ".json")).hasContent(last);
        assertThat(contents()).containsExactlyInAnyOrder("somebody's notes", last, latest);
    }

    @Test
    void twoProcessesWithOnePathEndUpWithAFileEach() throws IOException {
        Path file = folder.resolve("evidence");
        List<Run> runs = List.of(run(), run());
        List<String> latest = new ArrayList<>();
        for (int round = 0; round < 3; round++) {
            latest.clear();
            for (Run run : runs) {
                latest.add(json(run, round));
                EvidenceFile.write(file, run, latest.get(latest.size() - 1));
            }
        }

        assertThat(contents()).containsExactlyInAnyOrderElementsOf(latest);
    }

    @Test
    void aCleanFileThatCannotTakeAnOffenceIsMarkedUntilItCan() throws Exception {
        Path file = folder.resolve("e.json");
        ProcessRecord record = new ProcessRecord(1);
        EvidenceWriter writer = new EvidenceWriter(record, file.toString());
        record.watch(writer);
        record.request(KMS, ProcessRecordTest.HYBRID);
        writer.exit();
        eventually(() -> assertThat(file).content().contains("\"atExit\": true"));
        // Like a full disk, this fails every write and no renaming.
        Path obstacle =
                Files.createDirectories(folder.resolve("." + Run.current().id() + EvidenceFile.UNFINISHED + "/x"));

        record.request(KMS, ProcessRecordTest.CLASSICAL);
        Path marked = folder.resolve(Run.current().id() + EvidenceFile.OUTDATED);
        eventually(() -> assertThat(marked).exists());
        assertThat(file).doesNotExist();
        assertThat(Path.of(marked + ".json")).isEmptyFile();

        Files.delete(obstacle);
        Files.delete(obstacle.getParent());
        writer.exit();
        eventually(() -> assertThat(folder.toFile().list()).containsExactly("e.json"));
        assertThat(file).content().contains("NOT_POST_QUANTUM");
    }

    @Test
    void aFileThatCanBeNeitherReplacedNorRenamedIsMarkedInItsText() throws IOException {
        Path file = folder.resolve("e.json");
        Run run = run();
        String json = json(run, 1);
        EvidenceFile.write(file, run, json);
        // As in a read-only folder, which root would not heed.
        Files.createDirectories(folder.resolve(run.id() + EvidenceFile.OUTDATED + "/x"));

        assertThat(EvidenceFile.markOutdated(file, run)).isTrue();

        assertThat(file).hasContent(json + EvidenceFile.OUTDATED);
    }

    @Test
    void allCallersWaitForAnOffenceToBeWrittenEvenIfInterruptedAndLaterOnesDoNot() throws Exception {
        Path file = folder.resolve("e.json");
        ProcessRecord record = new ProcessRecord(2);
        ScheduledExecutorService disk = Executors.newSingleThreadScheduledExecutor();
        AtomicReference<Run> run = new AtomicReference<>(run());
        record.watch(new EvidenceWriter(record, file.toString(), run::get, disk));
        Semaphore slowness = new Semaphore(0);
        disk.execute(slowness::acquireUninterruptibly);

        List<CompletableFuture<Boolean>> callers = Stream.of(false, true)
                .map(interrupted -> Driver.onThread(() -> {
                    if (interrupted) {
                        Thread.currentThread().interrupt();
                    }
                    record.request(KMS, ProcessRecordTest.CLASSICAL);
                    return Thread.interrupted() == interrupted && Files.exists(file);
                }))
                .toList();
        eventually(() -> assertThat(record.snapshot().classicalRequests()).isEqualTo(2));
        slowness.release();
        assertThat(callers).allMatch(CompletableFuture::join);

        record.request(KMS, ProcessRecordTest.CLASSICAL);
        assertThat(file).content().contains("\"requests\": 2,");

        run.set(run());
        record.request(KMS, ProcessRecordTest.CLASSICAL);
        assertThat(file).content().contains(run.get().id(), "\"requests\": 4,");
        disk.shutdownNow();
    }

    @Test
    void aLinkIsLeftAloneAndNoUnfinishedFileStays() throws IOException {
        Path link =
                Files.createSymbolicLink(folder.resolve("link.json"), Files.writeString(folder.resolve("real"), "x"));

        assertThatThrownBy(() -> EvidenceFile.write(link, run(), "{}")).hasMessageContaining("a link");
        assertThat(contents()).containsExactly("x", "x");
    }

    @Test
    void aReaderNeverSeesPartOfAFile() throws Exception {
        Path file = folder.resolve("evidence.json");
        Run run = run();
        String json = json(run, 1) + " ".repeat(200_000);
        EvidenceFile.write(file, run, json);

        CompletableFuture<?> writing = Driver.onThread(() -> {
            for (int i = 0; i < 30; i++) {
                EvidenceFile.write(file, run, json);
            }
            return null;
        });
        do {
            assertThat(Files.readString(file)).hasSameSizeAs(json);
        } while (!writing.isDone());
        writing.join();
    }

    @Test
    void aDiskThatFailsIsLoggedOnceAndTheNextWriteHoldsEverything() throws Exception {
        // Not even root can write below a file.
        Path obstacle = Files.createFile(folder.resolve("evidence"));
        Path file = obstacle.resolve("e.json");
        ProcessRecord record = new ProcessRecord(1);
        EvidenceWriter writer = new EvidenceWriter(record, file.toString());
        record.watch(writer);
        try (Logs logs = new Logs()) {
            writer.exit();
            record.request(KMS, ProcessRecordTest.HYBRID);
            assertThat(logs.warningsAbout(file))
                    .singleElement()
                    .asString()
                    .contains("cannot be written", "Calls go on");
        }

        Files.delete(obstacle);
        record.request(KMS, ProcessRecordTest.HYBRID);
        eventually(() -> assertThat(file).content().contains("\"requests\": 2,", "\"atExit\": true"));
    }
}
