package io.github.pqtls.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.jsse.PqSslContext;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestCertificate;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundleRegistry;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;
import org.springframework.context.ConfigurableApplicationContext;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;

/** SSL bundles that change while the application runs. */
@Timeout(120)
class BundleTest {
    private static final TestCa CLIENTS = TestCa.create();
    static final String BUNDLE = """
            pqtls.ssl-bundle: own
            pqtls.tuner: off
            spring.ssl.bundle.watch.file.quiet-period: 50ms
            spring.ssl.bundle.pem.own:
              reload-on-update: true
              truststore.certificate: ${spring.config.location}ca.pem
              keystore.certificate: ${spring.config.location}both.pem
              keystore.private-key: ${spring.config.location}both.pem
            """;

    @TempDir
    Path folder;

    private static TestEndpoint.Builder mutual() {
        return TestEndpoint.builder().requireClientCertificate(CLIENTS).maxRequestsPerConnection(1);
    }

    private void replace(String file, String content) throws IOException {
        Files.move(
                Files.writeString(folder.resolve("next"), content),
                folder.resolve(file),
                StandardCopyOption.ATOMIC_MOVE);
    }

    private X509Certificate renew() throws IOException {
        TestCertificate next = CLIENTS.issue(KeyType.EC_P256, "client");
        replace("both.pem", next.certificatePem() + next.privateKeyPem());
        return next.certificate();
    }

    private Boot boot(TestEndpoint server, String settings) throws IOException {
        return new Boot(folder, server).file("ca.pem", server.ca().pem()).file("application.yml", settings);
    }

    /** Spring tells its handlers in the order in which they came, and ours came first. */
    private static AtomicReference<SslBundle> updates(ConfigurableApplicationContext context) {
        AtomicReference<SslBundle> updates = new AtomicReference<>();
        context.getBean(SslBundles.class).addBundleUpdateHandler("own", updates::set);
        return updates;
    }

