package io.github.pqtls.cli.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class AcceptFileTest {
    private static List<AcceptFile.Line> read(String text, Charset encoding) throws IOException {
        Path file = Files.writeString(Files.createTempFile("accept", ".txt"), text, encoding);
        try {
            return AcceptFile.read(file.toString());
        } finally {
            Files.delete(file);
        }
    }

    private static List<AcceptFile.Line> read(String text) throws IOException {
        return read(text, StandardCharsets.UTF_8);
    }

    @Test
    void aLineHoldsThroughItsLastDay() throws IOException {
        List<AcceptFile.Line> lines = read("db.test 2027-06-30 Agreed");
        LocalDate lastDay = LocalDate.of(2027, 6, 30);

        assertThat(new Terms(lines, lastDay, List.of(), false).traffic("db.test:1", true))
                .isEqualTo(lines.get(0));
        assertThat(new Terms(lines, lastDay.plusDays(1), List.of(), false).traffic("db.test:1", true))
                .isNull();
    }

    @Test
    void aFileAsAnEditorSavesItReadsLikeACleanOneAndTheReasonStaysAsItWasTyped() throws IOException {
        String saved = "\ufeff# Note\r\n \u00a0\r\n\tdb.test\u200b\u00a0\t2027-06-30  Café™\u00a0 #7 \u00a0\r\n";

        for (Charset encoding : List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE)) {
            assertThat(read(saved, encoding))
                    .containsExactly(new AcceptFile.Line(
                            3, EndpointPattern.parse("db.test"), LocalDate.of(2027, 6, 30), "Café™  #7"));
        }
    }

    @Test
    void theLimitIsStated() throws IOException {
        String most = "db.test 2027-06-30 Agreed\n".repeat(1000);

        assertThat(read(most)).hasSize(1000);
        assertThatThrownBy(() -> read(most + most)).hasMessageContaining("line 1001: the limit is 1,000");
    }

    @Provide
    Arbitrary<List<String>> pieces() {
        return Arbitraries.of(
                        "db.test",
                        "*",
                        ":",
                        "[",
                        "]",
                        "::1",
                        "443",
                        "99999",
                        " ",
                        " ",
                        "\t",
                        "#",
                        "/",
                        "é",
                        "\u200b",
                        " 2027-06-30 ",
                        "-",
                        "why",
                        "\n")
                .list()
                .ofMaxSize(10);
    }

    @Property(tries = 500, seed = "20261229")
    void anyTextGivesLinesWithAReasonOrNamesItsBadLine(@ForAll("pieces") List<String> pieces) throws IOException {
        try {
            assertThat(read("db.test 2027-06-30 First\n" + String.join("", pieces)))
                    .isNotEmpty()
                    .allMatch(line ->
                            line.pattern().host().wellFormed() && !line.reason().isBlank());
        } catch (IllegalArgumentException e) {
            assertThat(e).hasMessageMatching(".*, line \\d+: .*(as in|Give one).*");
        }
    }
}
