package io.github.pqtls.bench.quic;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import io.github.pqtls.bench.report.Section;
import io.github.pqtls.bench.run.Progress;
import io.github.pqtls.bench.run.Resources;
import io.github.pqtls.bench.server.Endpoint;
import io.github.pqtls.bench.server.EndpointSpec;
import io.github.pqtls.bench.server.Jvm;
import io.github.pqtls.bench.server.Server;
import io.github.pqtls.bench.server.ServerProcess;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.Function;

/** A client's process, with one server process for each transport. It prints its section as JSON. */
record Child(Resources resources, Server quic, Server tcp) {

    static void run(List<String> serverPrefix, Function<Child, Section> body) {
        Jvm.exitWithParent();
        int status = 1;
        try (Resources resources = new Resources()) {
            Child child = new Child(
                    resources,
                    resources.add(new ServerProcess(serverPrefix, Http3Endpoint.class)),
                    resources.add(new ServerProcess(serverPrefix)));
            System.out.println(new Gson().toJson(body.apply(child)));
            status = 0;
        } catch (RuntimeException | LinkageError e) {
            e.printStackTrace(System.err);
        }
        System.exit(status);
    }

    static Progress progress(String name, long seconds) {
        Progress progress = new Progress(new PrintWriter(System.err, true, UTF_8), seconds);
        progress.begin(name, seconds);
        return progress;
    }

    Endpoint open(Stack stack, EndpointSpec spec) {
        return (stack.quic ? quic : tcp).open(spec);
    }
}
