package io.github.pqtls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.pqtls.support.ChildJvm;
import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.support.OddServer;
import io.github.pqtls.support.ThisJdk;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.ServerConnection;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to the JDK's TLS. The other tests run it as they do every engine. */
class JdkEngineTest {
    @Test
    void anOlderJdkFailsInBuildAndNamesTheVersionsThatCan() {
        assumeFalse(ThisJdk.HAS_HYBRID);
        CipherPreference hybridLast = CipherPreference.builder()
                .groups(NamedGroup.X25519, NamedGroup.X25519_MLKEM768)
                .build();
        for (CipherPreference preference :
                List.of(CipherPreference.requirePostQuantum(), CipherPreference.preferPostQuantum(), hybridLast)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(PqHttpClient.builder().engine(TlsEngine.JDK).cipherPreference(preference)::build)
                    .withMessageContainingAll("JDK " + Runtime.version(), "25.0.5", "27", "Name one that can");
        }
    }

    @Test
    void everyJdkServesTheClassicalPresetAndNoOtherGroup() throws Exception {
        Consumer<PqClientBuilder<?>> classical = o -> o.cipherPreference(CipherPreference.classical());
        try (TestEndpoint usual = TestEndpoint.builder().groups("x25519").start();
                TestEndpoint other =
                        TestEndpoint.builder().groups("X25519MLKEM768").start();
                Driver served = new Driver(Flavor.JDK_SYNC, usual, classical);
                Driver refused = new Driver(Flavor.JDK_SYNC, other, classical)) {
            served.kms(1);

            assertThatThrownBy(() -> refused.kms(1)).isInstanceOf(PqPolicyException.class);
            assertThat(usual.counts().requestsByGroup()).containsExactly(entry("x25519", 1L));
            assertThat(other.counts().requests()).isZero();
        }
    }

    @Test
    @EnabledForJreRange(max = JRE.JAVA_19)
    void aJdkThatCannotLimitItsOfferSaysSo() {
        CipherPreference p384 =
                CipherPreference.builder().groups(NamedGroup.SECP384R1).build();

        assertThatIllegalArgumentException()
                .isThrownBy(PqHttpClient.builder().engine(TlsEngine.JDK).cipherPreference(p384)::build)
                .withMessageContaining("out of its offer");
    }

    /** Under a lenient preference it would offer the classical groups alone, and the server would get the blame. */
    @ParameterizedTest
    @ValueSource(strings = {"X25519MLKEM768", "SecP384r1MLKEM1024"})
    void aJvmThatDisablesAHybridDoesNotGetThisEngine(String group, @TempDir Path folder) throws Exception {
        assumeTrue(ThisJdk.HAS_HYBRID);
        Path policy = Files.writeString(folder.resolve("policy"), "jdk.tls.disabledAlgorithms=" + group);
        try (TestEndpoint server = TestEndpoint.start()) {
            String output = new ChildJvm()
                    .flags("-Djava.security.properties=" + policy)
                    .run(WholeJvmTest.Calls.class, server.uri(), server.caFile(), "JDK");

            assertThat(output).contains("The engine JDK cannot be used", "jdk.tls.disabledAlgorithms");
            assertThat(server.counts().accepted()).isZero();
        }
    }

    @Test
    void itServesWithNoNativeLibraryAndNoBouncyCastle() throws Exception {
        assumeTrue(ThisJdk.HAS_HYBRID);
        try (TestEndpoint server = TestEndpoint.start()) {
            String output = new ChildJvm()
                    .without("aws-crt", "pq-boringssl", "bctls", "bcprov", "bcutil")
                    .run(WholeJvmTest.Calls.class, server.uri(), server.caFile(), "automatic");
            Path nowhere = server.caFile().resolve("tmp");

            assertThat(output).contains("served on JDK").doesNotContain("restricted method");
            assertThat(new ChildJvm()
                            .flags("-Djava.io.tmpdir=" + nowhere, "-Dio.netty.native.workdir=" + nowhere)
                            .run(WholeJvmTest.Calls.class, server.uri(), server.caFile(), "automatic"))
                    .contains("CRT is passed over", "BORINGSSL is passed over", "java.io.tmpdir", "served on JDK");
            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 2L));
        }
    }

    @ParameterizedTest
    @CsvSource({"EC, 521", "Ed25519, 255"})
    void itReachesServerKeysThatBoringSslCannot(String algorithm, int size, @TempDir Path folder) throws Exception {
        assumeTrue(ThisJdk.HAS_HYBRID);
        KeyPairGenerator keys = KeyPairGenerator.getInstance(algorithm);
        keys.initialize(size);
        try (OddServer server = new OddServer(folder, 0, List.of("localhost"), keys.generateKeyPair());
                Driver driver = server.client(TlsEngine.JDK, "localhost")) {
            driver.get("/");

            assertThat(server.requests).hasSize(1);
            assertThat(driver.handshakes).extracting(Handshake::group).containsExactly(NamedGroup.X25519_MLKEM768);
        }
    }

    @Test
    void itLimitsTheCipherSuites() throws Exception {
        assumeTrue(ThisJdk.HAS_HYBRID);
        String suite = "TLS_CHACHA20_POLY1305_SHA256";
        CipherPreference only = CipherPreference.builder()
                .groups(NamedGroup.X25519_MLKEM768)
                .cipherSuites(suite)
                .build();
        try (TestEndpoint server = TestEndpoint.start();
                Driver driver = new Driver(Flavor.JDK_SYNC, server, o -> o.cipherPreference(only))) {
            driver.kms(1);

            assertThat(server.connections())
                    .extracting(ServerConnection::cipherSuite)
                    .containsExactly(suite);
        }
    }

    /** The gate reads only the first handshake, and the JDK would agree to a second. */
    @Test
    void aTls12ServerCannotRenegotiate() throws Exception {
        TestCa ca = TestCa.create();
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(ca.issue(KeyType.EC_P256, "localhost").keyManagers(), null, null);
        try (ServerSocket listener =
                        context.getServerSocketFactory().createServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Driver driver = new Driver(
                        Flavor.JDK_SYNC,
                        URI.create("https://localhost:" + listener.getLocalPort()),
                        o -> o.cipherPreference(CipherPreference.classical())
                                .tlsTrustManagersProvider(ca::trustManagers))) {
            CompletableFuture<?> call = driver.start("/");
            try (SSLSocket socket = (SSLSocket) listener.accept()) {
                socket.setEnabledProtocols(new String[] {"TLSv1.2"});
                socket.setSoTimeout(20_000);
                assertThat(socket.getInputStream().read(new byte[4096])).isPositive();
                SSLSession first = socket.getSession();
                first.invalidate();
                socket.startHandshake();
                // The read drives the second handshake, and may end in either way.
                var unused = catchThrowable(socket.getInputStream()::read);

                assertThat(socket.getSession())
                        .matches(now -> now.equals(first) || !now.isValid(), "is no new session");
                assertThatThrownBy(() -> Driver.result(call))
                        .isInstanceOf(IOException.class)
                        .hasMessageNotContaining("readTimeout");
            }
        }
    }
}
