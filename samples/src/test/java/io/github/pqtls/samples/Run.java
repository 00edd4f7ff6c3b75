package io.github.pqtls.samples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.pqtls.testkit.TestEndpoint;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.stream.Stream;

/** What the launcher returned and printed. It swaps the JVM's streams, so the tests here run one at a time. */
record Run(int status, String out, String err) {
    static Run of(String... args) throws Exception {
        PrintStream realOut = System.out;
        PrintStream realErr = System.err;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        System.setOut(new PrintStream(out, true, UTF_8));
        System.setErr(new PrintStream(err, true, UTF_8));
        try {
            return new Run(Launcher.run(args), out.toString(UTF_8), err.toString(UTF_8));
        } finally {
            System.setOut(realOut);
            System.setErr(realErr);
        }
    }

    static Run against(TestEndpoint endpoint, String... args) throws Exception {
        Stream<String> target = Stream.of(
                "--endpoint",
                endpoint.uri().toString(),
                "--ca",
                endpoint.caFile().toString());
        return of(Stream.concat(Stream.of(args), target).toArray(String[]::new));
    }
}
