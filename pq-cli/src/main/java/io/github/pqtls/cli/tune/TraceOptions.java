package io.github.pqtls.cli.tune;

import io.github.pqtls.cli.text.Terminal;
import io.github.pqtls.internal.text.Durations;
import java.time.ZoneId;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The flags that settle what a trace leaves ambiguous. */
final class TraceOptions {
    enum DateOrder {
        DMY,
        MDY
    }

    enum DecimalMark {
        POINT,
        COMMA
    }

    @Option(
            names = "--time-column",
            paramLabel = "COLUMN",
            description = "The trace's column of start times: a name, or a number from 1.")
    @Nullable
    String timeColumn;

    @Option(
            names = "--duration-column",
            paramLabel = "COLUMN",
            description = "The trace's column of call durations, or none.")
    @Nullable
    String durationColumn;

    @Option(
            names = "--time-unit",
            paramLabel = "UNIT",
            converter = UnitConverter.class,
            description = "The unit of times that are plain numbers: ns, us, ms, s, m, h or d.")
    @Nullable
    TimeUnit timeUnit;

    @Option(
            names = "--duration-unit",
            paramLabel = "UNIT",
            converter = UnitConverter.class,
            description = "The unit of durations that are plain numbers.")
    @Nullable
    TimeUnit durationUnit;

    @Option(
            names = "--date-order",
            paramLabel = "dmy|mdy",
            description = "Whether 01/02/2025 starts with its day or its month.")
    @Nullable
    DateOrder dateOrder;

    @Option(
            names = "--decimal-mark",
            paramLabel = "point|comma",
            description = "The decimal mark, where 1,234 could be read both ways.")
    @Nullable
    DecimalMark decimalMark;

    @Option(
            names = "--time-zone",
            paramLabel = "ZONE",
            description = "The zone of times with no offset, such as Europe/Paris. It matters across a clock change.")
    @Nullable
    ZoneId timeZone;

    boolean anySet() {
        return Stream.of(timeColumn, durationColumn, timeUnit, durationUnit, dateOrder, decimalMark, timeZone)
                .anyMatch(Objects::nonNull);
    }

    static final class UnitConverter implements ITypeConverter<TimeUnit> {
        @Override
        public TimeUnit convert(String word) {
            TimeUnit unit = Durations.unit(word.strip());
            if (unit == null) {
                throw new TypeConversionException(
                        Terminal.quote(word) + " is not a unit. Write ns, us, ms, s, m, h or d.");
            }
            return unit;
        }
    }
}
