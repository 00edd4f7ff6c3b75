package io.github.pqtls.internal.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.PqEvidence;
import io.github.pqtls.cli.report.ReportCommand;
import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.jsse.PqSslContext;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSocket;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;
import net.jqwik.api.statistics.Statistics;
import picocli.CommandLine;

/**
 * Whatever a process did and suffered, the report on its latest files never exits 0 if classical data travelled that is
 * not accepted. Earlier copies lie beside those files.
 */
class NoFalsePassTest {
    private static final TestCa CA = TestCa.create();

    private static PqSslContext client;
    private static SSLServerSocket classicalServer;
    private static Handshake hybrid;
    private static volatile Handshake latest;
    private static Handshake classical;

    enum Event {
        HYBRID_REQUEST,
        CLASSICAL_REQUEST,
        PLAIN_REQUEST,
        UNCOVERED_REQUEST,
        CLASSICAL_SOCKET_ONLY_READS,
        REGULAR_WRITE,
        DISK_FILLS,
        DISK_IS_FREED,
        KILL_AND_RESTART,
        EXIT_AND_RESTART,
        COLLECT
    }

    record Step(Event event, int host) {}

    @BeforeContainer
    static void start() throws Exception {
        client = PqSslContext.builder()
                .cipherPreference(CipherPreference.preferPostQuantum())
                .trustManagers(CA.trustManagers())
                .handshakeListener(handshake -> latest = handshake)
                .build();
        try (TestEndpoint server = TestEndpoint.builder().ca(CA).start();
                SSLSocket socket =
                        (SSLSocket) client.sslContext().getSocketFactory().createSocket("localhost", server.port())) {
            socket.startHandshake();
            hybrid = latest;
        }
        // No JDK has a hybrid in TLS 1.2.
        SSLContext jdk = SSLContext.getInstance("TLS");
        jdk.init(CA.issue(KeyType.EC_P256, "localhost").keyManagers(), null, null);
        classicalServer = (SSLServerSocket)
                jdk.getServerSocketFactory().createServerSocket(0, 1, InetAddress.getLoopbackAddress());
        classicalServer.setEnabledProtocols(new String[] {"TLSv1.2"});
        var unused = readFromTheClassicalServer();
        classical = latest;
        assertThat(List.of(hybrid.postQuantum(), classical.postQuantum())).containsExactly(true, false);
    }

    @AfterContainer
    static void stop() throws Exception {
        classicalServer.close();
    }

    @Provide
    Arbitrary<List<Step>> histories() {
        // Mostly clean traffic, since an early offence would hide what becomes of a later one.
        Arbitrary<Event> events = Arbitraries.frequencyOf(
                Tuple.of(2, Arbitraries.of(Event.class)),
                Tuple.of(
                        1, Arbitraries.of(Event.HYBRID_REQUEST, Event.REGULAR_WRITE, Event.COLLECT, Event.DISK_FILLS)));
        return Combinators.combine(events, Arbitraries.integers().between(0, 3))
                .as(Step::new)
                .list()
                .ofMinSize(1)
                .ofMaxSize(12);
    }

    @Property(tries = 400, seed = "20261229")
    void noHistoryPassesWithAnUnacceptedOffence(@ForAll("histories") List<Step> history, @ForAll boolean fileForEachRun)
            throws Exception {
        Path root = Files.createTempDirectory("history");
        try {
            Set<Integer> offenders = play(history, root.resolve("evidence"), fileForEachRun ? "{run}.json" : "e.json");

            for (int unaccepted : offenders) {
                Set<Integer> others = new HashSet<>(offenders);
                others.remove(unaccepted);
                assertThat(report(root, others))
                        .as("with only h%d unaccepted", unaccepted)
                        .isIn(1, 2);
            }
            // A report that never passes would keep the rule too.
            int exit = report(root, offenders);
            if (offenders.isEmpty()) {
                assertThat(exit).isZero();
            }
            Statistics.collect(offenders.isEmpty() ? "clean" : exit == 0 ? "passes if accepted" : "cannot pass");
            Statistics.coverage(cases -> List.of("clean", "passes if accepted", "cannot pass")
                    .forEach(label -> cases.check(label).percentage(share -> share > 5)));
        } finally {
            try (var all = Files.walk(root)) {
                all.sorted(Comparator.reverseOrder())
                        .forEach(path -> path.toFile().delete());
            }
        }
    }

