package io.github.pqtls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.github.pqtls.support.ChildJvm;
import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.support.TestProxy;
import io.github.pqtls.support.ThisJdk;
import io.github.pqtls.support.TrustStores;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestEndpoint;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Provider;
import java.security.Security;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;

/** What depends on a JVM's flags, class path and environment. */
@EnabledIfSystemProperty(named = "tests.full", matches = "true")
class WholeJvmTest {
    private static final String SYNC_SWITCH =
            "-Dsoftware.amazon.awssdk.http.service.impl=io.github.pqtls.PqSdkHttpService";
    private static final String ASYNC_SWITCH =
            "-Dsoftware.amazon.awssdk.http.async.service.impl=io.github.pqtls.PqSdkAsyncHttpService";

    /** Calls a URL once for each engine named, or "automatic". It closes no client, and main just returns. */
    static final class Calls {
        public static void main(String[] arguments) {
            Provider[] providers = Security.getProviders();
            for (String name : List.of(arguments).subList(2, arguments.length)) {
                try {
                    Driver driver = new Driver(
                            Flavor.CRT_SYNC,
                            URI.create(arguments[0]),
                            o -> o.minIdleConnections(1)
                                    .engine(name.equals("automatic") ? null : TlsEngine.valueOf(name))
                                    .trustedCertificates(arguments[1].isEmpty() ? null : Path.of(arguments[1])));
                    driver.get("/");
                    System.out.println("served on " + driver.client.engine());
                } catch (Exception e) {
                    System.out.println("failed: " + e.getMessage());
                }
            }
            assertThat(Security.getProviders()).isEqualTo(providers);
        }
    }

    /** An application that knows nothing of pq-tls. */
    static final class Unchanged {
        public static void main(String[] urls) {
            for (String url : urls) {
                try (KmsClient sync = Driver.local(KmsClient.builder(), URI.create(url))
                                .build();
                        KmsAsyncClient async = Driver.local(KmsAsyncClient.builder(), URI.create(url))
                                .build()) {
                    sync.generateRandom(r -> r.numberOfBytes(1));
                    async.generateRandom(r -> r.numberOfBytes(1)).join();
                    System.out.println("served " + url);
                } catch (RuntimeException e) {
                    System.out.println("failed: " + e);
                }
            }
        }
    }

    private static TestEndpoint.Builder server() {
        TestCa ca = TestCa.create();
        return TestEndpoint.builder()
                .ca(ca)
                .certificate(ca.issue(KeyType.EC_P256, "localhost", "kms.test", "other.test"));
    }

    private static String[] trustStore(TestEndpoint server, Path folder) throws Exception {
        Path file = TrustStores.write(folder.resolve("trust.p12"), "PKCS12", "secret".toCharArray(), server.ca());
        return new String[] {"-Djavax.net.ssl.trustStore=" + file, "-Djavax.net.ssl.trustStorePassword=secret"};
    }

    @Test
    void theJvmsTrustStoreIsUsedItsNamedGroupsDowngradeNothingAndItExitsWithClientsOpen(@TempDir Path folder)
            throws Exception {
        try (TestEndpoint server = server().start()) {
            String output = new ChildJvm()
                    .flags(trustStore(server, folder))
                    .flags("-Djdk.tls.namedGroups=x25519")
                    .variable("SSL_CERT_FILE", folder.resolve("none").toString())
                    .variable("SSL_CERT_DIR", folder.resolve("none").toString())
                    .run(Calls.class, server.uri(), "", "CRT", "BORINGSSL", "BOUNCY_CASTLE", "JDK");

            assertThat(server.counts().requestsByGroup())
                    .as(output)
                    .containsExactly(entry("X25519MLKEM768", ThisJdk.HAS_HYBRID ? 4L : 3L));
        }
    }

    @Test
    void theOperatingSystemsCasAreNotTrustedBesideTheGivenOnes(@TempDir Path folder) throws Exception {
        try (TestEndpoint server = server().start()) {
            String output = new ChildJvm()
                    .variable("SSL_CERT_FILE", server.caFile().toString())
                    .run(Calls.class, server.uri(), TestCa.create().writePem(folder.resolve("other.pem")), "CRT");

            assertThat(output).contains("is not trusted");
            assertThat(server.counts().requests()).isZero();
        }
    }

