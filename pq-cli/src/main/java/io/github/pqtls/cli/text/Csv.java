package io.github.pqtls.cli.text;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.jspecify.annotations.Nullable;

/** Splits one row of delimited text. */
public final class Csv {
    /** The comma is last, since files with the others may hold decimal commas. */
    public static final String DELIMITERS = "\t;|,";

    private final CSVFormat format;

    public Csv(char delimiter) {
        format = CSVFormat.DEFAULT
                .builder()
                .setDelimiter(delimiter)
                .setIgnoreSurroundingSpaces(true)
                .setTrailingData(true)
                .get();
    }

    /** The tidied cells, without empty ones at the end. Null if a quoted cell is still open. */
    public @Nullable List<String> cells(String row) {
        List<String> cells = new ArrayList<>();
        if (row.indexOf('"') < 0) {
            // A parser for each row costs a buffer each, which adds up over a million rows.
            for (String cell : row.split("\\" + format.getDelimiterString(), -1)) {
                cells.add(TextFile.tidy(cell));
            }
        } else {
            try (CSVParser parser = format.parse(new StringReader(row))) {
                parser.forEach(record -> record.forEach(cell -> cells.add(TextFile.tidy(cell))));
            } catch (IOException | UncheckedIOException e) {
                return null;
            }
        }
        while (!cells.isEmpty() && cells.get(cells.size() - 1).isEmpty()) {
            cells.remove(cells.size() - 1);
        }
        return cells;
    }

    /** The words of a column's name, in lower case: "durationMs" and "Duration (ms)" give the same. */
    public static List<String> words(String name) {
        return Stream.of(name.replaceAll("(?<=\\p{Ll})(?=\\p{Lu})", " ")
                        .toLowerCase(Locale.ROOT)
                        .split("[^\\p{L}\\p{N}]+"))
                .filter(word -> !word.isEmpty())
                .toList();
    }
}
