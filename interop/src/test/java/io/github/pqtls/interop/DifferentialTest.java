package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.engine.Engines;
import io.github.pqtls.interop.FaultyPath.Fault;
import io.github.pqtls.jsse.PqSslContext;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestCertificate;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Provider;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.jsse.provider.BouncyCastleJsseProvider;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * The JDK's TLS is the oracle. Each scenario is played on it and on each of our engines, and the application must observe
 * the same. What differs on purpose is in the manual, and in pq-jsse's own tests.
 */
class DifferentialTest {
    private static final String BODY = "x".repeat(FaultyPath.ANSWER_BYTES);
    private static final String SERVE = "location / { return 200 '" + BODY + "'; }";
    private static final boolean HYBRID_JDK =
            Engines.of(TlsEngine.JDK).obstacle(CipherPreference.preferPostQuantum()) == null;

    @TempDir
    static Path folder;

    /** In place of our engines: a provider that is to stand in for the JDK's in a whole JVM. */
    private static Map<String, Run.Tls> provider;

    /**
     * Plays the scenarios on the agent's upgrade, which needs a JVM of its own, or with the argument "BCJSSE" on BouncyCastle's
     * provider. It prints each difference.
     */
    public static void main(String[] arguments) throws Exception {
        folder = Path.of("").toAbsolutePath();
        Provider chosen = arguments[0].equals("BCJSSE")
                ? new BouncyCastleJsseProvider(new BouncyCastleProvider())
                : SSLContext.getInstance("TLS").getProvider();
        assertThat(chosen.getName()).isEqualTo(arguments[0]);
        provider = Map.of(chosen.getName(), (keys, trust) -> {
            SSLContext context = SSLContext.getInstance("TLS", chosen);
            context.init(keys, trust, null);
            return context;
        });
        DifferentialTest test = new DifferentialTest();
        List<Callable<Stream<DynamicTest>>> factories = List.of(
                test::theApi,
                test::aFaultAtEachStepOfNginx,
                test::realClientsUnderFaults,
                test::realClientsAndCertificatesOnOpenSsl);
        int played = 0;
        int differed = 0;
        for (Callable<Stream<DynamicTest>> factory : factories) {
            try (Stream<DynamicTest> scenarios = factory.call()) {
                for (DynamicTest scenario : scenarios.toList()) {
                    played++;
                    try {
                        scenario.getExecutable().execute();
                    } catch (Throwable e) {
                        differed++;
                        System.out.println("Differs: " + scenario.getDisplayName() + ": "
                                + e.toString().replace('\n', ' '));
                    }
                }
            }
        }
        System.out.println(played + " were played, and " + differed + " differed.");
        System.exit(0);
    }

    private interface Scenario {
        void play(Run run) throws Exception;
    }

    private static Map<String, Run.Tls> columns(TlsEngine... engines) {
        if (provider != null) {
            return provider;
        }
        Map<String, Run.Tls> columns = new LinkedHashMap<>();
        for (TlsEngine engine : engines) {
            columns.put(
                    engine.name(),
                    (keys, trust) -> PqSslContext.builder()
                            .engine(engine)
                            .cipherPreference(
                                    engine != TlsEngine.JDK || HYBRID_JDK
                                            ? CipherPreference.preferPostQuantum()
                                            : CipherPreference.classical())
                            .keyManagers(keys)
                            .trustManagers(trust)
                            .build()
                            .sslContext());
        }
        return columns;
    }

    private static DynamicTest compare(String name, Scenario scenario) {
        return compare(name, columns(TlsEngine.BORINGSSL, TlsEngine.BOUNCY_CASTLE, TlsEngine.JDK), scenario);
    }

    private static DynamicTest compare(String name, Map<String, Run.Tls> columns, Scenario scenario) {
        return DynamicTest.dynamicTest(name, () -> {
            List<String> expected = play(scenario, Run.ORACLE);
            assertThat(expected).isNotEmpty();
            List<String> differences = new ArrayList<>();
            columns.forEach((column, tls) -> {
                List<String> seen = play(scenario, tls);
                for (int i = 0; i < Math.max(seen.size(), expected.size()); i++) {
                    String ours = i < seen.size() ? seen.get(i) : "nothing";
                    String jdks = i < expected.size() ? expected.get(i) : "nothing";
                    if (!Run.serves(ours, jdks)) {
                        differences.add(name + ": " + column + " has <" + ours + "> where the JDK has <" + jdks + ">");
                        break;
                    }
                }
            });
            assertThat(differences).isEmpty();
        });
    }

    /** Every call must end. */
    private static List<String> play(Scenario scenario, Run.Tls tls) {
        Run run = new Run(tls);
        Assertions.assertTimeoutPreemptively(
                Duration.ofSeconds(30), () -> scenario.play(run), () -> "A call did not end, after " + run.seen);
        return run.seen;
    }

    @TestFactory
    Stream<DynamicTest> theApi() {
        List<DynamicTest> tests = new ArrayList<>();
        for (String version : List.of("TLSv1.3", "TLSv1.2")) {
            new ApiScenarios(version.equals("TLSv1.3"))
                    .all()
                    .forEach((name, scenario) ->
                            tests.add(compare(version + ", " + name, onTheJdksServer(version, scenario))));
        }
        if (provider != null) {
            ProviderScenarios.all()
                    .forEach((name, scenario) -> Stream.of("TLSv1.3", "TLSv1.2")
                            .forEach(version ->
                                    tests.add(compare(version + ", " + name, onTheJdksServer(version, scenario)))));
            return tests.stream();
        }
        ApiScenarios.resuming()
                .forEach((name, scenario) -> tests.add(compare(
                        name, columns(TlsEngine.BORINGSSL, TlsEngine.JDK), onTheJdksServer("TLSv1.3", scenario))));
        return tests.stream();
    }

