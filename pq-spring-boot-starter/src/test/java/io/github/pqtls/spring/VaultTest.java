package io.github.pqtls.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.github.pqtls.PqEvidence;
import io.github.pqtls.jsse.PqSslContext;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestCertificate;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.cloud.vault.config.VaultAutoConfiguration;
import org.springframework.cloud.vault.config.VaultReactiveAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.vault.authentication.TokenAuthentication;
import org.springframework.vault.client.VaultEndpoint;
import org.springframework.vault.config.EnvironmentVaultConfiguration;
import org.springframework.vault.core.ReactiveVaultOperations;
import org.springframework.vault.core.VaultOperations;
import org.springframework.vault.core.VaultTemplate;

/** Spring Vault under the starter, against a stand-in that has one secret and one way to log in. */
class VaultTest {
    private static final String CLOUD_VAULT = """
            spring.application.name: app
            spring.cloud.vault:
              uri: ${url}
              authentication: approle
              app-role: {role-id: role, secret-id: secret}
              fail-fast: true
              kv.default-context: ""
              config.lifecycle.enabled: false
              session.lifecycle.enabled: false
            """;
    private static final String IMPORT = "spring.config.import: vault://secret/app\n";
    private static final String TRUST = "pqtls.trusted-certificates: ${ca}\n";

    @TempDir
    Path folder;

    @ImportAutoConfiguration({
        PqTlsAutoConfiguration.class,
        VaultAutoConfiguration.class,
        VaultReactiveAutoConfiguration.class
    })
    static class CloudApplication {}

    @ImportAutoConfiguration(PqTlsAutoConfiguration.class)
    @Import(EnvironmentVaultConfiguration.class)
    static class PlainApplication {}

    @ImportAutoConfiguration(PqTlsAutoConfiguration.class)
    @Import(EnvironmentVaultConfiguration.class)
    static class OwnClientApplication {
        @Bean
        VaultTemplate mine() {
            return new VaultTemplate(VaultEndpoint.create("localhost", 1), new TokenAuthentication("token"));
        }
    }

    private static TestEndpoint.Builder vault() {
        return TestEndpoint.builder().handler(exchange -> {
            String body = exchange.target().endsWith("/login")
                    ? "{\"auth\": {\"client_token\": \"token\", \"renewable\": false}}"
                    : "{\"data\": {\"answer\": \"42\"}}";
            exchange.body().readAllBytes();
            exchange.respond(200, Map.of("Content-Type", "application/json"), body.getBytes(UTF_8));
        });
    }

    private Boot boot(TestEndpoint server, Class<?> source, String yaml) throws IOException {
        Boot boot = new Boot(folder, server).file("application.yml", yaml);
        boot.source = source;
        return boot;
    }

    private static void assertAllPostQuantum(TestEndpoint server) {
        assertThat(server.counts().requestsByGroup()).containsOnlyKeys("X25519MLKEM768");
    }

