package io.github.pqtls.cli.report;

import io.github.pqtls.cli.text.Terminal;
import io.github.pqtls.internal.evidence.EvidenceFile;
import io.github.pqtls.internal.evidence.Names;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the evidence files and merges them, holding one at a time. */
final class Inputs extends SimpleFileVisitor<Path> {
    private record Candidate(Path file, String run, double events, Instant time) {}

    private final Fleet fleet;
    private final Set<Path> files = new TreeSet<>();

    private Inputs(Fleet fleet) {
        this.fleet = fleet;
    }

    /** The file of exceptions may lie among the evidence. */
    static Fleet merge(List<Path> named, @Nullable Path acceptFile, Terms terms) {
        Inputs inputs = new Inputs(new Fleet(terms));
        named.forEach(inputs::find);
        if (acceptFile != null) {
            inputs.files.removeIf(file -> absolute(file).equals(absolute(acceptFile)));
        }
        inputs.mergeFullestFirst();
        return inputs.fleet;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
        // Evidence may have any name, and damage may leave nothing to know it by. So all else is read.
        String name = file.getFileName().toString();
        if (attributes.isOther() || file.toString().endsWith(EvidenceFile.UNFINISHED) || name.equals(".DS_Store")) {
            fleet.ignored.add(file.toString());
        } else {
            files.add(file);
        }

        return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException failure) {
        // What a loop leads to is being read already.
        if (!(failure instanceof FileSystemLoopException)) {
            fleet.problem(file, Terminal.text(file + " cannot be read: " + failure + ". Check its permissions."));
        }
        return FileVisitResult.CONTINUE;
    }

    private static Path absolute(Path file) {
        return file.toAbsolutePath().normalize();
    }

    private void find(Path named) {
        if (Files.isRegularFile(named) || !Files.exists(named)) {
            // TextFile would take a bare "-" for standard input, which cannot be read twice.
            files.add(named.toString().equals("-") ? Path.of("./-") : named);
        } else if (!Files.isDirectory(named)) {
            fleet.problem(named, Terminal.text(named + " is a pipe or a device. Save the evidence as a file."));
        } else {
            try {
                Files.walkFileTree(named, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, this);
            } catch (IOException e) {
                var unused = visitFileFailed(named, e);
            }
        }
    }

    /** A run's counts only grow, so of several copies the fullest holds the others. */
    private void mergeFullestFirst() {
        List<Candidate> candidates = new ArrayList<>();
        for (Path file : files) {
            // No other file of its run lifts the mark, since even a fuller one may be older than the offence.
            if (String.valueOf(file.getFileName()).contains(EvidenceFile.OUTDATED)) {
                fleet.problem(file, Document.outdated(file));
                if (file.toFile().length() == 0) {
                    continue;
                }
            }
            read(
                    file,
                    document -> candidates.add(new Candidate(
                            file, Names.cut(document.run()), document.events(), Instant.parse(document.time()))));
        }
        candidates.sort(Comparator.comparingDouble(Candidate::events)
                .thenComparing(Candidate::time)
                .reversed());
        for (Candidate candidate : candidates) {
            read(candidate.file, document -> {
                fleet.add(candidate.file, document);
                if (!Names.cut(document.run()).equals(candidate.run)) {
                    fleet.problem(
                            candidate.file,
                            Terminal.text(
                                    candidate.file
                                            + " was taken over by a new process while this report was being made. Run it again."));
                }
            });
        }
    }

    private void read(Path file, Consumer<Document> action) {
        Document document;
        try {
            document = Document.read(file);
        } catch (IllegalArgumentException e) {
            fleet.problem(file, String.valueOf(e.getMessage()));
            return;
        }
        action.accept(document);
    }
}
