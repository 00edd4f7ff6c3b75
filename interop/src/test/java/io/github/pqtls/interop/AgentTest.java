package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.testkit.ServerConnection;
import io.github.pqtls.testkit.TestEndpoint;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The agent in an application that has none of our libraries. */
class AgentTest {
    private static final String REFUSE = "-Dpqtls.guard=refuse";

    @TempDir
    Path folder;

    @AutoClose
    final TestEndpoint classical =
            TestEndpoint.builder().ca(Pki.CA).groups("x25519").start();

    static Stream<Path> jdks() {
        return Stream.of(Jvm.OWN, Jvm.jdk21(), Jvm.hybrid());
    }

    private Jvm start(Path java, List<String> flags, String... steps) throws Exception {
        List<String> arguments = new ArrayList<>(flags);
        arguments.addAll(List.of(
                Evidence.FILE,
                "-cp",
                Path.of("target/test-classes").toAbsolutePath().toString(),
                JdkOnly.class.getName()));
        arguments.addAll(List.of(steps));
        return new Jvm(java, folder, classical, arguments);
    }

    private String run(Path java, List<String> flags, String... steps) throws Exception {
        return start(java, flags, steps).finish(0);
    }

    private static ServerSocket listener() throws Exception {
        return new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
    }

    @ParameterizedTest
    @MethodSource("jdks")
    void eachWayToASocketIsSeenAndWhatIsNoOutboundDataIsNot(Path java) throws Exception {
        try (ServerSocket gather = listener();
                ServerSocket async = listener();
                ServerSocket file = listener();
                ServerSocket idle = listener();
                Jvm application = start(
                        java,
                        List.of(Evidence.AGENT, REFUSE),
                        "ipv4",
                        "sees",
                        "gather=" + gather.getLocalPort(),
                        "async=" + async.getLocalPort(),
                        "sendFile=" + file.getLocalPort(),
                        "idle=" + idle.getLocalPort(),
                        "udp=" + idle.getLocalPort(),
                        "serve");
                Socket inbound =
                        new Socket("localhost", Integer.parseInt(application.await("listening on (\\d+)\\.")))) {
            inbound.getOutputStream().write(7);
            assertThat(application.exit()).as(application.output()).isZero();

            assertThat(application.output()).contains("ipv4: /0.0.0.0", "sees: []", "serve: 7");
            Evidence evidence = Evidence.in(folder, 1);
            assertThat(evidence.rows()).hasSize(3);
            for (ServerSocket server : List.of(gather, async, file)) {
                assertThat(server.accept().getInputStream()).hasContent("password=1");
                assertThat(evidence.only(server.getLocalPort()).summary()).isEqualTo("PLAINTEXT 1");
            }
        }
    }

