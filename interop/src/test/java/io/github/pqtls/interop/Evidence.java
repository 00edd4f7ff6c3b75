package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import io.github.pqtls.cli.report.ReportCommand;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;

/** The report on a folder named "evidence", as its JSON gives it. */
record Evidence(int exitCode, String headline, int processes, List<Row> rows, List<Problem> problems) {
    static final String AGENT =
            "-javaagent:" + Path.of("../pq-agent/target/pq-agent.jar").toAbsolutePath();
    static final String UPGRADE = AGENT + "=upgrade";
    static final String FILE = "-Dpqtls.evidenceFile=evidence/{run}.json";

    record Row(
            String kind,
            String endpoint,
            String library,
            String cause,
            String engine,
            String tlsVersion,
            String group,
            String cipherSuite,
            long count,
            String remedy) {
        String summary() {
            return kind + (group == null ? "" : " " + group) + " " + count;
        }
    }

    record Problem(String message) {}

    static Evidence in(Path folder) {
        StringWriter out = new StringWriter();
        new CommandLine(new ReportCommand())
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(new StringWriter()))
                .execute("--json", "--whole-process", folder.resolve("evidence").toString());
        return new Gson().fromJson(out.toString(), Evidence.class);
    }

    static Evidence in(Path folder, int expectedExit) {
        Evidence evidence = in(folder);
        assertThat(evidence.exitCode).as("%s", evidence).isEqualTo(expectedExit);
        return evidence;
    }

    List<Row> at(int port) {
        return rows.stream().filter(row -> row.endpoint.endsWith(":" + port)).toList();
    }

    Row only(int port) {
        assertThat(at(port)).as("port %d in %s", port, rows).hasSize(1);
        return at(port).get(0);
    }
}