    /** Returns the hosts to or from which data travelled without a post-quantum key exchange. */
    private static Set<Integer> play(List<Step> history, Path evidence, String name) throws Exception {
        Path live = Files.createDirectories(evidence.resolve("latest"));
        Set<Integer> offenders = new HashSet<>();
        boolean diskFull = false;
        int copies = 0;
        SimulatedProcess process = new SimulatedProcess(live, name);
        process.record.request(endpoint(0, true), hybrid);
        process.regularWrite();
        for (Step step : history) {
            ProcessRecord record = process.record;
            Endpoint endpoint = endpoint(step.host, step.event != Event.PLAIN_REQUEST);
            switch (step.event) {
                case HYBRID_REQUEST -> record.request(endpoint, hybrid);
                case CLASSICAL_REQUEST -> record.request(endpoint, classical);
                case PLAIN_REQUEST -> record.request(endpoint, null);
                case UNCOVERED_REQUEST ->
                    record.uncovered(new Escape("Kms", endpoint.toString(), "Apache5", false, true), false);
                case CLASSICAL_SOCKET_ONLY_READS -> {
                    // A real socket counts in this JVM's record, so what it counted there is carried over.
                    for (long counted = readFromTheClassicalServer(); counted > 0; counted--) {
                        record.request(endpoint.ofAnyProtocol(), classical);
                    }
                }
                case REGULAR_WRITE -> process.regularWrite();
                case DISK_FILLS, DISK_IS_FREED -> {
                    diskFull = step.event == Event.DISK_FILLS;
                    process.failWrites(diskFull);
                }
                case KILL_AND_RESTART, EXIT_AND_RESTART -> {
                    if (step.event == Event.EXIT_AND_RESTART) {
                        process.exit();
                    }
                    process.kill();
                    process = new SimulatedProcess(live, name);
                    process.failWrites(diskFull);
                }
                case COLLECT -> process.copyFolderTo(evidence.resolve("copy" + copies++));
            }
            if (Set.of(
                            Event.CLASSICAL_REQUEST,
                            Event.PLAIN_REQUEST,
                            Event.UNCOVERED_REQUEST,
                            Event.CLASSICAL_SOCKET_ONLY_READS)
                    .contains(step.event)) {
                offenders.add(step.host);
            }
        }
        process.kill();
        return offenders;
    }

    private static Endpoint endpoint(int host, boolean tls) {
        return new Endpoint(tls, "h" + host + ".test", 8443);
    }

    /** Returns how many classical requests that added to the evidence. */
    private static long readFromTheClassicalServer() throws Exception {
        long before = PqEvidence.snapshot().classicalRequests();
        FutureTask<Void> server = new FutureTask<>(() -> {
            try (Socket accepted = classicalServer.accept()) {
                accepted.setTcpNoDelay(true);
                accepted.getOutputStream().write(42);
            }
            return null;
        });
        new Thread(server).start();
        try (Socket socket =
                client.sslContext().getSocketFactory().createSocket("localhost", classicalServer.getLocalPort())) {
            socket.setSoTimeout(30_000);
            assertThat(socket.getInputStream().read()).isEqualTo(42);
        }
        server.get();
        return PqEvidence.snapshot().classicalRequests() - before;
    }

    private static int report(Path root, Set<Integer> accepted) throws Exception {
        Path file = Files.writeString(
                root.resolve("accept.txt"),
                accepted.stream()
                        .map(host -> "h" + host + ".test 9999-12-31 Agreed\n")
                        .collect(Collectors.joining()));
        return new CommandLine(new ReportCommand())
                .setOut(new PrintWriter(new StringWriter()))
                .execute("--accept", file.toString(), root.resolve("evidence").toString());
    }
}
