package io.github.pqtls.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.github.pqtls.internal.config.ProcessOptions;
import io.github.pqtls.internal.evidence.ProcessSetup;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestCertificate;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.ssl.SslBundleRegistrar;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;

class SettingsTest {
    private static final String IMPORT = "spring.config.import: aws-secretsmanager:app\n";
    private static final String TRUST = "pqtls.trusted-certificates: ${ca}\n";

    @TempDir
    Path folder;

    private static TestEndpoint classical() {
        return TestEndpoint.builder().groups("x25519").start();
    }

    @Test
    void theSecretAndEveryClientArePostQuantumWithNoGlue() throws IOException {
        try (TestEndpoint server = TestEndpoint.start();
                var context = new Boot(folder, server)
                        .withSecret()
                        .file("application.yml", IMPORT + TRUST)
                        .start()) {
            context.getBean(KmsClient.class).listKeys();
            context.getBean(KmsAsyncClient.class).listKeys().join();

            assertThat(context.getEnvironment().getProperty("answer")).isEqualTo("42");
            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 3L));
        }
    }

    @Test
    void aClassicalServerGetsNoRequestAndTheFailureIsExplained() throws IOException {
        try (TestEndpoint server = classical()) {
            String output = new Boot(folder, server)
                    .withSecret()
                    .file("application.yml", IMPORT + TRUST)
                    .failure();

            assertThat(output)
                    .contains("APPLICATION FAILED TO START", "Refused " + server.uri(), "<host>=prefer")
                    .doesNotContain("does not exist");
            assertThat(server.counts().requests()).isZero();
        }
    }

    @Test
    void aRefusalThatAnOptionalImportSwallowsIsLoggedOnceLoggingWorks() throws IOException {
        try (TestEndpoint server = classical()) {
            Boot boot =
                    new Boot(folder, server).file("application.yml", IMPORT.replace("aws-", "optional:aws-") + TRUST);

            assertThat(Boot.output(() -> boot.start().close()))
                    .containsOnlyOnce("Refused a connection to " + server.uri())
                    .contains("Unable to load AWS secret");
            assertThat(server.counts().requests()).isZero();
        }
    }

    /** Boot itself has read none of these when it fetches the secret that application.yml imports. */
    @ParameterizedTest
    @ValueSource(strings = {"file", "document", "group", "additional"})
    void aProfilesStricterPreferenceHoldsForTheSecret(String how) throws IOException {
        try (TestEndpoint server = classical()) {
            String base = IMPORT + TRUST + "pqtls.cipher-preference: prefer\nspring.profiles.group.live: prod\n";
            String strict = "pqtls.cipherPreference: require\n";
            Boot boot = new Boot(folder, server).withSecret();
            if (how.equals("document")) {
                boot.file("application.yml", base + "---\nspring.config.activate.on-profile: prod\n" + strict);
            } else {
                boot.file("application.yml", base).file("application-prod.yml", strict);
            }

            boot.start().close();
            assertThat(server.counts().requestsByGroup()).containsExactly(entry("x25519", 1L));

            if (how.equals("additional")) {
                boot.customizer = application -> application.setAdditionalProfiles("prod");
            } else {
                boot.variables.put("SPRING_PROFILES_ACTIVE", how.equals("group") ? "live" : "prod");
            }
            assertThat(boot.failure()).contains("Refused " + server.uri());
            assertThat(server.counts().requests()).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pqtls.host_preferences: ["kms.*=require", "local*=prefer"]    |                           |
            pqtls.hostPreferences: kms.*=require, local*=prefer           |                           |
            pqtls: {cipher-preference: [X25519MLKEM768, x25519]}          |                           |
            pqtls: {cipher-preference: prefer, guard: off, tuner: off}    |                           |
            pqtls.cipher-preference: require                              | PQTLS_CIPHER_PREFERENCE   | prefer
            pqtls.cipher-preference: require                              | PQTLS_CIPHERPREFERENCE    | prefer
            pqtls.host-preferences: ["localhost=require"]                 | PQTLS_HOSTPREFERENCES_0   | localhost=prefer
            pqtls.cipher-preference: ${LEVEL:require}                     | LEVEL                     | prefer
            pqtls.cipher-preference: require                              | SPRING_APPLICATION_JSON   | {"pqtls.cipher-preference": "prefer"}
            """)
    void everyUsualSpellingHoldsForTheSecret(String yaml, String variable, String value) throws IOException {
        try (TestEndpoint server = classical()) {
            Boot boot = new Boot(folder, server)
                    .withSecret()
                    .file("application.yml", IMPORT.replace("aws-", "optional:aws-") + TRUST + yaml);
            if (variable != null) {
                boot.variables.put(variable, value);
            }

            boot.start().close();

            assertThat(server.counts().requestsByGroup()).containsExactly(entry("x25519", 1L));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pqtls.cypher-preference: require                  | Unknown setting pqtls.cypher-preference. Valid names: pqtls.cipher-preference
            pqtls.cipher-preference: requier                  | Valid values: require, prefer
            pqtls.host-preferences: {"kms.*": require}        | Write a list of pattern=preference rules
            pqtls.guard: [refuse]                             | Give it one value
            pqtls.guard: true                                 | Valid values: off, warn, refuse
            pqtls.min-idle-connections: 99                    | is above maxConcurrency
            pqtls.trusted-certificates: classpath:ca.pem      | pqtls.ssl-bundle
            pqtls.ssl-bundle: absent                          | there is no bundle "absent"
            pqtls.warm-up.connections: some                   | Give a whole number
            """)
    void aBadSettingStopsTheStartEvenIfNoClientIsBuiltYet(String yaml, String message) throws IOException {
        try (TestEndpoint server = TestEndpoint.start()) {
            String output = new Boot(folder, server)
                    .file("application.yml", yaml)
                    .failure("--spring.main.lazy-initialization=true");

            assertThat(output).contains("A pq-tls setting is not valid.", message);
        }
    }

    @Test
    void anSslBundleGivesTheSecretsClientItsTrustAndItsKey() throws IOException {
        TestCa clients = TestCa.create();
        TestCertificate identity = clients.issue(KeyType.EC_P256, "client");
        try (TestEndpoint server =
                TestEndpoint.builder().requireClientCertificate(clients).start()) {
            new Boot(folder, server)
                    .file("cert.pem", identity.certificatePem())
                    .file("key.pem", identity.privateKeyPem())
                    .file("application.yml", """
                            spring.config.import: optional:aws-secretsmanager:absent
                            pqtls.ssl-bundle: aws
                            spring.ssl.bundle.pem.aws:
                              truststore.certificate: file:${ca}
                              keystore.certificate: ${spring.config.location}cert.pem
                              keystore.private-key: ${spring.config.location}key.pem
                            """)
                    .start()
                    .close();

            assertThat(server.counts().requestsByGroup()).containsOnlyKeys("X25519MLKEM768");
        }
    }

    @Test
    void aBundleThatCodeRegistersServesTheBeans() throws IOException {
        try (TestEndpoint server = TestEndpoint.start()) {
            Boot boot = new Boot(folder, server).file("application.yml", "pqtls.ssl-bundle: coded");
            SslBundleRegistrar registrar = registry -> registry.registerBundle(
                    "coded",
                    SslBundle.of(new PemSslStoreBundle(
                            null, PemSslStoreDetails.forCertificate(server.ca().pem()))));
            boot.customizer = application -> application.addInitializers(
                    context -> context.getBeanFactory().registerSingleton("registrar", registrar));

            try (var context = boot.start()) {
                context.getBean(KmsClient.class).listKeys();
            }

            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 1L));
        }
    }

    @Test
    void aSettingThatComesAfterTheSecretIsPointedOut() throws IOException {
        try (TestEndpoint server = TestEndpoint.start()) {
            Boot boot = new Boot(folder, server).withSecret().file("application.yml", IMPORT + TRUST);
            assertThat(Boot.output(() -> boot.start().close())).doesNotContain("too late");

            boot.customizer = late("pqtls.engine", "CRT");

            assertThat(Boot.output(() -> boot.start().close())).contains("[pqtls.engine] came too late");

            boot.customizer = late("pqtls.cipher-preference", "MLKEM1024");
            assertThat(boot.failure())
                    .contains("APPLICATION FAILED TO START", "[pqtls.cipher-preference] came too late");
        }
    }

    @Test
    void anOptionalSecretIsNotSkippedBecauseASettingWasNotValidYet() throws IOException {
        try (TestEndpoint server = TestEndpoint.start()) {
            Boot boot = new Boot(folder, server)
                    .file(
                            "application.yml",
                            IMPORT.replace("aws-", "optional:aws-") + TRUST + "pqtls.read-timeout: ${remote}");
            boot.customizer = late("remote", "5s");

            assertThat(boot.failure()).contains("pqtls.read-timeout: \"${remote}\" is not a duration");
        }
    }

    @Test
    void theApplicationThatSpringCloudStartsToRefreshChangesNothing() throws IOException {
        try (TestEndpoint server = TestEndpoint.start()) {
            Boot boot = new Boot(folder, server).file("application.yml", "");
            boot.start("--PQTLS_GUARD=refuse").close();

            boot.customizer = application -> {
                StandardEnvironment partial = new StandardEnvironment();
                partial.getPropertySources().addFirst(new MapPropertySource("refreshArgs", Map.of()));
                application.setEnvironment(partial);
            };
            boot.start().close();

            assertThat(ProcessSetup.options().guard()).isEqualTo(ProcessOptions.Guard.REFUSE);
        }
    }

    private static Consumer<SpringApplication> late(String name, String value) {
        return application -> application.addInitializers(context -> context.getEnvironment()
                .getPropertySources()
                .addFirst(new MapPropertySource("late", Map.of(name, value))));
    }
}
