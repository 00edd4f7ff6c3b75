package io.github.pqtls.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.testkit.TestEndpoint;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Unmodified clients under the agent, each against a hybrid, a classical and a TLS 1.2 server. */
@Timeout(240)
class AgentMatrixTest {
    private static final String HYBRID = "tlsv1.3 x25519mlkem768";

    /** A part of each client's name in the evidence. The others are all Netty's. */
    private static final Map<String, String> LIBRARIES = Map.ofEntries(
            Map.entry("URL_CONNECTION", "java.net.URLConnection"),
            Map.entry("JDK_HTTP_CLIENT", "java.net.http"),
            Map.entry("OKHTTP", "okhttp3"),
            Map.entry("APACHE_4", "org.apache.http"),
            Map.entry("APACHE_5", "org.apache.hc"),
            Map.entry("GRPC", "io.grpc"),
            Map.entry("SDK_1", "com.amazonaws"),
            Map.entry("RELOCATED_SDK_2", "vendor.awssdk"),
            Map.entry("GOOGLE_TOKEN", "com.google.auth"),
            Map.entry("POSTGRES", "org.postgresql"),
            Map.entry("MYSQL", "com.mysql"),
            Map.entry("JEDIS", "redis.clients"),
            Map.entry("LETTUCE", "lettuce"),
            Map.entry("KAFKA", "org.apache.kafka"));

    private static TestEndpoint trusted;
    private static ManyServers servers;

    @BeforeAll
    @Timeout(240)
    static void start(@TempDir Path folder) throws Exception {
        trusted = TestEndpoint.builder().ca(Pki.CA).start();
        servers = new ManyServers(folder, trusted);
    }

    @AfterAll
    static void stop() {
        trusted.close();
        if (servers != null) {
            servers.close();
        }
    }

    @ParameterizedTest(name = "hybrid JDK {0}, guard {1}")
    @CsvSource({"false, warn", "false, refuse", "true, warn", "true, refuse"})
    void theEvidenceAgreesWithEachServer(boolean hybridJdk, String guard, @TempDir Path folder) throws Exception {
        servers.forget();

        String output = Clients.run(
                hybridJdk ? Jvm.hybrid() : Jvm.OWN,
                folder,
                trusted,
                List.of(Evidence.AGENT, "-Dpqtls.guard=" + guard),
                servers.calls.stream().map(ManyServers.Call::argument).toList());

        Evidence evidence = Evidence.in(folder);
        SoftAssertions all = new SoftAssertions();
        for (ManyServers.Call call : servers.calls) {
            all.assertThatCode(
                            () -> check(call, guard.equals("refuse"), outcome(output, call), evidence.at(call.port())))
                    .as("%s", call)
                    .doesNotThrowAnyException();
        }
        all.assertAll();
        assertThat(evidence.problems()).isEmpty();
        assertThat(servers.calls.stream().flatMap(call -> evidence.at(call.port()).stream()))
                .containsExactlyInAnyOrderElementsOf(evidence.rows());
        assertThat(evidence.exitCode()).isEqualTo(guard.equals("refuse") ? 0 : 1);
        // Those on BoringSSL are post-quantum on any JDK, and on the hybrid JDK all are.
        assertThat(servers.calls.stream()
                        .filter(call -> call.tls() == ServerTls.HYBRID)
                        .filter(call -> hybridJdk || call.client().endsWith("BORINGSSL")))
                .allSatisfy(call -> assertThat(seen(call)).containsExactly(HYBRID));
    }

    @ParameterizedTest
    @ValueSource(ints = {17, 21})
    void upgradedEveryClientIsPostQuantumWhereItsServerIsAndWorksWhereNot(int jdk, @TempDir Path folder)
            throws Exception {
        servers.forget();
        String output = Clients.run(
                jdk == 17 ? Jvm.OWN : Jvm.jdk21(),
                folder,
                trusted,
                List.of(Evidence.UPGRADE),
                servers.calls.stream().map(ManyServers.Call::argument).toList());

        Evidence evidence = Evidence.in(folder, 1);
        SoftAssertions all = new SoftAssertions();
        for (ManyServers.Call call : servers.calls) {
            all.assertThatCode(() -> {
                        check(call, false, outcome(output, call), evidence.at(call.port()));
                        if (call.tls() == ServerTls.HYBRID) {
                            assertThat(seen(call)).containsExactly(HYBRID);
                        } else {
                            assertThat(evidence.at(call.port()))
                                    .map(Evidence.Row::cause)
                                    .containsOnly("SERVER");
                        }
                        if (Set.of("JDK_HTTP_CLIENT", "OKHTTP", "GRPC").contains(call.client())) {
                            assertThat(servers.lastHttpVersionAt(call.port())).isEqualTo("HTTP/2.0");
                        }
                    })
                    .as("%s", call)
                    .doesNotThrowAnyException();
        }
        all.assertAll();
        assertThat(evidence.problems()).isEmpty();
    }

    private static void check(ManyServers.Call call, boolean refusing, String outcome, List<Evidence.Row> rows) {
        assertThat(rows).isNotEmpty().allSatisfy(row -> {
            assertThat(row.endpoint()).isEqualTo("localhost:" + call.port());
            assertThat(row.library()).contains(LIBRARIES.getOrDefault(call.client(), "netty"));
            assertThat(row.cipherSuite()).startsWith("TLS_");
        });
        Set<String> seen = seen(call);
        if (refusing && (call.tls() != ServerTls.HYBRID || !seen.contains(HYBRID))) {
            assertThat(seen).isEmpty();
            assertThat(rows).map(Evidence.Row::kind).containsOnly("REFUSED");
            assertThat(outcome)
                    .contains("refused a connection to localhost:" + call.port(), "group x25519", "localhost=prefer");
            return;
        }
        assertThat(outcome).isEqualTo("worked");
        // A resumed TLS 1.2 session has no key exchange to read, and its server remembers the first one's.
        assertThat(rows)
                .filteredOn(
                        row -> call.tls() != ServerTls.TLS_1_2 || !row.group().equals("none"))
                .map(row -> (row.tlsVersion().replace(" ", "v") + " " + row.group()).toLowerCase(Locale.ROOT))
                .hasSameElementsAs(seen);
        assertThat(rows).map(Evidence.Row::kind).containsOnly(seen.contains(HYBRID) ? "POST_QUANTUM" : "CLASSICAL");
        if (call.tls() == ServerTls.HYBRID && !seen.contains(HYBRID)) {
            assertThat(rows).map(Evidence.Row::cause).containsOnly("CLIENT");
        } else if (call.client().endsWith("BORINGSSL") && call.tls() != ServerTls.HYBRID) {
            assertThat(rows).map(Evidence.Row::cause).containsOnly("SERVER");
        }
    }

    private static Set<String> seen(ManyServers.Call call) {
        return servers.seenAt(call.port()).stream()
                .map(line -> line.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }

    private static String outcome(String output, ManyServers.Call call) {
        return output.lines()
                .filter(line -> line.startsWith(call.argument() + " "))
                .map(line -> line.substring(call.argument().length() + 1))
                .findFirst()
                .orElse("no outcome");
    }
}
