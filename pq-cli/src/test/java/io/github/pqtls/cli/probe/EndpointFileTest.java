package io.github.pqtls.cli.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EndpointFileTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "# ours\r\n\r\na.test  # main\r\nhttps://B.test:8443/path?q#f\r\nA.TEST:443\r\n",
                "\"a.test\", 'b.test:8443',",
                "[\"a.test\",\"b.test:8443\"]",
                "[a.test, b.test:8443]",
                "endpoints:\n  - a.test\n  - kms: b.test:8443",
                "KMS endpoints\n=====\n1. `a.test`\n• <https://b.test:8443>",
                "* [A](https://a.test)\nexport B_URL=\"https://b.test:8443\"",
                "Our services\n\nName;Host;Port;Note\nA;a.test;;\"x\ny.test\"\n;;;\nB;b.test;8443;old.test",
                "a.test\nname,endpoint\nB,b.test:8443\nname,endpoint",
                "| Team | URL |\n|---|---|\n| x | a.test |\n| y | b.test:8443 |"
            })
    void readsListsAsPeopleWriteThem(String text) throws IOException {
        assertThat(read(text, "UTF-8")).containsExactly("https://a.test", "https://b.test:8443");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"})
    void readsEachEncodingWithOrWithoutAMark(String charset) throws IOException {
        for (String mark : List.of("", "\uFEFF")) {
            assertThat(read(mark + "bücher.test\r\n[::1]:8443\n[::1]\n::1", charset))
                    .containsExactly("https://xn--bcher-kva.test", "https://[::1]:8443", "https://[::1]");
        }
    }

    @Test
    void namesEachBadLine() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("a.test\nb.test 8443\n\nftp://c.test\nd.test is old\n010.0.0.1", "UTF-8"))
                .withMessageContainingAll("line 2: \"8443\"", "line 4: \"ftp://c.test\"", "line 5: \"is\"", "line 6");
    }

    @Test
    void refusesWhatIsEmptyOrOverALimit() {
        String many = IntStream.rangeClosed(0, 1000)
                .mapToObj(i -> "h" + i + ".test\n")
                .collect(Collectors.joining());

        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("# none", "UTF-8"))
                .withMessageContaining("no endpoint");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(many, "UTF-8"))
                .withMessageContaining("limit of 1000");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("a.test\n".repeat(200_000), "UTF-8"))
                .withMessageContaining("1 MiB");
    }

    private List<String> read(String text, String charset) throws IOException {
        Path file = Files.writeString(folder.resolve("list"), text, Charset.forName(charset));
        return EndpointFile.read(file.toString()).stream().map(Object::toString).toList();
    }
}