    private static void callWithTheBean(ConfigurableApplicationContext context, URI uri) throws Exception {
        HttpClient.newBuilder()
                .sslContext(context.getBean(PqSslContext.class).sslContext())
                .build()
                .send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.discarding());
    }

    @Test
    void everyClientFollowsARenewedKeyAndNoCallFailsMeanwhile() throws Exception {
        try (TestEndpoint server = mutual().start()) {
            renew();
            // That client is built before there is any bean.
            Boot boot = boot(server, BUNDLE + "spring.config.import: optional:aws-secretsmanager:absent");
            try (var context = boot.start()) {
                AtomicReference<SslBundle> latest = updates(context);
                for (int i = 0; i < 3; i++) {
                    X509Certificate renewed = renew();
                    while (latest.get() == null
                            || latest.get().getStores().getKeyStore().getCertificateAlias(renewed) == null) {
                        callWithTheBean(context, server.uri());
                    }
                    server.reset();

                    context.getBean(KmsClient.class).listKeys();
                    context.getBean(KmsAsyncClient.class).listKeys().join();
                    context.getBean(SecretsManagerClient.class)
                            .createSecret(
                                    r -> r.name("s" + renewed.getSerialNumber()).secretString("x"));
                    callWithTheBean(context, server.uri());

                    assertThat(server.connections())
                            .filteredOn(it -> it.requests() > 0)
                            .map(it -> it.clientCertificate().orElseThrow())
                            .hasSize(4)
                            .containsOnly(renewed);
                }
            }
        }
    }

    @Test
    void aNewCaIsTrustedAndOneThatWasRemovedIsNotEvenWhereASessionCouldResume() throws Exception {
        try (TestEndpoint old = mutual().start();
                TestEndpoint next = mutual().start()) {
            renew();
            try (var context = boot(old, BUNDLE).start()) {
                AtomicReference<SslBundle> latest = updates(context);
                callWithTheBean(context, old.uri());
                callWithTheBean(context, old.uri());
                assertThat(old.counts().resumed()).isOne();

                replace("ca.pem", next.ca().pem());
                while (latest.get() == null
                        || latest.get()
                                        .getStores()
                                        .getTrustStore()
                                        .getCertificateAlias(next.ca().certificate())
                                == null) {
                    Thread.sleep(10);
                }

                callWithTheBean(context, next.uri());
                assertThatThrownBy(() -> callWithTheBean(context, old.uri())).hasMessageContaining("is not trusted");
                assertThatThrownBy(context.getBean(KmsClient.class)::listKeys)
                        .hasMessageContainingAll("SSL bundle \"own\"", "pqtls.ssl-bundle-trust=both");
                assertThat(old.counts().requests()).isEqualTo(2);
            }
        }
    }

    @Test
    void aBundleThatCannotBeLoadedLeavesTheLastOneInUseAndOneWithOneStoreLeavesTheOther() throws Exception {
        try (TestEndpoint server = mutual().start()) {
            X509Certificate first = renew();
            try (var context = boot(server, BUNDLE.replace("true", "false")).start()) {
                SslBundleRegistry registry = context.getBean(SslBundleRegistry.class);
                PemSslStoreDetails trust =
                        PemSslStoreDetails.forCertificate(server.ca().pem());
                TestCertificate second = CLIENTS.issue(KeyType.EC_P256, "client");
                PemSslStoreDetails keys = PemSslStoreDetails.forCertificate(second.certificatePem());
                callWithTheBean(context, server.uri());

                String log = Boot.output(() -> registry.updateBundle(
                        "own", SslBundle.of(new PemSslStoreBundle(keys.withPrivateKey("file:absent"), trust))));
                callWithTheBean(context, server.uri());
                registry.updateBundle(
                        "own", SslBundle.of(new PemSslStoreBundle(keys.withPrivateKey(second.privateKeyPem()), null)));
                callWithTheBean(context, server.uri());
                registry.updateBundle("own", SslBundle.of(new PemSslStoreBundle(null, trust)));
                callWithTheBean(context, server.uri());

                assertThat(context.getBean(PqSslContext.class).trustManager().getAcceptedIssuers())
                        .containsExactly(server.ca().certificate());
                assertThat(log).contains("\"own\" has changed and cannot be loaded");
                assertThat(server.connections())
                        .map(it -> it.clientCertificate().orElseThrow())
                        .containsExactly(first, first, second.certificate(), second.certificate());
            }
        }
    }

    @Test
    void aStoreThatABundleGainsIsNotIgnoredInSilence() throws Exception {
        try (TestEndpoint server = TestEndpoint.start();
                var context = boot(server, BUNDLE.replace("true", "false").replaceAll(".*keystore.*\n", ""))
                        .start()) {
            TestCertificate key = CLIENTS.issue(KeyType.EC_P256, "client");
            PemSslStoreDetails keys =
                    PemSslStoreDetails.forCertificate(key.certificatePem()).withPrivateKey(key.privateKeyPem());

            String log = Boot.output(() -> context.getBean(SslBundleRegistry.class)
                    .updateBundle("own", SslBundle.of(new PemSslStoreBundle(keys, null))));

            assertThat(log).contains("\"own\" has gained a store", "Restart");
        }
    }

    @Test
    void filesThatAreHalfReplacedReachNeitherAnOldClientNorANewOne() throws Exception {
        try (TestEndpoint server = mutual().start()) {
            TestCertificate first = CLIENTS.issue(KeyType.EC_P256, "client");
            replace("both.pem", first.certificatePem() + first.privateKeyPem());
            try (var context = boot(server, BUNDLE).start()) {
                AtomicReference<SslBundle> latest = updates(context);
                for (String content : List.of(
                        "x",
                        CLIENTS.issue(KeyType.EC_P256, "next").certificatePem() + first.privateKeyPem(),
                        CLIENTS.issue(KeyType.RSA_2048, "next").certificatePem() + first.privateKeyPem())) {
                    SslBundle before = latest.get();
                    replace("both.pem", content);
                    while (latest.get() == before) {
                        Thread.sleep(10);
                    }
                    callWithTheBean(context, server.uri());
                    try (KmsClient late = KmsClient.builder()
                            .endpointOverride(server.uri())
                            .region(Region.US_EAST_1)
                            .credentialsProvider(
                                    StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")))
                            .build()) {
                        late.listKeys();
                    }
                }

                assertThat(server.connections())
                        .filteredOn(it -> it.requests() > 0)
                        .map(it -> it.clientCertificate().orElseThrow())
                        .hasSize(6)
                        .containsOnly(first.certificate());
            }
        }
    }

    @Test
    void aBundlesKeyCanBeUsedWithoutItsCasOrBesideTheJvms() throws Exception {
        try (TestEndpoint server = mutual().start()) {
            renew();
            Boot boot = boot(server, BUNDLE).file("ca.pem", TestCa.create().pem());
            try (var context =
                    boot.start("--pqtls.ssl-bundle-trust=jvm", "--pqtls.trusted-certificates=" + server.caFile())) {
                context.getBean(KmsClient.class).listKeys();
                assertThat(server.counts().requests()).isOne();
            }
            try (var context = boot.start("--pqtls.ssl-bundle-trust=both")) {
                assertThat(context.getBean(PqSslContext.class).trustManager().getAcceptedIssuers())
                        .contains(PqSslContext.create().trustManager().getAcceptedIssuers())
                        .hasSize(PqSslContext.create().trustManager().getAcceptedIssuers().length + 1);
            }
            assertThat(boot.failure("--pqtls.ssl-bundle-trust=all")).contains("Valid values: bundle, jvm, both");
            assertThat(boot.failure("--pqtls.engine=CRT", "--pqtls.ssl-bundle-trust=jvm"))
                    .contains("renewed certificate");
            assertThat(boot.failure("--pqtls.engine=CRT")).contains("the trust manager of pqtls.ssl-bundle");
        }
    }
}