    private static Scenario onTheJdksServer(String version, ApiScenarios.Scenario scenario) {
        return run -> {
            try (JdkServer server = new JdkServer(version, ApiScenarios.SERVER)) {
                scenario.play(run, server);
                run.seen.replaceAll(line -> line.replace(", " + server.port() + ",", ", PORT,"));
            }
        };
    }

    @TestFactory
    Stream<DynamicTest> aFaultAtEachStepOfNginx() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        Nginx tls13 = new Nginx(folder, ServerTls.HYBRID.nginxDirectives() + SERVE);
        Nginx tls12 = new Nginx(folder, ServerTls.TLS_1_2.nginxDirectives() + "ssl_session_tickets off;" + SERVE);
        Map.of("TLS 1.3", tls13, "TLS 1.2", tls12).forEach((version, server) -> {
            for (Fault fault : Fault.values()) {
                // Each version's handshake has six records from the server.
                for (int step : fault.compareTo(Fault.CLOSE) < 0
                        ? List.of(0)
                        : fault == Fault.STALL ? List.of(2) : List.of(0, 1, 2, 3, 4, 5, FaultyPath.ANSWER)) {
                    tests.add(compare(version + ", " + fault + " at " + step, run -> {
                        try (FaultyPath path = new FaultyPath(server.uri().getPort(), fault, step)) {
                            callBare(run, path.port(), fault == Fault.STALL ? 300 : 20_000);
                            if (fault == Fault.CUT && step == FaultyPath.ANSWER && run.isOracle()) {
                                // Kept on purpose: the JDK takes a record that is cut short for the end of the stream.
                                assertThat(run.seen.set(0, "socket: threw SSLException"))
                                        .isEqualTo("socket: null");
                            }
                        }
                    }));
                }
            }
        });
        return tests.stream().onClose(tls13::close).onClose(tls12::close);
    }

    private static void callBare(Run run, int port, int timeout) throws Exception {
        SSLContext context = run.context();
        try (SSLSocket socket = run.socket(context, "localhost", port)) {
            socket.setSoTimeout(timeout);
            run.see("socket", () -> ApiScenarios.get(socket));
        }
        try (EngineClient client = new EngineClient(run, context, "localhost", port)) {
            client.socket.setSoTimeout(timeout);
            run.see("engine", client::get);
        }
    }

    @TestFactory
    Stream<DynamicTest> realClientsUnderFaults() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        Nginx server = new Nginx(folder, ServerTls.HYBRID.nginxDirectives() + "http2 on;" + SERVE);
        for (HttpClients client : HttpClients.values()) {
            Map.of(
                            Fault.SPLIT, List.of(0),
                            Fault.CLOSE, List.of(0, 3),
                            Fault.CORRUPT, List.of(3, FaultyPath.ANSWER),
                            Fault.ALERT, List.of(0),
                            Fault.RESET, List.of(4))
                    .forEach((fault, steps) ->
                            steps.forEach(step -> tests.add(compare(client + ", " + fault + " at " + step, run -> {
                                try (FaultyPath path =
                                        new FaultyPath(server.uri().getPort(), fault, step)) {
                                    call(run, client, run.context(), path.port());
                                }
                            }))));
        }
        return tests.stream().onClose(server::close);
    }

    /** OpenSSL's server sends its flight as several records, after which BoringSSL once sat on a rejection for good. */
    @TestFactory
    Stream<DynamicTest> realClientsAndCertificatesOnOpenSsl() throws IOException {
        Map<String, TestCertificate> certificates = Map.of(
                "another name", Pki.CA.issue(KeyType.EC_P256, "other.test"),
                "an unknown CA", TestCa.create().issue(KeyType.EC_P256, "localhost"),
                "an expired certificate", Pki.CA.issueExpired("localhost"));
        List<Peer> servers = new ArrayList<>();
        List<DynamicTest> tests = new ArrayList<>();
        for (Map.Entry<String, TestCertificate> entry : certificates.entrySet()) {
            Path own = Files.createTempDirectory(folder, "openssl");
            Files.writeString(
                    own.resolve("server.pem"),
                    entry.getValue().certificatePem() + entry.getValue().privateKeyPem());
            Peer server = new Peer(own, Peer.OPENSSL, "s_server", "-accept", "127.0.0.1:0", "-www");
            servers.add(server);
            int port = server.awaitPort("ACCEPT 127.0.0.1:(\\d+)");
            for (HttpClients client : HttpClients.values()) {
                // These check the name themselves, after a handshake that we do not let end.
                if (!entry.getKey().equals("another name") || client != HttpClients.OKHTTP || provider != null) {
                    tests.add(compare(client + ", " + entry.getKey(), run -> {
                        try (FaultyPath path = new FaultyPath(port, Fault.JOINED, 0)) {
                            call(run, client, run.context(), path.port());
                        }
                    }));
                }
            }
        }
        return tests.stream().onClose(() -> servers.forEach(Peer::close));
    }

    /** Which of a client's own exceptions wraps the cause is a race within that client, on the JDK's TLS too. */
    private static void call(Run run, HttpClients client, SSLContext context, int port) {
        try {
            run.seen.add("got the body: "
                    + client.get(context, URI.create("https://localhost:" + port + "/"))
                            .equals(BODY));
        } catch (Exception e) {
            run.seen.add("failed, because of a certificate: " + (Failures.find(e, CertificateException.class) != null));
        }
    }
}
