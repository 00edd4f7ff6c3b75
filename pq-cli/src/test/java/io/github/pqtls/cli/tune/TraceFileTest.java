package io.github.pqtls.cli.tune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class TraceFileTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "2025-03-01T12:00:00Z\n2025-03-01T14:00:01.5+02:00",
                "time\r\n2025-03-01 23:59:59\r\n2025-03-02 00:00:00.500\r\n",
                "ts\n1740830400\n1740830401.5",
                "id,when\na,1740830400000\nb,1740830401500",
                "1740830400000000\n1740830401500000",
                "1740830400000000000\n1740830401500000000",
                "Offset (s)\n10\n11.5",
                "0s\n1500ms",
                "Calls to KMS\nExported;01.03.2025\n\nStart (s);Op\n0;a\n;\n1,5;b\nTotal;2",
                "User name,Event time,Event name\nx,\"March 01, 2025, 12:00:00 (UTC+01:00)\",Decrypt\nx,\"March 01, 2025, 12:00:01.5 (UTC+01:00)\",Decrypt",
                "@timestamp,@ingestionTime,@message\n2025-03-01 12:00:00.000,2025-03-01 12:00:09.000,\"a\nb\"\n2025-03-01 12:00:01.500,2025-03-01 12:00:09.000,c",
                "#Version: 1.0\n#Fields: date time c-ip\n2025-03-01\t23:59:59\t10.0.0.1\n2025-03-02\t00:00:00.5\t10.0.0.1",
                "time\n1/2/2025 11:59:59 AM\n1/2/2025 12:00:00.5 PM",
                "time\n12/03/2025 23:59:59\n13/03/2025 00:00:00.5",
                "[10/Oct/2025:13:55:36 +0000]\n[10/Oct/2025:13:55:37.5 +0000]"
            })
    void readsStartTimesAsTheyAreExported(String text) throws IOException {
        assertThat(read(text).starts()).containsExactly(Duration.ZERO, Duration.ofMillis(1500));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ts,durationMs\n1740830400,12.5\n1740830401,1200",
                "```\nts,duration\n,(ms)\n1740830400,12.5\n1740830401,1200\n```",
                "ts,Latency (s)\n1740830400,0.0125\n1740830401,1.2",
                "ts,duration\n1740830400,12.5 ms\n1740830401,PT1.2S",
                "ts;Duration [ms]\n1740830400;12,5\n1740830401;1.200",
                "ts,duration_ms\n1740830400,12.5\n1740830401,\"1,200\"",
                "1740830400\t12500us\n1740830401\t00:00:01.2"
            })
    void readsDurationsWithTheirUnits(String text) throws IOException {
        assertThat(read(text).durations()).containsExactly(Duration.ofNanos(12_500_000), Duration.ofMillis(1200));
    }

    @Test
    void readsALoadBalancersLogOnceItsColumnsAreNamed() throws IOException {
        String log = """
                https 2025-03-01T12:00:00.020000Z app/lb 10.0.0.1:1 0.020 200 "GET https://a.test/ HTTP/1.1" 2025-03-01T12:00:00.000000Z "a,b"
                https 2025-03-01T12:00:02.000000Z app/lb 10.0.0.1:2 -1 502 "GET https://a.test/ HTTP/1.1" 2025-03-01T12:00:01.500000Z "a,b"
                """;

        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(log))
                .withMessageContainingAll("column 2", "column 8", "--time-column");
        Trace trace = read(log, "--time-column=8", "--duration-column=5", "--duration-unit=s");
        assertThat(trace.starts()).containsExactly(Duration.ZERO, Duration.ofMillis(1500));
        assertThat(trace.durations()).containsOnly(Duration.ofMillis(20));
        assertThat(trace.notes()).anyMatch(note -> note.contains("1 of the calls had no duration"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            time~01/02/2025 00:00:00~02/02/2025 00:00:00 | line 3: "02/02/2025 00:00:00" | --date-order | dmy | PT24H
            offset~0~2 | line 2, column 1 ("offset"): "0" | --time-unit | ms | PT0.002S
            offset_s;op~0;a~1,500;b | could be 1500 or 1.500 | --decimal-mark | comma | PT1.5S
            ts,duration~1740830400,5~1740830401,5 | line 2, column 2 ("duration"): "5" | --duration-unit | ms | PT1S
            ts,a_latency_s,b_latency_s~1740830400,1,2~1740830401,1,2 | several columns | --duration-column | A latency s | PT1S
            time~2025-10-26 00:30:00Z~2025-10-26 03:30:00 | has no zone | --time-zone | Europe/Paris | PT2H
            """)
    void asksWhereAFileIsAmbiguous(String lines, String message, String flag, String value, Duration last)
            throws IOException {
        String text = lines.replace('~', '\n');

        assertThatIllegalArgumentException().isThrownBy(() -> read(text)).withMessageContainingAll(message, flag);
        assertThat(read(text, flag, value).starts()).containsExactly(Duration.ZERO, last);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            time | lists no call
            time~2025-03-01 12:00:00~~soon | line 4, column 1 ("time"): "soon" is not a time
            time~2025-02-30 12:00:00 | not a possible time
            time~23:59:59~00:00:01 | Export the dates too
            ts~1740830400~1740830401000 | beyond 292 years
            ts~1.74083E+12 | lost its last digits
            ts,duration_ms~1740830400,1~1740830401,1,5~1740830402,1 | has more cells than the header
            ts,op~1740830400,"a~1740830401,b | line 2: a quote
            {"Records": []} | this is JSON
            """)
    void namesWhatItCannotRead(String lines, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(lines.replace('~', '\n')))
                .withMessageContaining(message);
    }

    @Test
    void warnsOnlyWhenWholeSecondsMakeCallsSimultaneous() throws IOException {
        assertThat(read("1740830400\n1740830400\n1740830401").notes()).anyMatch(note -> note.contains("overstates"));
        assertThat(read("1740830400\n1740830400\n1740830401.5").notes()).noneMatch(note -> note.contains("overstates"));
    }

    @Test
    void refusesMoreCallsThanThePlannerTakes() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("1s\n".repeat(1_000_001)))
                .withMessageContaining("limit of 1,000,000");
    }

    @Property(tries = 50, seed = "1")
    void calendarAndEpochTimesAgree(@ForAll @Size(min = 1, max = 20) List<@LongRange(max = 1_000_000_000) Long> millis)
            throws IOException {
        long origin = 1_740_830_400_000L;
        List<Duration> expected = millis.stream()
                .map(at -> Duration.ofMillis(at - Collections.min(millis)))
                .toList();

        assertThat(read(millis.stream()
                                .map(at -> Instant.ofEpochMilli(origin + at) + "\n")
                                .collect(Collectors.joining()))
                        .starts())
                .isEqualTo(expected);
        assertThat(read(millis.stream().map(at -> (origin + at) + "\n").collect(Collectors.joining()))
                        .starts())
                .isEqualTo(expected);
    }

    private static Trace read(String text, String... flags) throws IOException {
        TraceOptions options = new TraceOptions();
        new CommandLine(options).setCaseInsensitiveEnumValuesAllowed(true).parseArgs(flags);
        Path file = Files.createTempFile("trace", ".csv");
        try {
            return TraceFile.read(Files.writeString(file, text).toString(), options);
        } finally {
            Files.delete(file);
        }
    }
}
