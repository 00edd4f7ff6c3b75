package io.github.pqtls.interop;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestCertificate;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The upgrade under the JVM's own settings, against nginx and PostgreSQL. The same JVM without it is the oracle. */
@Timeout(180)
class UpgradeTest {
    private static final String HYBRID = "X25519MLKEM768";
    private static final String TLS_1_2 = "ssl_protocols TLSv1.2; ";

    @TempDir
    Path folder;

    @AutoClose
    final TestEndpoint trusted = TestEndpoint.builder().ca(Pki.CA).start();

    private final List<Nginx> servers = new ArrayList<>();

    @AfterEach
    void stop() {
        servers.forEach(Nginx::close);
    }

    private Nginx nginx(String directives, String key) throws IOException {
        servers.add(new Nginx(folder, directives + Nginx.ANSWER, key));
        return servers.get(servers.size() - 1);
    }

    private String run(Path java, List<String> urls, String... flags) throws Exception {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setCertificateEntry("ca", Pki.CA.certificate());
        for (Nginx server : servers) {
            try (InputStream ca = Files.newInputStream(server.ca())) {
                store.setCertificateEntry(
                        server.uri().toString(),
                        CertificateFactory.getInstance("X.509").generateCertificate(ca));
            }
        }
        List<String> arguments = new ArrayList<>(List.of(flags));
        arguments.addAll(List.of(
                "-Djavax.net.ssl.trustStore=" + save(store, "all.p12"),
                "-cp",
                Jvm.CLASS_PATH + File.pathSeparator + Clients.classPath(),
                Unaware.class.getName()));
        arguments.addAll(urls);
        return new Jvm(java, folder, trusted, arguments).finish(0);
    }

    private Path save(KeyStore store, String name) throws Exception {
        try (OutputStream out = Files.newOutputStream(folder.resolve(name))) {
            store.store(out, "secret".toCharArray());
        }
        return folder.resolve(name);
    }

    private String upgraded(List<String> urls, String... flags) throws Exception {
        return run(
                Jvm.OWN,
                urls,
                Stream.concat(Stream.of(Evidence.UPGRADE, Evidence.FILE), Stream.of(flags))
                        .toArray(String[]::new));
    }

    /** The outcomes with the upgrade, which must be those without it. */
    private List<String> outcomes(List<String> urls, String... flags) throws Exception {
        List<String> before = outcomes(run(Jvm.OWN, urls, flags));
        String output = upgraded(urls, flags);
        assertThat(outcomes(output)).as(output).isEqualTo(before).hasSameSizeAs(urls);
        assertThat(output).contains("Provider: PqTlsUpgrade");
        return before;
    }

    private static List<String> outcomes(String output) {
        return output.lines()
                .filter(line -> line.startsWith("Outcome: "))
                .map(line -> line.substring("Outcome: ".length()))
                .toList();
    }

    private List<String> urls() {
        return servers.stream().map(server -> server.uri().toString()).toList();
    }

