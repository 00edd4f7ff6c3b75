package io.github.pqtls.cli.text;

import com.fasterxml.jackson.core.JsonFactory;
import io.github.pqtls.internal.text.Text;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.text.Normalizer;
import java.util.zip.GZIPInputStream;

/** A user's text file, or standard input, in whichever Unicode encoding it was saved, and perhaps gzipped. */
public final class TextFile extends Reader {
    private static final int LONGEST_LINE = 1 << 18;

    /** Without that feature, it makes a Reader for UTF-8 too. */
    private static final JsonFactory READERS = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private final String name;
    private final Reader source;
    private final int limitMebibytes;
    private long total;
    private int lineLength;

    private TextFile(String name, Reader source, int limitMebibytes) {
        this.name = name;
        this.source = source;
        this.limitMebibytes = limitMebibytes;
    }

    /** What to do with the text. */
    public interface Parser<T> {
        T parse(BufferedReader text) throws IOException;
    }

    public static String name(String file) {
        return file.equals("-") ? "Standard input" : Terminal.text(file);
    }

    /** The limit counts characters after decompression. Every failure is an IllegalArgumentException. */
    public static <T> T read(String file, int limitMebibytes, Parser<T> parser) {
        String name = name(file);
        try (InputStream raw = open(file);
                BufferedReader text = new BufferedReader(new TextFile(name, decode(name, raw), limitMebibytes))) {

            return parser.parse(text);
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException(name + " does not exist. Check the path.", e);
        } catch (AccessDeniedException e) {
            throw new IllegalArgumentException(name + " cannot be read. Check its permissions.", e);
        } catch (IOException | UncheckedIOException e) {
            throw new IllegalArgumentException(name + " cannot be read: " + Text.reason(e) + ".", e);
        }
    }

    /** Replaces the spaces that documents use with plain ones, and drops invisible characters. */
    public static String tidy(String text) {
        return text.chars().allMatch(c -> c < 0x80)
                ? text.strip()
                : Normalizer.normalize(text, Normalizer.Form.NFKC)
                        .replaceAll("\\p{Cf}", "")
                        .strip();
    }

    /** JDK 17's Files.newInputStream cannot read a pipe, such as a shell's {@code <(...)}. */
    private static InputStream open(String file) throws IOException {
        if (file.equals("-")) {
            return System.in;
        }
        return Files.readAttributes(Path.of(file), BasicFileAttributes.class).isOther()
                ? new FileInputStream(file)
                : Files.newInputStream(Path.of(file));
    }

    private static Reader decode(String name, InputStream raw) throws IOException {
        InputStream in = new BufferedInputStream(raw);
        if (peek(in).startsWith("\037\213")) {
            in = new BufferedInputStream(new GZIPInputStream(in));
        }
        String start = peek(in);
        if (start.startsWith("PK\3\4") || start.startsWith("\320\317\021\340")) {
            throw new IllegalArgumentException(name + " is a workbook or a ZIP file. Save it as CSV or plain text.");
        }
        // Jackson's reader takes UTF-8, UTF-16 and UTF-32, with or without a byte order mark. No JSON is parsed.
        return (Reader) READERS.createParser(in).getInputSource();
    }

    private static String peek(InputStream in) throws IOException {
        in.mark(4);
        byte[] start = in.readNBytes(4);
        in.reset();
        return new String(start, StandardCharsets.ISO_8859_1);
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        int count = source.read(buffer, offset, length);
        total += Math.max(0, count);
        if (total > (long) limitMebibytes << 20) {
            throw new IllegalArgumentException(
                    name + " is larger than the limit of " + limitMebibytes + " MiB. Give a part of it.");
        }
        for (int i = offset; i < offset + count; i++) {
            lineLength = buffer[i] == '\n' || buffer[i] == '\r' ? 0 : lineLength + 1;
            if (lineLength > LONGEST_LINE) {
                throw new IllegalArgumentException(
                        name + " has a line over the limit of 256 KiB. Give text with one entry on each line.");
            }
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
