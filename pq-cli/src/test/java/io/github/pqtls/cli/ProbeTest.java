package io.github.pqtls.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProbeTest {
    private static final TestCa CA = TestCa.create();

    @TempDir
    static Path folder;

    @Test
    void aPostQuantumServerGetsHandshakesOnly() {
        try (TestEndpoint server = server().start()) {
            JsonObject address =
                    address(endpoint(0, "POST_QUANTUM", server.uri().toString()));

            assertThat(address.get("tlsVersions")).hasToString("[\"TLS 1.2\",\"TLS 1.3\"]");
            assertThat(groups(address))
                    .containsExactly(
                            "X25519MLKEM768", "SecP256r1MLKEM768", "SecP384r1MLKEM1024", "x25519", "secp256r1");
            assertThat(address.getAsJsonArray("untestedGroups")).isEmpty();
            assertThat(address.get("resumption").getAsBoolean()).isTrue();
            assertThat(text(address.getAsJsonObject("certificate"), "key")).isEqualTo("RSA-2048");
            JsonObject client = address.getAsJsonObject("defaultClient");
            assertThat(client.get("postQuantum").getAsInt()).isEqualTo(20);
            assertThat(client.get("helloRetryRequest").getAsBoolean()).isFalse();
            assertThat(client.get("bytesSent").getAsInt())
                    .isGreaterThanOrEqualTo(client.get("clientHelloBytes").getAsInt());
            assertThat(server.counts().requests()).isZero();
        }
    }

    @Test
    void theTableShowsARetryAndNoResumption() {
        try (TestEndpoint server = server().groups("SecP256r1MLKEM768", "x25519")
                .sessionTickets(false)
                .certificate(CA.issue(KeyType.EC_P256, "localhost"))
                .start()) {
            Run run = probe("--samples", "2", "localhost:" + server.port());

            assertThat(run.exit()).isZero();
            assertThat(run.out())
                    .contains(server.uri() + ": post-quantum", "Groups: SecP256r1MLKEM768, x25519")
                    .containsPattern("SecP256r1MLKEM768 2/2 +yes +no +[\\d.]+ m?s +\\d+/\\d+ +EC-256");
        }
    }

    @Test
    void classicalOnly() {
        try (TestEndpoint server = server().groups("x25519", "secp256r1").start()) {
            JsonObject endpoint = endpoint(1, "CLASSICAL_ONLY", server.uri().toString());

            assertThat(groups(address(endpoint))).containsExactly("x25519", "secp256r1");
            assertThat(text(endpoint, "remedy")).startsWith("Enable X25519MLKEM768");
        }
    }

    @Test
    void aServerThatPrefersAClassicalGroupIsJudgedByTheEngineThatStandsIn() {
        try (TestEndpoint server =
                server().groups("secp256r1", "X25519MLKEM768").start()) {
            JsonObject endpoint = endpoint(0, "POST_QUANTUM", server.uri().toString());

            assertThat(text(endpoint, "reason")).contains("negotiated X25519MLKEM768", "needs BORINGSSL");
        }
    }

    @Test
    void aServerWhoseOnlyPostQuantumGroupIsInNoPresetGetsAnEngineNamed() {
        try (TestEndpoint server = server().groups("secp256r1", "MLKEM1024").start()) {
            JsonObject endpoint = endpoint(1, "CLASSICAL_ONLY", server.uri().toString());

            assertThat(text(endpoint, "reason")).contains("Yet it accepts MLKEM1024");
            assertThat(text(endpoint, "remedy")).contains("engine(TlsEngine.BORINGSSL)", "in no preset");
        }
    }

    @Test
    void noTls13() {
        try (TestEndpoint server = server().tls12Only().start()) {
            JsonObject endpoint = endpoint(1, "NO_TLS_1_3", server.uri().toString());

            assertThat(address(endpoint).get("tlsVersions")).hasToString("[\"TLS 1.2\"]");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 5})
    void aMixedFleetBehindOneAddressKeepsItsListOfGroups(int every) {
        try (TestEndpoint server = server().classicalEvery(every).start()) {
            JsonObject address = address(endpoint(1, "MIXED_FLEET", server.uri().toString()));

            assertThat(address.getAsJsonObject("defaultClient").get("refused").getAsInt())
                    .isPositive();
            assertThat(groups(address))
                    .containsExactly(
                            "X25519MLKEM768", "SecP256r1MLKEM768", "SecP384r1MLKEM1024", "x25519", "secp256r1");
        }
    }

    @Test
    void addressesThatDifferAreAMixedFleetAndADeadOneLeavesItOpen() {
        try (TestEndpoint good = node(2).start()) {
            String name = "two.test:" + good.port();
            try (TestEndpoint old = node(3).port(good.port()).groups("x25519").start()) {
                assertThat(text(endpoint(1, "MIXED_FLEET", "--samples", "2", name), "reason"))
                        .contains("127.0.0.3: classical only", "127.0.0.2: post-quantum");
                assertThat(old.counts().requests()).isZero();
            }
            assertThat(text(endpoint(2, "UNREACHABLE", "--samples", "2", name), "reason"))
                    .contains("127.0.0.3: unreachable");
        }
    }

    @Test
    void anIpVersionThatDoesNotConnectIsLeftOut() {
        try (TestEndpoint server =
                server().certificate(CA.issue(KeyType.EC_P256, "dual.test")).start()) {
            assertThat(text(endpoint(0, "POST_QUANTUM", "--samples", "2", "dual.test:" + server.port()), "reason"))
                    .contains("Left out", "::1");
        }
    }

    @Test
    void aDroppedHelloIsJudgedByTheDefaultClientAndTriedOnlyTwice() {
        try (TestEndpoint server = server().maxClientHelloSize(1400).start()) {
            JsonObject endpoint = endpoint(
                    1, "LARGE_HELLO_DROPPED", "--timeout", "4s", server.uri().toString());

            assertThat(text(endpoint, "reason"))
                    .containsPattern("CRT, 14\\d\\d bytes.*classical one of \\d{3} bytes.*BORINGSSL \\(1\\d{3} bytes");
            assertThat(address(endpoint)
                            .getAsJsonObject("defaultClient")
                            .get("samples")
                            .getAsInt())
                    .isEqualTo(2);
            assertThat(address(endpoint).get("untestedGroups").toString()).contains("SecP384r1MLKEM1024");
        }
    }

    @Test
    void eachCertificateProblemHasItsOwnReason() {
        try (TestEndpoint stranger = TestEndpoint.start();
                TestEndpoint expired =
                        server().certificate(CA.issueExpired("localhost")).start();
                TestEndpoint hybridOnly = server().groups("X25519MLKEM768").start()) {
            assertThat(text(endpoint(2, "CERTIFICATE_PROBLEM", stranger.uri().toString()), "reason"))
                    .contains("is not trusted", "--ca");
            assertThat(text(endpoint(2, "CERTIFICATE_PROBLEM", expired.uri().toString()), "reason"))
                    .contains("expired at");
            assertThat(text(endpoint(2, "CERTIFICATE_PROBLEM", "other.test:" + hybridOnly.port()), "reason"))
                    .contains("not for the host name other.test");
        }
    }

    @Test
    void aSilentPortAndAnUnknownNameAreUnreachable() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            assertThat(text(
                            endpoint(2, "UNREACHABLE", "--timeout", "300ms", "localhost:" + silent.getLocalPort()),
                            "reason"))
                    .contains("within 300 ms");
        }
        assertThat(text(endpoint(2, "UNREACHABLE", "missing.test"), "reason")).contains("does not resolve");
    }

    @Test
    void notPostQuantumWinsOverCouldNotTell() throws IOException {
        Path list = Files.writeString(folder.resolve("list"), "missing.test\nhttp://other.test\nMISSING.test:443\n");

        Run run = probe("--parallel", "1", "--file", list.toString());

        assertThat(run.exit()).isEqualTo(1);
        assertThat(run.out())
                .containsPattern("VERDICT\\s+https://missing.test +unreachable\\s+http://other.test +no TLS 1.3\\s*$");
    }

    @Test
    void aProxyGetsThePasswordAndTheOutputDoesNot() throws IOException {
        try (TestEndpoint server = server().certificate(CA.issue(KeyType.EC_P256, "behind.test"))
                        .start();
                TunnelProxy proxy = new TunnelProxy("me:s3cret", server.port())) {
            Run run = probe("--samples", "2", "--proxy", "http://me:s3cret@localhost:" + proxy.port(), "behind.test");
            Run wrong = probe("--json", "--proxy", "me:s3cret2@localhost:" + proxy.port(), "behind.test");

            assertThat(run.out()).contains("through the proxy http://localhost:" + proxy.port() + ": post-quantum");
            assertThat(wrong.out()).contains("UNREACHABLE", "407");
            assertThat(run.out() + wrong.out()).doesNotContain("s3cret");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --json | Name what to probe
            --service kms | --service and --region go together
            --fips other.test | --fips applies
            --samples 0 other.test | --samples must be
            --timeout 5 other.test | 250ms
            --ca missing.pem other.test | missing.pem does not exist
            --file missing.txt | missing.txt does not exist
            other.test:99999 | port from 1 to 65535
            a\033[2Jb.test | a<U+001B>[2Jb.test
            https://me:s3cret@other.test | has a user name
            --proxy socks5://me:s3cret@other.test other.test | --proxy is not
            --proxi=http://me:s3cret@other.test | Unknown option
            """)
    void badInputIsNamed(String arguments, String message) {
        Run run = Run.of(("probe " + arguments).split(" ", -1));

        assertThat(run.exit()).isEqualTo(64);
        assertThat(run.err()).contains(message).doesNotContain("s3cret", "\033");
    }

    private static TestEndpoint.Builder server() {
        return TestEndpoint.builder().ca(CA);
    }

    @Test
    void anMlDsaServerIsPostQuantumAndItsGroupsAreFound() {
        try (TestEndpoint server = server().groups("X25519MLKEM768", "MLKEM1024")
                .certificate(CA.issue(KeyType.ML_DSA_65, "localhost"))
                .start()) {
            JsonObject endpoint =
                    endpoint(0, "POST_QUANTUM", "--samples", "2", server.uri().toString());

            assertThat(text(endpoint, "reason")).contains("needs BOUNCY_CASTLE");
            assertThat(groups(address(endpoint))).containsExactly("X25519MLKEM768", "MLKEM1024");
            assertThat(address(endpoint).get("untestedGroups")).hasToString("[\"X25519Kyber768Draft00\"]");
            assertThat(address(endpoint).get("defaultClient").toString())
                    .contains("\"serverKey\":\"ML-DSA-65\",\"authentication\":\"CLASSICAL\"");

            assertThat(text(
                            endpoint(
                                    1,
                                    "REFUSED",
                                    "--samples",
                                    "2",
                                    "--preference",
                                    "require+ML-DSA",
                                    server.uri().toString()),
                            "reason"))
                    .contains("signed with SHA256", "ML-DSA-65, classical");
        }
    }

    @Test
    void aLargerHelloThatIsDroppedIsNotTakenForARefusal() {
        try (TestEndpoint server = server().maxClientHelloSize(1750).start()) {
            assertThat(text(
                            endpoint(
                                    1,
                                    "LARGE_HELLO_DROPPED",
                                    "--timeout",
                                    "2s",
                                    "--preference",
                                    "SecP384r1MLKEM1024",
                                    "localhost:" + server.port()),
                            "reason"))
                    .doesNotContain("BORINGSSL");
        }
    }

    @Test
    void anotherPreferenceJudgesDifferently() {
        try (TestEndpoint classical = server().groups("x25519").start();
                TestEndpoint hybrid = server().start()) {
            JsonObject lenient = endpoint(
                    0,
                    "ACCEPTED_CLASSICAL",
                    "--samples",
                    "2",
                    "--preference",
                    "prefer",
                    "localhost:" + classical.port());
            assertThat(address(lenient).get("defaultClient").toString()).contains("\"postQuantum\":0,\"classical\":2");

            endpoint(1, "CLASSICAL_ONLY", "--samples", "2", "--preference", "cnsa2", "localhost:" + classical.port());
            assertThat(text(
                            endpoint(
                                    1,
                                    "REFUSED",
                                    "--samples",
                                    "2",
                                    "--preference",
                                    "cnsa2",
                                    "localhost:" + hybrid.port()),
                            "reason"))
                    .contains("accepts [MLKEM1024]", "RSA-2048, classical");
        }
        assertThat(probe("--preference", "cnsa3", "localhost:1"))
                .matches(run -> run.exit() == 64 && run.err().contains("cnsa2"));
    }

    private static QuicServer quic(QuicServer.Path path, String... groups) {
        return new QuicServer(CA.issue(KeyType.EC_P256, "localhost"), path, groups);
    }

    @Test
    void quicFindsTheGroupsOneAtATimeAndChecksTheHostName() {
        try (QuicServer server = quic(QuicServer.Path.CLEAR, "X25519MLKEM768", "P-256")) {
            assertThat(text(endpoint(2, "CERTIFICATE_PROBLEM", "--quic", "other.test:" + server.port()), "reason"))
                    .contains("not for the host name other.test");
            assertThat(server.handshakes).hasValue(0);

            JsonObject address = address(endpoint(0, "POST_QUANTUM", "--quic", server.name()));

            assertThat(groups(address)).containsExactly("X25519MLKEM768", "secp256r1");
            assertThat(address.getAsJsonObject("defaultClient")
                            .get("clientHelloBytes")
                            .getAsInt())
                    .isGreaterThan(1500);
            assertThat(text(address.getAsJsonObject("certificate"), "key")).isEqualTo("EC-256");
            assertThat(server.handshakes).hasPositiveValue();
        }
    }

    @Test
    void quicTellsAClassicalServerALostDatagramABlockedPathAndAClosedPortApart() {
        try (QuicServer server = quic(QuicServer.Path.CLEAR, "X25519")) {
            assertThat(groups(address(endpoint(1, "CLASSICAL_ONLY", "--quic", "--samples", "1", server.name()))))
                    .containsExactly("x25519");
        }
        try (QuicServer server = quic(QuicServer.Path.LOSES_THE_SECOND, "X25519MLKEM768", "X25519")) {
            assertThat(text(endpoint(1, "LARGE_HELLO_DROPPED", "--quic", "--timeout", "2s", server.name()), "reason"))
                    .contains("the second is being lost");
        }
        try (QuicServer server = quic(QuicServer.Path.CLEAR, "P-521")) {
            assertThat(text(endpoint(2, "UNREACHABLE", "--quic", "--samples", "1", server.name()), "reason"))
                    .contains("refused every group");
        }
        String gone;
        try (QuicServer server = quic(QuicServer.Path.BLOCKS_UDP, "X25519MLKEM768")) {
            gone = server.name();
            assertThat(text(endpoint(2, "UNREACHABLE", "--quic", "--timeout", "300ms", gone), "reason"))
                    .contains("no datagram came back");
        }
        assertThat(text(endpoint(2, "UNREACHABLE", "--quic", gone), "reason")).contains("nothing listens");
    }

    @Test
    void whatQuicCannotDoIsBadInput() {
        assertThat(probe("--quic", "--preference", "cnsa2", "localhost:1").err())
                .contains("no ML-DSA");
        assertThat(probe("--quic", "--proxy", "http://localhost:1", "localhost:1")
                        .err())
                .contains("cannot go through an HTTP proxy");
    }

    private static TestEndpoint.Builder node(int last) {
        return server().certificate(CA.issue(KeyType.EC_P256, "two.test"))
                .bindAddress(new InetSocketAddress("127.0.0." + last, 0).getAddress());
    }

    private static Run probe(String... arguments) {
        List<String> all = new ArrayList<>(
                List.of("probe", "--ca", CA.writePem(folder.resolve("ca.pem")).toString()));
        all.addAll(List.of(arguments));
        if (!all.contains("--proxy")) {
            all.add("--proxy=none");
        }
        if (!all.contains("--timeout")) {
            all.add("--timeout=30s");
        }
        return Run.of(all.toArray(String[]::new));
    }

    private static JsonObject endpoint(int exit, String verdict, String... arguments) {
        Run run = probe(Stream.concat(Stream.of("--json"), Stream.of(arguments)).toArray(String[]::new));
        assertThat(run.exit()).as("%s", run).isEqualTo(exit);
        JsonObject endpoint = JsonParser.parseString(run.out())
                .getAsJsonObject()
                .getAsJsonArray("endpoints")
                .get(0)
                .getAsJsonObject();
        assertThat(text(endpoint, "verdict")).as("%s", run).isEqualTo(verdict);
        return endpoint;
    }

    private static JsonObject address(JsonObject endpoint) {
        return endpoint.getAsJsonArray("addresses").get(0).getAsJsonObject();
    }

    private static List<String> groups(JsonObject address) {
        return address.getAsJsonArray("groups").asList().stream()
                .map(JsonElement::getAsString)
                .toList();
    }

    private static String text(JsonObject object, String field) {
        return object.get(field).getAsString();
    }
}
