package io.github.pqtls.cli.text;

import io.github.pqtls.internal.facade.Notation;
import java.time.Duration;
import picocli.CommandLine.TypeConversionException;

/** Reads the durations on the command line. */
public final class DurationOption {
    private DurationOption() {}

    public static Duration convert(String text) {
        Duration duration = Notation.parseDuration(text);
        if (duration == null) {
            throw new TypeConversionException(Terminal.quote(text)
                    + " is not a duration. Write a number and a unit, such as 250ms, 1.5s, 5m or PT5S.");
        }
        return duration;
    }
}
