package io.github.pqtls.internal.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replaces a run's evidence file in one step, and never at the cost of another run's. */
public final class EvidenceFile {
    /** Ends the name of a file that is still being written, or whose writer was killed. */
    public static final String UNFINISHED = ".pqtls-tmp";

    /** In the name, or else at the end of the text, of a file that lacks calls which were not post-quantum. */
    public static final String OUTDATED = ".pqtls-outdated";

    private static final Pattern RUN = Pattern.compile("\"run\": \"([0-9a-f-]{36})\"");

    private EvidenceFile() {}

    static Path path(String pattern, Run run) {
        return Path.of(pattern.replace("{run}", run.id())
                        .replace("{pid}", Long.toString(run.pid()))
                        .replace("{host}", run.host().replaceAll("[^\\w.-]", "_")))
                .toAbsolutePath();
    }

    static void write(Path wanted, Run run, String json) throws IOException {
        Path folder = Objects.requireNonNull(wanted.getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        Path unfinished = folder.resolve("." + run.id() + UNFINISHED);
        try {
            try (FileOutputStream out = new FileOutputStream(unfinished.toFile())) {
                out.write(json.getBytes(UTF_8));
                out.getFD().sync();
            }
            Path file = current(wanted, run);
            setAsideUnlessOurs(file, run);
            Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
            Files.deleteIfExists(outdated(wanted, run));
            Files.deleteIfExists(emptyMark(wanted, run));
        } finally {
            Files.deleteIfExists(unfinished);
        }
    }

    /**
     * Keeps the folder from passing an audit while the run cannot write an offence down. A full disk still allows
     * renaming, and an empty file. Returns whether it worked.
     */
    static boolean markOutdated(Path wanted, Run run) {
        boolean marked = markOwnFile(wanted, run);
        try {
            Files.write(emptyMark(wanted, run), new byte[0], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            return true;
        } catch (IOException e) {
            return marked;
        }
    }

    private static boolean markOwnFile(Path wanted, Run run) {
        Path file = current(wanted, run);
        try {
            if (!owner(file).equals(run.id())) {
                return false;
            }
            try {
                Files.move(file, outdated(wanted, run), StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException folderIsReadOnly) {
                // The file keeps its counts, but is no longer JSON.
                Files.writeString(file, OUTDATED + "\n", StandardOpenOption.APPEND);
            }
            return true;
        } catch (IOException noSuchFile) {
            return false;
        }
    }

    /** A run whose file was set aside by another process stays there, so that the two do not take turns. */
    private static Path current(Path wanted, Run run) {
        Path aside = aside(wanted, run.id());
        return Files.exists(aside) ? aside : wanted;
    }

    private static void setAsideUnlessOurs(Path file, Run run) throws IOException {
        if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new IOException("it is a folder, a link or a device");
        }
        String owner = owner(file);
        if (!owner.equals(run.id())) {
            Files.move(file, aside(file, owner), StandardCopyOption.ATOMIC_MOVE);
        }
    }

    private static Path aside(Path file, String run) {
        String name = file.getFileName().toString();
        int extension = extension(name);
        return file.resolveSibling(name.substring(0, extension) + "." + run + name.substring(extension));
    }

    private static Path outdated(Path wanted, Run run) {
        return wanted.resolveSibling(run.id() + OUTDATED);
    }

    /** It ends as the evidence does, so that a job which collects *.json takes it along. */
    private static Path emptyMark(Path wanted, Run run) {
        String name = wanted.getFileName().toString();
        return wanted.resolveSibling(run.id() + OUTDATED + name.substring(extension(name)));
    }

    private static int extension(String name) {
        return name.lastIndexOf('.') > 0 ? name.lastIndexOf('.') : name.length();
    }

    /** A file that names no run gets a name that no other has. */
    private static String owner(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            Matcher run = RUN.matcher(new String(in.readNBytes(256), UTF_8));
            return run.find() ? run.group(1) : UUID.randomUUID().toString();
        }
    }
}
