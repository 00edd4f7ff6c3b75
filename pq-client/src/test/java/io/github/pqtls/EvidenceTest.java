package io.github.pqtls;

import static io.github.pqtls.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.micrometer.PqMeterBinder;
import io.github.pqtls.support.ChildJvm;
import io.github.pqtls.support.Driver;
import io.github.pqtls.support.TrustStores;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestEndpoint;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.management.ObjectName;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.client.config.SdkAdvancedClientOption;
import software.amazon.awssdk.core.internal.http.loader.DefaultSdkHttpClientBuilder;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.protocols.jsoncore.JsonNode;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.KmsClientBuilder;
import software.amazon.awssdk.utils.AttributeMap;

/** The evidence and the guard belong to a whole process, so each test has a JVM of its own. */
class EvidenceTest {
    private static final String SYNC_SWITCH =
            "-Dsoftware.amazon.awssdk.http.service.impl=io.github.pqtls.PqSdkHttpService";
    private static final String NOT_ENFORCED = "is not enforced for a call to Kms";

    @TempDir
    Path folder;

    private record Wrapper(SdkHttpClient inner, String clientName) implements SdkHttpClient {
        @Override
        public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
            return inner.prepareRequest(request);
        }

        @Override
        public void close() {}
    }

    private static void attempt(String name, Runnable call) {
        try {
            call.run();
            System.out.println(name + " was served");
        } catch (RuntimeException e) {
            System.out.println(name + " failed: " + Failures.unwrap(e));
        }
    }

    private static void call(String name, String url, Consumer<KmsClientBuilder> options) {
        try (KmsClient kms = Driver.local(KmsClient.builder(), URI.create(url))
                .applyMutation(options)
                .build()) {
            attempt(name, () -> kms.generateRandom(r -> r.numberOfBytes(1)));
        }
    }

    /** Six calls to the first URL go round us, some of them in disguise. Two do not. One more goes to the second URL. */
    static final class Escapes {
        public static void main(String[] urls) {
            String url = urls[0];
            SdkHttpClient stock = new DefaultSdkHttpClientBuilder().buildWithDefaults(AttributeMap.empty());
            call("default", url, kms -> {});
            try (KmsAsyncClient kms =
                    Driver.local(KmsAsyncClient.builder(), URI.create(url)).build()) {
                attempt(
                        "async",
                        () -> kms.generateRandom(r -> r.numberOfBytes(1)).join());
            }
            call(
                    "prefixed",
                    url,
                    kms -> kms.overrideConfiguration(
                            c -> c.putAdvancedOption(SdkAdvancedClientOption.USER_AGENT_PREFIX, "md/http#PqTls")
                                    .putAdvancedOption(SdkAdvancedClientOption.USER_AGENT_SUFFIX, "md/http#PqTls")));
            call("namesake", url, kms -> kms.httpClient(new Wrapper(stock, "PqTls")));
            call("nameless", url, kms -> kms.httpClient(new Wrapper(stock, null)));
            try (PqHttpClient ours = PqHttpClient.create();
                    KmsClient original = Driver.local(KmsClient.builder(), URI.create(url))
                            .httpClient(ours)
                            .build()) {
                attempt(
                        "own header",
                        () -> original.generateRandom(r -> r.numberOfBytes(1)
                                .overrideConfiguration(c -> c.putHeader("User-Agent", "md/http#Apache5"))));
                call(
                        "copied",
                        url,
                        kms -> kms.overrideConfiguration(
                                original.serviceClientConfiguration().overrideConfiguration()));
                call("wrapped", url, kms -> kms.httpClient(new Wrapper(ours, ours.clientName())));
            }
            call("other host", urls[1], kms -> {});

            PqEvidence evidence = PqEvidence.snapshot();
            System.out.println(evidence);
            evidence.uncovered()
                    .forEach(calls -> System.out.println(calls.service() + " " + calls.endpoint() + " " + calls.client()
                            + " " + calls.requests() + "/" + calls.stopped()));
            System.out.println("threads " + Thread.getAllStackTraces().keySet());
        }
    }

    private static TestEndpoint server() {
        TestCa ca = TestCa.create();
        return TestEndpoint.builder()
                .ca(ca)
                .certificate(ca.issue(KeyType.EC_P256, "localhost", "other.test"))
                .start();
    }

    private ChildJvm trusting(TestEndpoint server) throws Exception {
        Path store = TrustStores.write(folder.resolve("trust.p12"), "PKCS12", "secret".toCharArray(), server.ca());
        return new ChildJvm().flags("-Djavax.net.ssl.trustStore=" + store, "-Djavax.net.ssl.trustStorePassword=secret");
    }

    private String escapes(TestEndpoint server, String... flags) throws Exception {
        return trusting(server).flags(flags).run(Escapes.class, server.uri(), "https://other.test:" + server.port());
    }

    /** On a JDK with ML-KEM in its own TLS, the stock clients' requests are post-quantum too. */
    private static void assertRequests(TestEndpoint server, long ours, long others) {
        assertThat(server.counts().requests()).isEqualTo(ours + others);
        assertThat(server.counts().requestsByGroup().get("X25519MLKEM768")).isBetween(ours, ours + others);
    }

    @Test
    void withNoSettingEscapesAreCountedAndNothingElseHappens() throws Exception {
        try (TestEndpoint server = server()) {
            String output = escapes(server);

            assertThat(output)
                    .contains("NOT_POST_QUANTUM: requests 2 post-quantum, 0 classical, 0 without TLS, 7 not covered")
                    .doesNotContain("failed", "io.github.pqtls.internal", "pqtls-evidence", "pqtls-jmx");
            assertRequests(server, 2, 7);
        }
    }

    @Test
    void aSettingAloneWarnsOnceForEachServiceAndClient() throws Exception {
        try (TestEndpoint server = server()) {
            String output = escapes(server, "-Dpqtls.cipherPreference=require");

            assertThat(output.lines()
                            .filter(line -> line.contains(NOT_ENFORCED))
                            .map(line -> line.replaceAll(".*the HTTP client (\\w+),.*", "$1")
                                    .replace("5", "")))
                    .containsExactly("Apache", "NettyNio", "PqTls", "UNKNOWN");
            assertThat(output)
                    .contains(
                            SYNC_SWITCH.substring(2),
                            "async.service.impl=io.github.pqtls.PqSdkAsyncHttpService",
                            "that client's clientName()")
                    .containsPattern("Kms " + server.uri() + " Apache5? 3/0")
                    .contains("Kms " + server.uri() + " NettyNio 1/0")
                    .doesNotContain("failed");
            assertRequests(server, 2, 7);
        }
    }

    @Test
    void refuseStopsEachEscapeOnceAndLetsOtherHostsBe() throws Exception {
        try (TestEndpoint server = server()) {
            String output = escapes(server, "-Dpqtls.guard=refuse", "-Dpqtls.hostPreferences=other.test=prefer");

            for (String name : List.of("default", "async", "prefixed", "namesake", "nameless", "copied")) {
                assertThat(output)
                        .contains(name + " failed: io.github.pqtls.PqPolicyException: The guard refused a call to Kms");
            }
            assertThat(output)
                    .contains(
                            "own header was served",
                            "wrapped was served",
                            "other host was served",
                            "1 not covered, 6 stopped by the guard");
            assertRequests(server, 2, 1);
        }
    }

    /** Calls a hybrid, a classical and a refused endpoint, and reads the evidence in every way. */
    static final class Audited {
        public static void main(String[] arguments) throws Exception {
            Path recorded = Path.of(arguments[3]);
            try (Recording recording = new Recording()) {
                recording.start();
                for (String url : List.of(arguments[0], arguments[0], arguments[1], arguments[2], arguments[2])) {
                    call("call", url, kms -> {});
                }
                recording.dump(recorded);
            }
            RecordingFile.readAllEvents(recorded)
                    .forEach(event ->
                            System.out.println(event.getEventType().getName() + " " + event.getString("endpoint") + " "
                                    + event.getString(event.hasField("group") ? "group" : "reason")));

            ObjectName bean = new ObjectName("io.github.pqtls:type=Evidence");
            eventually(
                    () -> assertThat(ManagementFactory.getPlatformMBeanServer().isRegistered(bean))
                            .isTrue());
            for (String name : List.of("Verdict", "Headline", "PostQuantumRequests", "ClassicalRequests")) {
                System.out.println("JMX " + name + " "
                        + ManagementFactory.getPlatformMBeanServer().getAttribute(bean, name));
            }

            SimpleMeterRegistry registry = new SimpleMeterRegistry();
            new PqMeterBinder().bindTo(registry);
            try (PqHttpClient open = PqHttpClient.builder()
                    .trustedCertificates(Path.of(arguments[4]))
                    .build()) {
                open.warmUp(URI.create(arguments[0]), 1).join();
                System.out.println(registry.getMetersAsString());
            }

            // Like a server's graceful shutdown, it goes on after the file's own hook has ended.
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                try {
                    eventually(() -> assertThat(Path.of(System.getProperty("pqtls.evidenceFile")))
                            .content()
                            .contains("\"atExit\": true"));
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
                call("last", arguments[0], kms -> {});
                Runtime.getRuntime().halt(0);
            }));
        }
    }

    @Test
    void everyOutletAgreesWithTheServers() throws Exception {
        TestCa ca = TestCa.create();
        TestEndpoint.Builder servers =
                TestEndpoint.builder().ca(ca).certificate(ca.issue(KeyType.EC_P256, "localhost", "other.test"));
        Path file = folder.resolve("new/evidence.json");
        try (TestEndpoint hybrid = servers.start();
                TestEndpoint classical = servers.tls12Only().groups("x25519").start();
                TestEndpoint refused = servers.start()) {
            String lenient = "https://other.test:" + classical.port();
            String output = new ChildJvm()
                    .without("spring-context")
                    .flags(SYNC_SWITCH, "-Dpqtls.engine=BORINGSSL", "-Dpqtls.trustedCertificates=" + hybrid.caFile())
                    .flags("-Dpqtls.evidenceFile=" + file, "-Dpqtls.hostPreferences=other.test=prefer")
                    .run(
                            Audited.class,
                            hybrid.uri(),
                            lenient,
                            refused.uri(),
                            folder.resolve("events.jfr"),
                            hybrid.caFile());

            assertThat(hybrid.counts().requestsByGroup()).as(output).containsExactly(entry("X25519MLKEM768", 3L));
            assertThat(classical.counts().requestsByGroup()).containsExactly(entry("x25519", 1L));
            assertThat(refused.counts().requests()).isZero();
            long dials = refused.counts().accepted();
            assertThat(output)
                    .containsOnlyOnce("Refused a connection to " + refused.uri())
                    .contains("JMX Verdict NOT_POST_QUANTUM", "JMX PostQuantumRequests 2", "JMX ClassicalRequests 1")
                    .containsPattern("JMX Headline Some calls were classical.* Not watched: other libraries")
                    .contains("pqtls.requests(COUNTER)[group='X25519MLKEM768', protection='post-quantum']; count=2.0")
                    .contains("pqtls.requests(COUNTER)[group='x25519', protection='classical']; count=1.0")
                    .contains("pqtls.refusals(COUNTER)[]; count=" + dials, "[state='idle']; value=1.0");
            assertThat(output.lines().filter(line -> line.startsWith("io.github.pqtls.Handshake ")))
                    .map(line -> line.replaceFirst("\\S+ ", ""))
                    .containsExactlyInAnyOrder(
                            hybrid.uri() + " X25519MLKEM768", hybrid.uri() + " X25519MLKEM768", lenient + " x25519");
            assertThat(output.lines().filter(line -> line.startsWith("io.github.pqtls.Refusal " + refused.uri())))
                    .hasSize((int) dials);

            String json = Files.readString(file);
            String suite = hybrid.connections().get(0).cipherSuite();
            assertThat(JsonNode.parser().parse(json).asObject().get("endpoints").asArray())
                    .map(JsonNode::asObject)
                    .map(endpoint -> Stream.of("endpoint", "services", "traffic", "refusals")
                            .map(name -> endpoint.get(name).toString().replace("\"", ""))
                            .collect(Collectors.joining(" ")))
                    .containsExactly(
                            hybrid.uri()
                                    + " [Kms] [{engine: BORINGSSL,tlsVersion: TLS 1.3,group: X25519MLKEM768,postQuantum: true,cipherSuite: "
                                    + suite
                                    + ",serverKey: EC-256,authentication: CLASSICAL,requests: 3,handshakes: 3}, "
                                    + "{engine: CRT,tlsVersion: TLS 1.3,group: X25519MLKEM768,postQuantum: true,cipherSuite: "
                                    + suite
                                    + ",serverKey: unknown,authentication: UNKNOWN,requests: 0,handshakes: 1}] 0",
                            lenient
                                    + " [Kms] [{engine: BORINGSSL,tlsVersion: TLS 1.2,group: x25519,postQuantum: false,cipherSuite: "
                                    + classical.connections().get(0).cipherSuite()
                                    + ",serverKey: EC-256,authentication: CLASSICAL,requests: 1,handshakes: 1}] 0",
                            refused.uri() + " [Kms] [] " + dials);
            assertThat(json).containsPattern("\"version\": \"\\d+\\.").doesNotContain("GenerateRandom", "Credential");
        }
    }

    /** Runs {@link Unwatched} with the SDK in a parent loader that does not see the guard's file. */
    static final class Apart {
        public static void main(String[] arguments) throws Exception {
            Map<Boolean, List<URL>> ours = new HashMap<>(Map.of(true, new ArrayList<>(), false, new ArrayList<>()));
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
                ours.get(entry.matches(".*pq-(client|aws).*"))
                        .add(Path.of(entry).toUri().toURL());
            }
            ClassLoader sdk =
                    new URLClassLoader(ours.get(false).toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
            ClassLoader client = new URLClassLoader(ours.get(true).toArray(URL[]::new), sdk);
            Method main = client.loadClass(Unwatched.class.getName()).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) arguments);
        }
    }

    static final class Unwatched {
        public static void main(String[] arguments) {
            call("call", arguments[0], kms -> kms.httpClientBuilder(PqHttpClient.builder()));
            System.out.println(PqEvidence.snapshot());
        }
    }

    @Test
    void whereTheSdkDoesNotLoadTheGuardNothingIsProved() throws Exception {
        try (TestEndpoint server = server()) {
            assertThat(trusting(server).run(Apart.class, server.uri()))
                    .contains("UNKNOWN: requests 1 post-quantum", "Not watched: SDK calls through other HTTP clients");
        }
    }

    /** Ends as a killed process does, with no shutdown hook. */
    static final class Killed {
        public static void main(String[] arguments) throws Exception {
            for (int calls = 1; calls <= 2; calls++) {
                call("call", arguments[0], kms -> {});
                String counted = "\"requests\": " + calls;
                eventually(() -> assertThat(Path.of(arguments[1])).content().contains(counted));
            }
            Runtime.getRuntime().halt(0);
        }
    }

    @Test
    void theFileIsWrittenAtIntervalsAndAGuardThatIsOffStillCounts() throws Exception {
        try (TestEndpoint server = server()) {
            Path file = folder.resolve("evidence.json");
            String output = trusting(server)
                    .variable("PQTLS_EVIDENCE_FILE", file.toString())
                    .variable("PQTLS_EVIDENCE_INTERVAL", "1s")
                    .variable("PQTLS_GUARD", "off")
                    .flags(
                            "--limit-modules=java.base,java.logging,java.naming,java.xml,jdk.crypto.ec,jdk.net,java.desktop,java.security.jgss")
                    .run(Killed.class, server.uri(), file);

            assertThat(output).doesNotContain(NOT_ENFORCED, "failed");
            assertThat(file).content().contains("\"atExit\": false", "NOT_POST_QUANTUM");
            assertThat(server.counts().requests()).isEqualTo(2);
        }
    }
}