    @Test
    void retriedResumedAndTunnelledHandshakesAreReadAsTheServerSawThem() throws Exception {
        try (TestEndpoint retrying =
                        TestEndpoint.builder().ca(Pki.CA).groups("secp384r1").start();
                TestEndpoint hybrid = TestEndpoint.builder().ca(Pki.CA).start();
                ConnectProxy proxy = new ConnectProxy(false);
                ConnectProxy tlsProxy = new ConnectProxy(true)) {
            run(
                    Jvm.hybrid(),
                    List.of(Evidence.AGENT),
                    "get=" + retrying.port(),
                    "get=" + hybrid.port(),
                    "get=" + hybrid.port(),
                    "throughProxy=" + hybrid.port() + "," + proxy.port(),
                    "throughTlsProxy=" + classical.port() + "," + tlsProxy.port());

            assertThat(retrying.connections()).singleElement().matches(ServerConnection::helloRetryRequest);
            assertThat(hybrid.connections())
                    .hasSize(3)
                    .allMatch(ServerConnection::postQuantum)
                    .anyMatch(ServerConnection::resumed);
            Evidence evidence = Evidence.in(folder, 1);
            assertThat(evidence.only(retrying.port()).summary()).isEqualTo("CLASSICAL secp384r1 1");
            assertThat(evidence.only(retrying.port()).cipherSuite())
                    .isEqualTo(retrying.connections().get(0).cipherSuite());
            assertThat(evidence.at(hybrid.port()))
                    .map(Evidence.Row::summary)
                    .containsExactly("POST_QUANTUM X25519MLKEM768 2", "POST_QUANTUM X25519MLKEM768 1");
            assertThat(evidence.at(proxy.port())).isEmpty();
            assertThat(evidence.only(tlsProxy.port()).kind()).isEqualTo("CLASSICAL");
            assertThat(evidence.only(classical.port()).summary()).isEqualTo("CLASSICAL x25519 1");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "=upgrade"})
    void aLenientProxyDoesNotLetAStrictHostThrough(String argument) throws Exception {
        try (ConnectProxy proxy = new ConnectProxy(false);
                ConnectProxy tlsProxy = new ConnectProxy(true)) {
            String output = run(
                    Jvm.OWN,
                    List.of(Evidence.AGENT + argument, REFUSE, "-Dpqtls.hostPreferences=127.0.0.1=prefer"),
                    "throughProxy=" + classical.port() + "," + proxy.port(),
                    "throughTlsProxy=" + classical.port() + "," + tlsProxy.port());

            assertThat(output.lines().filter(line -> line.startsWith("through")))
                    .hasSize(2)
                    .allMatch(line -> line.contains("refused a connection to localhost:" + classical.port()));
            assertThat(classical.counts().accepted()).isEqualTo(2);
            assertThat(classical.counts().requests()).isZero();
        }
    }

    @Test
    void jmxAndJfrShowItAndNoVirtualThreadIsPinnedWhileAnOffenceIsWritten() throws Exception {
        String output =
                run(Jvm.jdk21(), List.of(Evidence.AGENT), "record", "virtual=" + classical.port(), "events", "jmx");

        assertThat(output)
                .contains("events: [io.github.pqtls.Handshake localhost:" + classical.port() + " x25519]")
                .contains("jmx: 1 Some calls were classical", "Watched: every outbound TCP connection");
    }

    @Test
    void anOffenceIsOnDiskWhenItsRequestArrives() throws Exception {
        CompletableFuture<Jvm> started = new CompletableFuture<>();
        try (TestEndpoint killer = TestEndpoint.builder()
                        .ca(Pki.CA)
                        .groups("x25519")
                        .handler(exchange -> started.join().close())
                        .start();
                Jvm application = start(Jvm.OWN, List.of(Evidence.AGENT), "get=" + killer.port())) {
            started.complete(application);

            assertThat(application.exit()).isEqualTo(128 + 9);
            assertThat(Evidence.in(folder, 1).only(killer.port()).summary()).isEqualTo("CLASSICAL x25519 1");
        }
    }

    @Test
    void aNativeConnectionIsFoundInTheSocketTable() throws Exception {
        try (ServerSocket server = listener()) {
            Clients.run(
                    Jvm.OWN,
                    folder,
                    classical,
                    List.of(Evidence.AGENT),
                    List.of("NATIVE_SOCKET=" + server.getLocalPort()));

            assertThat(Evidence.in(folder, 1).rows())
                    .map(row -> row.summary() + " " + row.endpoint() + " " + row.cause())
                    .containsExactly("UNCOVERED 1 127.0.0.1:" + server.getLocalPort() + " NATIVE");
        }
    }

    @Test
    void whereItCannotSeeItCannotTellAndDoesNotPretendToRefuse() throws Exception {
        String oldSockets = "-Djdk.net.usePlainSocketImpl";

        assertThat(run(Jvm.OWN, List.of(Evidence.AGENT, oldSockets), "sees")).contains("sees:");
        Evidence evidence = Evidence.in(folder, 2);
        assertThat(evidence.headline())
                .startsWith("Cannot tell: 1 file has a problem")
                .doesNotContain("every");
        assertThat(evidence.problems()).singleElement().asString().contains("usePlainSocketImpl");

        try (Jvm refusing = start(Jvm.OWN, List.of(Evidence.AGENT, oldSockets, REFUSE), "sees")) {
            assertThat(refusing.exit()).isEqualTo(64);
            assertThat(refusing.output()).contains("refuse cannot be enforced").doesNotContain("sees:");
        }
    }

