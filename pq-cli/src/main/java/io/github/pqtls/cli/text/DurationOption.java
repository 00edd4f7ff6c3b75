package io.github.pqtls.cli.text;

import io.github.pqtls.internal.text.Durations;
import java.time.Duration;
import picocli.CommandLine.TypeConversionException;

/** Reads the durations on the command line. */
public final class DurationOption {
    private DurationOption() {}

    public static Duration convert(String text) {
        Duration duration = Durations.parse(text);
        if (duration == null) {
            throw new TypeConversionException(Terminal.quote(text)
                    + " is not a duration. Write a number and a unit, such as 250ms, 1.5s, 5m or PT5S.");
        }
        return duration;
    }
}
