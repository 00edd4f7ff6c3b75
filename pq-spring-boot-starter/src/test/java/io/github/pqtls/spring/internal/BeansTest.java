package io.github.pqtls.spring.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.awspring.cloud.autoconfigure.core.AwsAutoConfiguration;
import io.awspring.cloud.autoconfigure.core.CredentialsProviderAutoConfiguration;
import io.awspring.cloud.autoconfigure.core.RegionProviderAutoConfiguration;
import io.awspring.cloud.autoconfigure.s3.S3TransferManagerAutoConfiguration;
import io.github.pqtls.internal.evidence.Escape;
import io.github.pqtls.internal.evidence.ProcessRecord;
import io.github.pqtls.internal.evidence.Snapshot;
import io.github.pqtls.micrometer.PqMeterBinder;
import io.github.pqtls.spring.Boot;
import io.github.pqtls.spring.PqTlsAutoConfiguration;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.protocols.jsoncore.JsonNode;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.transfer.s3.S3TransferManager;

class BeansTest {
    @TempDir
    Path folder;

    @Test
    void theWarmUpEndsBeforeReadinessAndSendsNoRequest() throws IOException {
        try (TestEndpoint server = TestEndpoint.start()) {
            AtomicLong openWhenReady = new AtomicLong();
            Boot boot = new Boot(folder, server).file("application.yml", """
                    pqtls: {trusted-certificates: "${ca}", warm-up: {connections: 3, services: [kms]}}
                    management.endpoints.web.exposure.include: pqtls
                    """);
            boot.customizer = application -> application.addListeners(event -> {
                if (event instanceof ApplicationReadyEvent) {
                    openWhenReady.set(server.counts().open());
                }
            });

            try (var context = boot.start()) {
                assertThat(openWhenReady).hasValue(6);
                assertThat(server.counts().requests()).isZero();

                context.getBean(KmsClient.class).listKeys();
                assertThat(server.counts().accepted()).isEqualTo(6);
                assertThat(context.getBean(EvidenceEndpoint.class)
                                .read()
                                .get("tuner")
                                .toString())
                        .contains(server.uri().toString());
                assertThat(context.getBeansOfType(PqMeterBinder.class)).hasSize(1);
                assertThat(context.containsBean("pqtlsHealthIndicator")).isTrue();
            }
        }
    }

    @Test
    void aWarmUpThatFailsIsLoggedAndDegradesHealthUntilTheEndpointServes() throws IOException {
        TestCa ca = TestCa.create();
        TestEndpoint.Builder servers = TestEndpoint.builder().ca(ca);
        TestEndpoint classical = TestEndpoint.builder().ca(ca).groups("x25519").start();
        String url = classical.uri().toString();
        try (classical) {
            Boot boot = new Boot(folder, classical)
                    .file(
                            "application.yml",
                            "pqtls: {trusted-certificates: \"${ca}\", warm-up: {connections: 1, services: \"kms, sqs\"}}");

            assertThat(Boot.output(() -> boot.start().close()))
                    .contains("The warm-up of " + url + " failed: Refused", "for [sqs]");
            assertThat(healthOf(url).status()).isEqualTo("DEGRADED");
            assertThat(healthOf(url).details()).containsEntry("refusedEndpoints", List.of(url));
        }
        try (TestEndpoint upgraded = servers.port(classical.port()).start()) {
            new Boot(folder, upgraded).start().close();
            assertThat(healthOf(url).status()).isEqualTo("UP");
        }
    }

    @ImportAutoConfiguration({
        CredentialsProviderAutoConfiguration.class,
        RegionProviderAutoConfiguration.class,
        AwsAutoConfiguration.class,
        S3TransferManagerAutoConfiguration.class,
        PqTlsAutoConfiguration.class
    })
    static class WithTransfers {}

    @Test
    void springCloudAwssTransferManagerUploadsThroughUs() throws IOException {
        try (TestEndpoint server = TestEndpoint.builder()
                .handler(exchange -> {
                    exchange.body().readAllBytes();
                    exchange.respond(200, Map.of(), new byte[0]);
                })
                .start()) {
            Boot boot = new Boot(folder, server)
                    .file(
                            "application.yml",
                            "pqtls: {trusted-certificates: \"${ca}\", guard: refuse}\nspring.cloud.aws.s3.path-style-access-enabled: true");
            boot.source = WithTransfers.class;
            try (var context = boot.start()) {
                context.getBean(S3TransferManager.class)
                        .upload(r -> r.putObjectRequest(
                                        put -> put.bucket("bucket").key("k"))
                                .requestBody(AsyncRequestBody.fromString("secret")))
                        .completionFuture()
                        .join();
            }

            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 1L));
        }
    }

    /** Other tests of this JVM have left refusals of their own in the evidence. */
    private static HealthSummary healthOf(String url) {
        Snapshot all = ProcessRecord.SHARED.snapshot();
        return HealthSummary.of(new Snapshot(
                all.since(),
                all.time(),
                true,
                all.endpointEntries().stream()
                        .filter(entry -> entry.endpoint().equals(url))
                        .toList(),
                List.of(),
                null));
    }

    @Test
    void anEscapeDegradesHealthOnlyWherePostQuantumIsRequired() {
        for (boolean required : List.of(true, false)) {
            Instant now = Instant.EPOCH;
            var calls = new Snapshot.UncoveredEntry(
                    new Escape("S3", "https://s3.test", "s3crt", true, required), 1, 0, now, now);

            assertThat(HealthSummary.of(new Snapshot(now, now, true, List.of(), List.of(calls), null))
                            .status())
                    .isEqualTo(required ? "DEGRADED" : "UP");
        }
    }

    @Test
    void anIdeIsToldOfEverySetting() throws IOException {
        String metadata = Files.readString(Path.of("src/main/resources/META-INF/spring-configuration-metadata.json"));

        assertThat(JsonNode.parser()
                        .parse(metadata)
                        .asObject()
                        .get("properties")
                        .asArray())
                .map(property -> property.asObject().get("name").asString())
                .filteredOn(name -> name.startsWith("pqtls."))
                .isEqualTo(BoundSettings.NAMES);
    }
}
