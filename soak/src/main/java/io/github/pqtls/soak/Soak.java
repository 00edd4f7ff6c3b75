package io.github.pqtls.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.Engines;
import io.github.pqtls.internal.engine.Trait;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Hosts the faulty fleet, and starts a client JVM for each engine, so that what is measured is the client alone. */
@Command(
        name = "pqtls soak",
        mixinStandardHelpOptions = true,
        exitCodeOnInvalidInput = 64,
        description =
                "Calls a faulty loopback fleet from 64 threads, and checks for leaks and mix-ups. Linux only. Exits 1 if a check fails.")
final class Soak implements Callable<Integer> {
    @Option(names = "--calls", description = "Calls for each engine, 10,000 or more. Default: ${DEFAULT-VALUE}.")
    private int calls = 200_000;

    @Option(
            names = "--engine",
            split = ",",
            description = "Any of ${COMPLETION-CANDIDATES}. Default: all that are post-quantum on this JDK.")
    private List<TlsEngine> engines = Engines.fitting(CipherPreference.requirePostQuantum()).stream()
            .map(Engine::name)
            .collect(Collectors.toCollection(ArrayList::new));

    @Option(names = "--http2", description = "Make only asynchronous calls, over HTTP/2, on the engines that have it.")
    private boolean http2;

    @Option(
            names = "--upgrade",
            description = "Call through three other clients under the agent's upgrade, in place of the engines.")
    private boolean upgrade;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Soak())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (calls < 10_000 || !Files.isReadable(Usage.STATUS)) {
            System.err.println(
                    "The soak needs Linux, for /proc, and --calls of 10,000 or more, to see resources level off.");
            return 64;
        }
        boolean passed = true;
        if (upgrade) {
            passed = run(
                    "The agent's upgrade",
                    Http1Node::new,
                    List.of(
                            "-javaagent:" + agent() + "=upgrade",
                            "-Dpqtls.guard=refuse",
                            UpgradedCallers.class.getName()));
        } else if (http2) {
            engines.removeIf(engine -> !Engines.of(engine).has(Trait.SSL_ENGINE));
            if (engines.isEmpty()) {
                System.err.println("The CRT engine has no HTTP/2. Name another engine, or none.");
                return 64;
            }
            for (TlsEngine engine : engines) {
                passed &= run(engine.name(), Http2Node::new, List.of("-Dhttp2=true", Callers.class.getName()));
            }
        } else {
            for (TlsEngine engine : engines) {
                passed &= run(engine.name(), Http1Node::new, List.of(Callers.class.getName()));
            }
        }
        System.out.println(passed ? "All checks passed." : "A check FAILED.");
        return passed ? 0 : 1;
    }

    private static Path agent() throws IOException {
        Path jar = Files.createTempFile("pq-agent", ".jar");
        jar.toFile().deleteOnExit();
        try (InputStream agent = Soak.class.getResourceAsStream("/pq-agent.jar")) {
            Files.copy(
                    Objects.requireNonNull(agent, "This build has no agent. Run ./pqtls soak."),
                    jar,
                    StandardCopyOption.REPLACE_EXISTING);
        }
        return jar;
    }

    private boolean run(String name, Fleet.Starter server, List<String> program)
            throws IOException, InterruptedException {
        System.out.println(name);
        Checks checks = new Checks();
        Fleet fleet = new Fleet(server);
        try (fleet) {
            List<String> command = new ArrayList<>(List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    // A fixed heap that is touched up front, so that growth in resident memory is native.
                    "-Xms128m",
                    "-Xmx128m",
                    "-XX:+AlwaysPreTouch",
                    "-XX:+ExitOnOutOfMemoryError",
                    "-Daws.crt.debugnative=true",
                    "-cp",
                    System.getProperty("java.class.path")));
            command.addAll(program);
            command.addAll(List.of(name, fleet.uri().toString(), fleet.caFile().toString(), Integer.toString(calls)));
            Process client =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            try (BufferedReader output = client.inputReader(UTF_8)) {
                output.lines().forEach(System.out::println);
                checks.check(client.waitFor() == 0, "the client's JVM exited with " + client.exitValue());
            } finally {
                client.destroyForcibly();
            }
        }
        Map<String, Long> seen = fleet.requestsByGroup();
        checks.check(seen.keySet().equals(Set.of("X25519MLKEM768")), "the server saw requests by group " + seen);
        System.out.println("        faults: " + fleet.faults());
        return checks.passed();
    }
}
