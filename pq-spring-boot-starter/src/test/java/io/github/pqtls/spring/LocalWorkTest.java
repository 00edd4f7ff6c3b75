package io.github.pqtls.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.github.pqtls.PqEvidence;
import io.github.pqtls.PqPolicyException;
import io.github.pqtls.jsse.PqSslContext;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.imds.Ec2MetadataAsyncClient;
import software.amazon.awssdk.imds.Ec2MetadataClient;
import software.amazon.awssdk.services.kms.KmsClient;

/** Servers without TLS: the instance's metadata service, and emulators. */
class LocalWorkTest {
    @TempDir
    Path folder;

    @AutoClose
    final TestEndpoint unused = TestEndpoint.start();

    private final List<String> paths = new CopyOnWriteArrayList<>();
    private final HttpServer plain = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final URI uri = URI.create("http://127.0.0.1:" + plain.getAddress().getPort());

    LocalWorkTest() throws IOException {
        plain.createContext("/", exchange -> {
            paths.add(exchange.getRequestURI().getPath());
            exchange.getResponseHeaders().add("x-aws-ec2-metadata-token-ttl-seconds", "21600");
            exchange.sendResponseHeaders(200, 2);
            exchange.getResponseBody().write("{}".getBytes(UTF_8));
            exchange.close();
        });
        plain.start();
    }

    @AfterEach
    void stop() {
        plain.stop(0);
    }

    @Test
    void instanceMetadataNeedsNoRuleAndIsNoOffenceButAnyOtherPlainCallIsRefusedWithTheSetting() {
        try (var context = new Boot(folder, unused).start("--url=" + uri);
                Ec2MetadataClient blocking =
                        Ec2MetadataClient.builder().endpoint(uri).build();
                Ec2MetadataAsyncClient asynchronous =
                        Ec2MetadataAsyncClient.builder().endpoint(uri).build()) {
            assertThat(blocking.get("/latest/meta-data/ami-id").asString()).isEqualTo("{}");
            assertThat(asynchronous.get("/latest/meta-data/ami-id").join().asString())
                    .isEqualTo("{}");
            assertThat(PqEvidence.snapshot().endpoints())
                    .map(PqEvidence.Endpoint::endpoint)
                    .doesNotContain(uri.toString());

            assertThatThrownBy(context.getBean(KmsClient.class)::listKeys)
                    .isInstanceOf(PqPolicyException.class)
                    .hasMessageContaining("the rule \"127.0.0.1=prefer\" under pqtls.host-preferences")
                    .hasMessageNotContaining("CipherPreference");
            assertThat(paths).hasSize(4).allMatch(path -> path.startsWith("/latest/"));
        }
    }

    @Test
    void aStarterThatIsTurnedOffSaysSoOnceAndRefusesNothing() throws IOException {
        // The SDK chooses once for the whole JVM. WholeServiceTest has a JVM in which it never gets our client.
        new Boot(folder, unused).start().close();
        Boot boot = new Boot(folder, unused)
                .file("application.yml", "pqtls.guard: refuse\nspring.profiles.active: local")
                .file("application-local.yml", "pqtls.enabled: false");

        String log = Boot.output(() -> {
            try (var context = boot.start("--url=" + uri)) {
                context.getBean(KmsClient.class).listKeys();

                assertThat(SdkSystemSetting.SYNC_HTTP_SERVICE_IMPL.getStringValue())
                        .isEmpty();
                assertThat(context.getBeanDefinitionNames()).noneMatch(name -> name.startsWith("pqtls"));
                assertThat(context.getBean(PqSslContext.class)).isNotNull();
            }
        });

        assertThat(log).containsOnlyOnce("pqtls.enabled is false");
        assertThat(paths).hasSize(1);
        assertThat(boot.failure("--pqtls.enabled=no")).contains("Valid values: true, false");
    }
}