    /** Of each server's second request, which is the upgraded one. */
    private List<Nginx.Request> upgradedRequests() {
        return servers.stream().map(server -> server.stopAfter(2).get(1)).toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"socket", "engine", "own algorithms"})
    void noKindOfKeyIsLost(String way) throws Exception {
        for (String key : List.of("EC -pkeyopt group:P-521", "ED25519", "ED448", "RSA-PSS", "RSA")) {
            nginx("", key);
            nginx(TLS_1_2, key);
        }

        assertThat(outcomes(urls(), "-Dway=" + way)).containsOnly("worked");
        assertThat(upgradedRequests())
                .map(request -> request.protocol() + " " + request.group())
                .containsOnly("TLSv1.3 " + HYBRID, "TLSv1.2 X25519");
    }

    @Test
    void noGroupSuiteOrVersionThatTheJvmAllowsIsLost() throws Exception {
        Path dh = folder.resolve("dh.pem");
        Peer.run(
                folder,
                Peer.OPENSSL,
                "genpkey -genparam -algorithm DH -pkeyopt group:modp_1536 -out dh.pem".split(" "));
        for (String group :
                List.of("SecP256r1MLKEM768", "SecP384r1MLKEM1024", "secp384r1", "secp521r1", "X448", "ffdhe2048")) {
            nginx("ssl_protocols TLSv1.3; ssl_ecdh_curve " + group + ";", null);
        }
        nginx("ssl_conf_command Ciphersuites TLS_CHACHA20_POLY1305_SHA256;", null);
        for (String suite : List.of(
                "ECDHE-RSA-CHACHA20-POLY1305",
                "ECDHE-RSA-AES128-SHA",
                "AES256-GCM-SHA384",
                "DHE-RSA-AES128-GCM-SHA256")) {
            nginx(TLS_1_2 + "ssl_dhparam " + dh + "; ssl_ciphers " + suite + ":@SECLEVEL=0;", "RSA");
        }
        nginx("ssl_protocols TLSv1.1; ssl_ciphers DEFAULT:@SECLEVEL=0;", null);
        List<String> old = urls().subList(2, servers.size());

        assertThat(outcomes(upgraded(urls().subList(0, 2)))).containsOnly("worked");
        assertThat(outcomes(old, "-Ddisabled=SSLv3")).containsOnly("worked");
        // The last two servers have a small group and an old version.
        assertThat(outcomes(
                        old.subList(old.size() - 2, old.size()), "-Ddisabled=SSLv3, TLSv1, TLSv1.1, DH keySize < 2048"))
                .containsOnly("SSLHandshakeException");
    }

    @ParameterizedTest
    @EnumSource(names = {"RSA_2048", "EC_P256"})
    void theJvmsKeyStoreServesMutualTls(KeyType type) throws Exception {
        TestCertificate client = Pki.CA.issue(type, "client");
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry(
                "key",
                client.privateKey(),
                "secret".toCharArray(),
                client.chain().toArray(X509Certificate[]::new));
        for (String version : List.of("TLSv1.3", "TLSv1.2", "TLSv1.1")) {
            nginx(
                    "ssl_protocols " + version
                            + "; ssl_ciphers DEFAULT:@SECLEVEL=0; ssl_verify_client on; ssl_client_certificate ca.pem;",
                    null);
        }

        assertThat(outcomes(
                        urls(),
                        "-Ddisabled=SSLv3",
                        "-Djavax.net.ssl.keyStore=" + save(store, "key.p12"),
                        "-Djavax.net.ssl.keyStorePassword=secret"))
                .containsOnly("worked");
        List<Nginx.Request> requests = upgradedRequests();
        assertThat(requests).map(Nginx.Request::clientCertificate).containsOnly("SUCCESS");
        assertThat(requests.get(0).group()).isEqualTo(HYBRID);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-Ddisabled=RSA keySize < 3072",
                "-Ddisabled=TLS_AES_256_GCM_SHA384",
                "-Ddisabled=RSASSA-PSS",
                "-Djdk.tls.client.cipherSuites=TLS_AES_128_GCM_SHA256",
                "-Djdk.tls.client.SignatureSchemes=ecdsa_secp256r1_sha256",
                "-Dcom.sun.net.ssl.checkRevocation=true"
            })
    void whatTheJvmRejectedIsStillRejected(String rule) throws Exception {
        nginx("ssl_protocols TLSv1.3; ssl_conf_command Ciphersuites TLS_AES_256_GCM_SHA384;", null);

        assertThat(outcomes(urls(), rule)).containsExactly("SSLHandshakeException");
    }

    @Test
    void aDisabledCurveIsNotUsedInAHybridEither() throws Exception {
        nginx("ssl_ecdh_curve X25519MLKEM768:SecP256r1MLKEM768:prime256v1;", null);

        assertThat(outcomes(urls(), "-Ddisabled=x25519")).containsExactly("worked");
        assertThat(upgradedRequests()).map(Nginx.Request::group).containsExactly("SecP256r1MLKEM768");
    }

    @Test
    void eachOfPostgresModesMeansWhatItMeant() throws Exception {
        Path other = TestCa.create().writePem(folder.resolve("other.pem"));
        try (Database postgres = Database.postgres(folder, ServerTls.HYBRID)) {
            List<String> urls = new ArrayList<>();
            for (String mode : List.of("require", "verify-ca", "verify-full")) {
                String rest = ":" + postgres.port() + "/postgres?user=service&sslmode=" + mode + "&sslrootcert=";
                // The right server, the wrong name, and the wrong CA.
                urls.add("jdbc:postgresql://localhost" + rest + trusted.caFile());
                urls.add("jdbc:postgresql://127.0.0.1" + rest + trusted.caFile());
                urls.add("jdbc:postgresql://localhost" + rest + other);
            }

            assertThat(outcomes(urls))
                    .map(outcome -> outcome.equals("worked"))
                    .containsExactly(true, true, true, true, true, false, true, false, false);
            assertThat(postgres.groupsThatCarriedData()).containsExactly("x25519", HYBRID);
            assertThat(Evidence.in(folder, 0).rows()).map(Evidence.Row::kind).containsOnly("POST_QUANTUM");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -Dway=by name                               | NOT_UPGRADED | SunJSSE by name
            -Djdk.tls.client.protocols=TLSv1.2          | OLD_CLIENT   | has not enabled TLS 1.3
            -Dpqtls.hostPreferences=localhost=classical | EXEMPT       | preference is classical
            """)
    void whatStaysOnTheJdkIsAnOffenderWithItsCause(String flag, String cause, String remedy) throws Exception {
        Nginx server = nginx("", null);

        assertThat(outcomes(upgraded(urls(), flag))).containsExactly("worked");
        assertThat(server.stopAfter(1)).map(Nginx.Request::group).containsExactly("X25519");
        Evidence.Row row = Evidence.in(folder, 1).only(server.uri().getPort());
        assertThat(row.cause()).isEqualTo(cause);
        assertThat(row.remedy()).contains(remedy);
    }

    @Test
    void anApplicationsOwnProviderIsLeftAndThatIsSaidOnce() throws Exception {
        nginx("", null);
        nginx("", null);

        assertThat(upgraded(urls(), "-Dway=own TLS", "-Djdk.tls.namedGroups=x25519"))
                .contains("Provider: BCJSSE")
                .containsOnlyOnce("has put the security provider BCJSSE first");
        assertThat(Evidence.in(folder, 1).rows())
                .map(Evidence.Row::cause)
                .containsExactly("OWN_PROVIDER", "OWN_PROVIDER");
    }

    @Test
    void aJdkWithTheHybridKeepsItsTls() throws Exception {
        Nginx server = nginx("", null);

        assertThat(run(Jvm.hybrid(), urls(), Evidence.UPGRADE)).contains("Provider: SunJSSE");
        assertThat(server.stopAfter(1)).map(Nginx.Request::group).containsExactly(HYBRID);
    }

    @Test
    void aServerThatHasAnsweredALargeHelloIsNotSuspectedOfDroppingIt() throws Exception {
        try (ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            SSLContext tls = Run.ORACLE.context(
                    Pki.CA.issue(KeyType.EC_P256, "localhost").keyManagers(), null);
            Thread server = new Thread(() -> assertThatCode(() -> {
                        try (SSLSocket first =
                                (SSLSocket) tls.getSocketFactory().createSocket(listener.accept(), null, true)) {
                            first.getInputStream().read(new byte[1000]);
                            first.getOutputStream().write("HTTP/1.0 204 OK\r\n\r\n".getBytes(US_ASCII));
                        }
                    })
                    .doesNotThrowAnyException());
            server.start();
            String url = "https://localhost:" + listener.getLocalPort();

            String output = upgraded(List.of(url, url), "-Dtimeout=3000");

            assertThat(outcomes(output)).containsExactly("worked", "SocketTimeoutException");
            assertThat(output).doesNotContain("firewalls");
        }
    }

    @Test
    void itNeedsNoLoggingModule() throws Exception {
        Nginx server = nginx("", null);

        assertThat(outcomes(upgraded(urls(), "--limit-modules=java.base,java.instrument,jdk.crypto.ec")))
                .containsExactly("worked");
        assertThat(server.stopAfter(1)).map(Nginx.Request::group).containsExactly(HYBRID);
    }

    @Test
    void aSecurityManagerThatComesLateIsNamed() throws Exception {
        nginx("", null);

        assertThat(upgraded(urls(), "-Dway=managed", "-Djava.security.manager=allow"))
                .containsOnlyOnce("A security manager keeps the agent from watching and upgrading");
    }

    @Test
    void aPortWithoutTlsHasTheJdksWords() throws Exception {
        int port = Peer.freePort();
        nginx("listen 127.0.0.1:" + port + ";", null);

        assertThat(upgraded(List.of("https://localhost:" + port)))
                .contains("SSLException: Unsupported or unrecognized SSL message");
    }

    @Test
    void eitherOfTwoFlagsMayAskForIt() throws Exception {
        Nginx server = nginx("", null);

        run(Jvm.OWN, urls(), Evidence.AGENT, Evidence.UPGRADE);

        assertThat(server.stopAfter(1)).map(Nginx.Request::group).containsExactly(HYBRID);
    }

    @ParameterizedTest
    @ValueSource(strings = {"socket", "engine"})
    void aPathThatDropsLargeHellosIsNamedAndClassicalIsTheWayOut(String way) throws Exception {
        try (TestEndpoint narrow =
                TestEndpoint.builder().ca(Pki.CA).maxClientHelloSize(1400).start()) {
            List<String> url = List.of(narrow.uri().toString());

            String output = upgraded(url, "-Dway=" + way, "-Dtimeout=1000");

            assertThat(output)
                    .containsPattern((way.equals("socket") ? "Because: " : "pq-agent: ")
                            + ".*firewalls.*add localhost=classical");
            assertThat(narrow.counts().accepted()).isOne();
            upgraded(url, "-Dway=" + way, "-Dpqtls.hostPreferences=localhost=classical");
            assertThat(narrow.counts().requestsByGroup()).isEqualTo(Map.of("x25519", 1L));
        }
    }
}