    /** Its client is made while the import loads, long before Spring has a bundle to watch. */
    @Test
    @Timeout(120)
    void itsConnectionsFollowABundleThatIsReplacedOnDisk() throws Exception {
        TestCa clients = TestCa.create();
        TestCertificate first = clients.issue(KeyType.EC_P256, "first");
        TestCertificate second = clients.issue(KeyType.EC_P256, "second");
        try (TestEndpoint server = vault().requireClientCertificate(clients)
                        .maxRequestsPerConnection(1)
                        .start();
                ConfigurableApplicationContext context = boot(
                                server, CloudApplication.class, CLOUD_VAULT + IMPORT + BundleTest.BUNDLE)
                        .file("ca.pem", server.ca().pem())
                        .file("both.pem", first.certificatePem() + first.privateKeyPem())
                        .start("--spring.main.sources=" + SslAutoConfiguration.class.getName())) {
            Files.move(
                    Files.writeString(folder.resolve("next"), second.certificatePem() + second.privateKeyPem()),
                    folder.resolve("both.pem"),
                    StandardCopyOption.ATOMIC_MOVE);

            while (server.connections().stream()
                    .noneMatch(it -> it.clientCertificate().orElseThrow().equals(second.certificate()))) {
                assertThat(context.getBean(VaultOperations.class)
                                .read("secret/app")
                                .getData())
                        .containsEntry("answer", "42");
            }
            assertThat(server.connections().get(0).clientCertificate()).contains(first.certificate());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theImportedSecretItsLoginAndLaterCallsArePostQuantum(boolean reactive) throws IOException {
        try (TestEndpoint server = vault().start();
                ConfigurableApplicationContext context = boot(
                                server, CloudApplication.class, CLOUD_VAULT + IMPORT + TRUST)
                        .start("--spring.cloud.vault.reactive.enabled=" + reactive)) {
            assertThat(context.getEnvironment().getProperty("answer")).isEqualTo("42");
            assertThat(context.getBean(VaultOperations.class).read("secret/app").getData())
                    .containsEntry("answer", "42");
            assertAllPostQuantum(server);
        }
    }

    @Test
    void aClassicalVaultGetsNoRequestAndTheStartSaysWhy() throws IOException {
        try (TestEndpoint server = vault().groups("x25519").start()) {
            assertThat(boot(server, CloudApplication.class, CLOUD_VAULT + IMPORT + TRUST)
                            .failure())
                    .contains("could not be made over post-quantum TLS", "Refused " + server.uri(), "host-preferences");
            assertThat(server.counts().requests()).isZero();
        }
    }

    @Test
    void aProfilesPreferenceHoldsForTheImport() throws IOException {
        try (TestEndpoint server = vault().groups("x25519").start();
                ConfigurableApplicationContext context = boot(
                                server, CloudApplication.class, CLOUD_VAULT + IMPORT + TRUST)
                        .file("application-old.yml", "pqtls.host-preferences: localhost=prefer")
                        .start("--spring.profiles.active=old")) {
            assertThat(context.getEnvironment().getProperty("answer")).isEqualTo("42");
        }
    }

    @Test
    void withoutAnImportBothTemplatesArePostQuantumAndVaultsOwnStoresAreUsed() throws Exception {
        TestCa ca = TestCa.create();
        TestCertificate mine = ca.issue(KeyType.EC_P256, "client");
        KeyStore keys = KeyStore.getInstance("JKS");
        keys.load(null, null);
        keys.setKeyEntry(
                "mine", mine.privateKey(), "secret".toCharArray(), mine.chain().toArray(Certificate[]::new));
        try (OutputStream out = Files.newOutputStream(folder.resolve("keys.jks"))) {
            keys.store(out, "secret".toCharArray());
        }
        String stores =
                """
                  ssl: {trust-store: "file:${ca}", trust-store-type: pem, key-store: "file:%s", key-store-password: secret}
                pqtls.trusted-certificates: %s
                """.formatted(folder.resolve("keys.jks"), TestCa.create().writePem(folder.resolve("other.pem")));
        try (TestEndpoint server = vault().requireClientCertificate(ca).start();
                ConfigurableApplicationContext context = boot(server, CloudApplication.class, CLOUD_VAULT + stores)
                        .start()) {
            context.getBean(VaultOperations.class).read("secret/app");
            context.getBean(ReactiveVaultOperations.class).read("secret/app").block();

            assertAllPostQuantum(server);
            assertThat(server.connections())
                    .allSatisfy(it -> assertThat(it.clientCertificate()).contains(mine.certificate()));
        }
    }

    @Test
    void springVaultWithoutSpringCloudIsCoveredToo() throws IOException {
        try (TestEndpoint server = vault().start();
                ConfigurableApplicationContext context = boot(
                                server, PlainApplication.class, "vault: {uri: \"${url}\", token: token}\n" + TRUST)
                        .start()) {
            context.getBean(VaultOperations.class).read("secret/app");

            assertAllPostQuantum(server);
        }
    }

    @Test
    void aVaultWithoutTlsIsRefusedUnlessItsHostIsAllowedAndThenCounted() throws IOException {
        HttpServer plain = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        AtomicInteger requests = new AtomicInteger();
        plain.createContext("/", exchange -> {
            requests.incrementAndGet();
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("{\"data\": {}}".getBytes(UTF_8));
            exchange.close();
        });
        plain.start();
        String url = "http://localhost:" + plain.getAddress().getPort();
        try (TestEndpoint unused = TestEndpoint.start()) {
            Boot boot = boot(unused, PlainApplication.class, "vault: {uri: \"" + url + "\", token: token}");
            try (ConfigurableApplicationContext strict = boot.start()) {
                assertThatThrownBy(() -> strict.getBean(VaultOperations.class).delete("secret/app"))
                        .hasStackTraceContaining("it has no TLS");
                assertThat(requests).hasValue(0);
            }
            try (ConfigurableApplicationContext lenient = boot.start("--pqtls.host-preferences=localhost=prefer")) {
                lenient.getBean(VaultOperations.class).delete("secret/app");
            }
            assertThat(PqEvidence.snapshot().endpoints())
                    .filteredOn(it -> it.endpoint().equals(url))
                    .extracting(PqEvidence.Endpoint::plaintextRequests)
                    .containsExactly((long) requests.get());
        } finally {
            plain.stop(0);
        }
    }

    @Test
    void aStandbysRedirectIsFollowedOnlyWhereThePreferenceAllows() throws IOException {
        HttpServer plain = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        List<String> written = new CopyOnWriteArrayList<>();
        plain.createContext("/", exchange -> {
            written.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        plain.start();
        String active = "http://127.0.0.1:" + plain.getAddress().getPort();
        try (TestEndpoint standby = TestEndpoint.builder()
                .handler(exchange -> exchange.respond(307, Map.of("Location", active + exchange.target()), new byte[0]))
                .start()) {
            Boot boot = boot(
                    standby,
                    CloudApplication.class,
                    "spring.cloud.vault: {uri: \"${url}\", token: token, session.lifecycle.enabled: false}\n" + TRUST);
            try (ConfigurableApplicationContext strict = boot.start()) {
                assertThatThrownBy(() -> strict.getBean(VaultOperations.class).write("secret/a", Map.of("a", "1")))
                        .hasStackTraceContaining("it has no TLS");
                assertThatThrownBy(
                                strict.getBean(ReactiveVaultOperations.class).write("secret/a", Map.of("a", "1"))
                                        ::block)
                        .hasStackTraceContaining("it has no TLS");
                assertThat(written).isEmpty();
            }
            try (ConfigurableApplicationContext lenient = boot.start("--pqtls.host-preferences=127.0.0.1=prefer")) {
                lenient.getBean(VaultOperations.class).write("secret/a", Map.of("a", "1"));
                lenient.getBean(ReactiveVaultOperations.class)
                        .write("secret/a", Map.of("a", "2"))
                        .block();
            }
            assertThat(written).containsExactly("{\"a\":\"1\"}", "{\"a\":\"2\"}");
        } finally {
            plain.stop(0);
        }
    }

    @Test
    void withoutFailFastARefusedImportIsLoggedAndTheServiceStarts() throws IOException {
        try (TestEndpoint server = vault().groups("x25519").start()) {
            Boot boot = boot(server, CloudApplication.class, CLOUD_VAULT + IMPORT + TRUST);

            assertThat(Boot.output(() ->
                            boot.start("--spring.cloud.vault.fail-fast=false").close()))
                    .contains("Refused a connection to " + server.uri(), "Started");
            assertThat(server.counts().requests()).isZero();
        }
    }

    @Test
    void turnedOffItLeavesVaultToSpring() throws IOException {
        String off = "  ssl: {trust-store: \"file:${ca}\", trust-store-type: pem}\npqtls.vault.enabled: false\n";
        try (TestEndpoint server = vault().groups("x25519").start()) {
            Boot boot = boot(server, CloudApplication.class, CLOUD_VAULT + off + IMPORT);
            try (ConfigurableApplicationContext context = boot.start()) {
                assertThat(context.getEnvironment().getProperty("answer")).isEqualTo("42");
                assertThat(server.counts().requestsByGroup()).containsOnlyKeys("x25519");
            }
            assertThat(boot.failure("--pqtls.vault.enabled=never")).contains("Valid values: true, false");
        }
    }

    @Test
    void theBootstrapContextIsCoveredAndASettingThatItLacksStopsTheStart() throws IOException {
        try (TestEndpoint server = vault().start()) {
            String trust = TRUST.replace("${ca}", server.caFile().toString());
            Boot boot = boot(server, CloudApplication.class, "")
                    .file(
                            "bootstrap.yml",
                            CLOUD_VAULT.replace("${url}", server.uri().toString()) + trust);
            String[] arguments = {
                "--spring.cloud.bootstrap.enabled=true", "--spring.cloud.bootstrap.location=file:" + folder + "/"
            };
            try (ConfigurableApplicationContext context = boot.start(arguments)) {
                assertThat(context.getEnvironment().getProperty("answer")).isEqualTo("42");
                assertAllPostQuantum(server);
            }

            assertThat(boot.file("application.yml", "pqtls.cipher-preference: SecP384r1MLKEM1024")
                            .failure(arguments))
                    .contains("came too late", "bootstrap.yml");
        }
    }

    @Test
    void aClientThatTheApplicationMadeIsWarnedAboutAndTheBeanIsThereForIt() throws IOException {
        try (TestEndpoint server = vault().start()) {
            Boot own = boot(
                    server,
                    OwnClientApplication.class,
                    "vault: {uri: \"${url}\", token: token}\n" + TRUST + "pqtls.engine: crt");
            String output = Boot.output(() -> {
                try (ConfigurableApplicationContext context = own.start()) {
                    HttpClient.newBuilder()
                            .sslContext(context.getBean(PqSslContext.class).sslContext())
                            .build()
                            .sendAsync(
                                    HttpRequest.newBuilder(server.uri()).build(),
                                    HttpResponse.BodyHandlers.discarding())
                            .join();
                }
            });
            assertThat(output).contains("The Vault beans [mine]");
            assertAllPostQuantum(server);

            for (String imports : List.of("", IMPORT)) {
                Boot ours = boot(server, CloudApplication.class, CLOUD_VAULT + imports + TRUST);
                assertThat(Boot.output(() -> ours.start().close()))
                        .contains("Started")
                        .doesNotContain("The Vault beans");
            }
        }
    }
}