    @Test
    void socketsThatGoRoundTheHooksAreNoticedEvenIfTheMainMethodTurnsThemOn() throws Exception {
        try (Jvm application =
                start(Jvm.OWN, List.of(Evidence.AGENT, REFUSE), "oldSockets", "get=" + classical.port())) {
            assertThat(application.exit()).isOne();
        }

        assertThat(classical.counts().accepted()).isZero();
        assertThat(Evidence.in(folder, 2).problems()).singleElement().asString().contains("java.net.PlainSocketImpl");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    | -Dpqtls.guard=refuze            | Valid values: off, warn, refuse
                    | -Dpqtls.gaurd=refuse            | Unknown setting pqtls.gaurd
                    | -Dpqtls.hostPreferences=a.test  | Write pattern=preference
            =upgrde | -Dpqtls.jmx=false               | only argument is "upgrade"
            =refuse | -Dpqtls.jmx=false               | -Dpqtls.guard=refuse
            """)
    void aBadSettingStopsTheJvmWithTheRemedy(String argument, String flag, String remedy) throws Exception {
        try (Jvm application =
                start(Jvm.OWN, List.of(Evidence.AGENT + (argument == null ? "" : argument), flag), "sees")) {
            assertThat(application.exit()).isEqualTo(64);
            assertThat(application.output().lines()).singleElement().asString().contains(remedy);
        }
    }

    @Test
    void aBadArgumentStopsTheJvmWhereTheAgentIsNamedASecondTime() throws Exception {
        try (Jvm application = start(Jvm.OWN, List.of(Evidence.AGENT, Evidence.AGENT + "=upgarde"), "sees")) {
            assertThat(application.exit()).isEqualTo(64);
            assertThat(application.output()).contains("it was given \"upgarde\"");
        }
    }

    @Test
    void aSecurityManagerStopsTheJvmWithTheRemedy() throws Exception {
        try (Jvm application = start(Jvm.OWN, List.of(Evidence.AGENT, "-Djava.security.manager"), "sees")) {
            assertThat(application.exit()).isEqualTo(64);
            assertThat(application.output()).contains("cannot run under a security manager");
        }
    }

    /** It is also named twice, as when a flag meets JAVA_TOOL_OPTIONS. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void itWorksBesideOpenTelemetryAndJacoco(boolean first) throws Exception {
        List<String> flags = new ArrayList<>(List.of(
                "-javaagent:" + Clients.TARGET.resolve("opentelemetry-javaagent.jar"),
                "-javaagent:" + Clients.TARGET.resolve("org.jacoco.agent-runtime.jar") + "=destfile=coverage",
                Evidence.AGENT,
                "-Dotel.traces.exporter=console",
                "-Dotel.metrics.exporter=none",
                "-Dotel.logs.exporter=none",
                REFUSE));
        flags.add(first ? 0 : 2, Evidence.AGENT);
        try (Nginx hybrid = new Nginx(folder, ServerTls.HYBRID.nginxDirectives() + Nginx.ANSWER)) {
            String output = Clients.run(
                    Jvm.OWN,
                    folder,
                    classical,
                    flags,
                    List.of("NETTY_EPOLL_BORINGSSL=" + hybrid.uri().getPort(), "URL_CONNECTION=" + classical.port()));

            assertThat(output)
                    .contains(
                            "LoggingSpanExporter",
                            "NETTY_EPOLL_BORINGSSL=" + hybrid.uri().getPort() + " worked");
            assertThat(folder.resolve("coverage")).isNotEmptyFile();
            assertThat(classical.counts().requests()).isZero();
            Evidence evidence = Evidence.in(folder, 0);
            assertThat(evidence.processes()).isOne();
            assertThat(evidence.rows())
                    .map(Evidence.Row::summary)
                    .containsExactly("REFUSED x25519 1", "POST_QUANTUM X25519MLKEM768 1");
        }
    }
}