    @Test
    void anExcludedLibraryMeansTheNextEngineLoggedOnce() throws Exception {
        try (TestEndpoint server = server().start()) {
            String output = new ChildJvm()
                    .without("aws-crt")
                    .run(Calls.class, server.uri(), server.caFile(), "automatic", "automatic", "CRT");

            assertThat(output)
                    .containsOnlyOnce("CRT is passed over")
                    .contains("served on BORINGSSL", "cannot be used", "not on the class path");
            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 2L));
        }
    }

    @Test
    void withNowhereToUnpackNativeCodeBouncyCastleServesAndWithoutItTheErrorHasTheRemedy() throws Exception {
        assumeFalse(ThisJdk.HAS_HYBRID, "JdkEngineTest has this case for such a JDK.");
        // Not even root can write below a file.
        try (TestEndpoint server = server().start()) {
            Path nowhere = server.caFile().resolve("tmp");
            ChildJvm jvm = new ChildJvm().flags("-Djava.io.tmpdir=" + nowhere, "-Dio.netty.native.workdir=" + nowhere);

            assertThat(jvm.run(Calls.class, server.uri(), server.caFile(), "automatic"))
                    .contains("CRT is passed over", "BORINGSSL is passed over", "served on BOUNCY_CASTLE");
            assertThat(jvm.without("bctls").run(Calls.class, server.uri(), server.caFile(), "automatic"))
                    .contains("No TLS engine can be used", "java.io.tmpdir", "org.bouncycastle:bctls-jdk18on");
            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 1L));
        }
    }

    @Test
    void anMlDsaServerIsReachedWithBouncyCastleAndWithoutItTheErrorSaysWhatToAdd() throws Exception {
        try (TestEndpoint server = TestEndpoint.builder()
                .certificate(TestCa.create(KeyType.ML_DSA_65).issue(KeyType.ML_DSA_65, "localhost"))
                .start()) {
            ChildJvm jvm = new ChildJvm();

            assertThat(jvm.run(Calls.class, server.uri(), server.caFile(), "automatic"))
                    .contains("served");
            assertThat(jvm.without("bctls", "bcprov", "bcutil")
                            .run(Calls.class, server.uri(), server.caFile(), "automatic"))
                    .contains("only key is", "ML-DSA, it needs", "add org.bouncycastle:bctls-jdk18on");
            assertThat(server.counts().requests()).isOne();
        }
    }

    @Test
    void aServerThatChoseAClassicalGroupIsNotTakenForOneWithMlDsa() throws Exception {
        try (TestEndpoint server = TestEndpoint.builder().groups("x25519").start()) {
            assertThat(new ChildJvm()
                            .without("bctls", "bcprov", "bcutil")
                            .run(Calls.class, server.uri(), server.caFile(), "automatic"))
                    .contains("failed: Refused", "the classical group x25519")
                    .doesNotContain("ML-DSA");
        }
    }

    /** The AWS Encryption SDK brings this bcprov. The testkit's build fetches it. */
    @Test
    void anOldBcprovIsNamedAsTheJarThatIsTooOld() throws Exception {
        try (TestEndpoint server = server().start()) {
            ChildJvm jvm = new ChildJvm()
                    .without("bcprov")
                    .with(Path.of("../pq-testkit/target/old-bouncycastle/bcprov-jdk18on-1.78.1.jar"));

            assertThat(jvm.run(Calls.class, server.uri(), server.caFile(), "BOUNCY_CASTLE"))
                    .contains("the class path has bcprov 1.78.1, and", "bc-jdk18on-bom");
        }
    }

    @Test
    void theEnvironmentsProxyIsUsedExceptForNoProxyHosts() throws Exception {
        try (TestEndpoint server = server().start();
                TestProxy proxy = new TestProxy("ann:p@ss")) {
            ChildJvm jvm = new ChildJvm()
                    .variable("https_proxy", "http://ann:p%40ss@localhost:" + proxy.port())
                    .variable("no_proxy", "localhost,127.0.0.1,other.test,.invalid");
            for (String host : List.of("kms.test", "other.test")) {
                jvm.run(
                        Calls.class,
                        "https://" + host + ":" + server.port(),
                        server.caFile(),
                        "CRT",
                        "BORINGSSL",
                        "BOUNCY_CASTLE");
            }

            assertThat(proxy.requests).hasSize(3).containsOnly("CONNECT kms.test:" + server.port() + " HTTP/1.1");
            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 6L));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdk.certpath.disabledAlgorithms | MD5, EC keySize < 384 | EC keySize < 384
            jdk.tls.disabledAlgorithms      | TLSv1, SHA256withECDSA | SHA256withECDSA
            jdk.tls.disabledAlgorithms      | TLSv1, ECDSA | "ECDSA"
            com.sun.net.ssl.checkRevocation | true                  | checkRevocation
            """)
    void aCertificatePolicyHoldsOnTheAutomaticEngineAndANamedCrtSaysThatItCannot(
            String name, String value, String rule, @TempDir Path folder) throws Exception {
        Path policy = Files.writeString(folder.resolve("policy"), name + "=" + value);
        try (TestEndpoint server = server().start()) {
            String output = new ChildJvm()
                    .flags(name.startsWith("jdk") ? "-Djava.security.properties=" + policy : "-D" + name + "=" + value)
                    .run(Calls.class, server.uri(), server.caFile(), "automatic", "CRT");

            assertThat(output)
                    .contains("failed: The TLS handshake", "cannot honour this JVM's certificate policy", rule)
                    .doesNotContain("served");
            assertThat(server.counts().requests()).isZero();
        }
    }

    @Test
    void aPolicyOnProtocolsAloneLeavesTheCrtInPlace(@TempDir Path folder) throws Exception {
        Path policy =
                Files.writeString(folder.resolve("policy"), "jdk.tls.disabledAlgorithms=TLSv1.2, DH keySize < 2048");
        try (TestEndpoint server = server().start()) {
            assertThat(new ChildJvm()
                            .flags("-Djava.security.properties=" + policy)
                            .run(Calls.class, server.uri(), server.caFile(), "automatic"))
                    .contains("served on CRT");
        }
    }

    @Test
    void aProxyForPlainHttpIsPassedOverWithOneWarningUnlessTheSdksRuleIsAskedFor(@TempDir Path folder)
            throws Exception {
        try (TestEndpoint server = server().start();
                TestProxy proxy = new TestProxy(null)) {
            trustStore(server, folder);
            ChildJvm jvm = new ChildJvm()
                    .flags(SYNC_SWITCH, ASYNC_SWITCH, "-Dpqtls.trustedCertificates=" + folder.resolve("trust.p12"))
                    .variable("PQTLS_TRUSTED_CERTIFICATES_PASSWORD", "secret")
                    .variable("http_proxy", "http://ann:hunter2@localhost:" + proxy.port())
                    .variable("https_proxy", "")
                    .variable("HTTPS_PROXY", "")
                    .variable("no_proxy", "other.test");
            String url = "https://kms.test:" + server.port();

            assertThat(jvm.run(Unchanged.class, url))
                    .containsOnlyOnce("localhost:" + proxy.port() + " from HTTP_PROXY")
                    .contains("useHttpProxyForHttps(true)")
                    .doesNotContain("hunter2");
            assertThat(proxy.requests).isEmpty();

            assertThat(jvm.flags("-Dpqtls.useHttpProxyForHttps=true").run(Unchanged.class, url))
                    .doesNotContain("HTTP_PROXY");
            assertThat(proxy.requests).hasSize(2);
            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 4L));
        }
    }

    /** Fifty downloads at once, on each flavor of one engine. */
    static final class Downloads {
        public static void main(String[] arguments) {
            TlsEngine engine = TlsEngine.valueOf(arguments[2]);
            for (Flavor flavor : List.of(Flavor.sync(engine), Flavor.async(engine))) {
                try (Driver driver = new Driver(
                        flavor, URI.create(arguments[0]), o -> o.trustedCertificates(Path.of(arguments[1])))) {
                    var calls = IntStream.range(0, 50)
                            .mapToObj(i -> driver.start("/"))
                            .toList();
                    assertThat(calls)
                            .extracting(call -> call.join().body().length)
                            .containsOnly(512 * 1024);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void fiftyDownloadsFitInEightMegabytesOfDirectMemory(TlsEngine engine) throws Exception {
        CyclicBarrier together = new CyclicBarrier(50);
        byte[] body = new byte[512 * 1024];
        try (TestEndpoint server = server().handler(e -> {
                    together.await();
                    e.respond(200, Map.of(), body);
                })
                .start()) {
            new ChildJvm()
                    .flags("-XX:MaxDirectMemorySize=8m")
                    .run(Downloads.class, server.uri(), server.caFile(), engine);

            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 100L));
        }
    }

    @Test
    void twoPropertiesSwitchAWholeApplication() throws Exception {
        try (TestEndpoint hybrid = server().start();
                TestEndpoint classical = server().ca(hybrid.ca())
                        .certificate(hybrid.ca().issue(KeyType.EC_P256, "kms.test", "other.test"))
                        .groups("secp256r1")
                        .start()) {
            String output = new ChildJvm()
                    .flags(SYNC_SWITCH, ASYNC_SWITCH, "-Dpqtls.hostPreferences= KMS.* = Require")
                    .variable("PQTLS_CIPHER_PREFERENCE", "prefer")
                    .variable("PQTLS_TRUSTED_CERTIFICATES", hybrid.caFile().toString())
                    .run(
                            Unchanged.class,
                            "https://kms.test:" + hybrid.port(),
                            "https://kms.test:" + classical.port(),
                            "https://other.test:" + classical.port());

            assertThat(output)
                    .containsOnlyOnce("failed")
                    .contains("PqPolicyException: Refused https://kms.test:" + classical.port());
            assertThat(hybrid.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 2L));
            assertThat(classical.counts().requestsByGroup()).containsExactly(entry("secp256r1", 2L));
        }
    }

    @Test
    void whereTheSdkHasNoOtherClientItFindsOurs() throws Exception {
        try (TestEndpoint server = server().start()) {
            new ChildJvm()
                    .without("apache", "netty-nio-client")
                    .variable("PQTLS_TRUSTED_CERTIFICATES", server.caFile().toString())
                    .run(Unchanged.class, server.uri());

            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 2L));
        }
    }

    @Test
    void aGuardThatIsAskedForIsNotMissingInSilence() throws Exception {
        try (TestEndpoint server = server().start()) {
            ChildJvm jvm = new ChildJvm().without("pq-aws");

            assertThat(jvm.run(Calls.class, server.uri(), server.caFile(), "automatic"))
                    .contains("served")
                    .doesNotContain("guard");
            assertThat(jvm.variable("PQTLS_GUARD", "warn")
                            .run(Calls.class, server.uri(), server.caFile(), "automatic", "automatic"))
                    .containsOnlyOnce("does not load the guard")
                    .doesNotContain("failed");
            assertThat(jvm.variable("PQTLS_GUARD", "refuse")
                            .run(Calls.class, server.uri(), server.caFile(), "automatic"))
                    .contains("failed: The AWS SDK does not load the guard", "io.github.pqtls:pq-client");
            assertThat(server.counts().requests()).isEqualTo(3);
        }
    }

    @Test
    void theJarAloneChangesNothing(@TempDir Path folder) throws Exception {
        try (TestEndpoint classical = server().groups("x25519", "secp256r1").start()) {
            String output = new ChildJvm()
                    .flags(trustStore(classical, folder))
                    .flags("-Dpqtls.misspelt=1")
                    .run(Unchanged.class, classical.uri());

            assertThat(classical.counts().requests()).as(output).isEqualTo(2);
        }
    }
}
