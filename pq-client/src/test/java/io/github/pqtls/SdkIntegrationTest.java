package io.github.pqtls;

import static io.github.pqtls.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.support.Metrics;
import io.github.pqtls.testkit.ServerConnection;
import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.testkit.TestExchange;
import io.github.pqtls.testkit.TestHandler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpMetric;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.metrics.MetricCollection;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.utils.AttributeMap;

class SdkIntegrationTest {

    @ParameterizedTest
    @EnumSource
    void aCallReportsTheStandardMetricsAndItsGroup(Flavor flavor) throws Exception {
        Metrics publisher = new Metrics();
        try (TestEndpoint server = TestEndpoint.start();
                Driver driver = new Driver(flavor, server, o -> o.maxConcurrency(7))) {
            driver.kms(1, overrides -> overrides.addMetricPublisher(publisher));

            MetricCollection http = publisher.http();
            assertThat(http.metricValues(PqMetric.KEY_EXCHANGE_GROUP))
                    .containsExactly(server.connections().get(0).group());
            assertThat(http.metricValues(PqMetric.POST_QUANTUM)).containsExactly(true);
            assertThat(http.metricValues(HttpMetric.HTTP_CLIENT_NAME)).containsExactly("PqTls");
            assertThat(http.metricValues(HttpMetric.MAX_CONCURRENCY)).containsExactly(7);
            assertThat(http.metricValues(HttpMetric.LEASED_CONCURRENCY)).containsExactly(1);
            assertThat(http.metricValues(HttpMetric.AVAILABLE_CONCURRENCY)).containsExactly(0);
            assertThat(http.metricValues(HttpMetric.PENDING_CONCURRENCY_ACQUIRES))
                    .containsExactly(0);
            assertThat(http.metricValues(HttpMetric.CONCURRENCY_ACQUIRE_DURATION))
                    .singleElement()
                    .matches(wait -> !wait.isZero());
        }
    }

    @ParameterizedTest
    @EnumSource
    void theSdkRetriesANetworkFaultAndTheClientReplaysNothing(Flavor flavor) throws Exception {
        AtomicInteger attempts = new AtomicInteger();
        List<String> numbered = new CopyOnWriteArrayList<>();
        TestHandler flaky = e -> {
            numbered.add(e.header("amz-sdk-request").orElseThrow().replaceAll(".*attempt=(\\d).*", "$1"));
            if (attempts.incrementAndGet() == 1) {
                e.resetConnection();
            } else {
                e.serveAws();
            }
        };
        try (TestEndpoint server = TestEndpoint.builder().handler(flaky).start();
                Driver driver = new Driver(flavor, server)) {
            driver.kms(1);

            assertThat(numbered).containsExactly("1", "2");
        }
    }

    @ParameterizedTest
    @EnumSource
    void theSdksOwnTimeoutFreesTheConnection(Flavor flavor) throws Exception {
        try (TestEndpoint server = TestEndpoint.builder()
                        .handler(TestExchange::awaitDisconnect)
                        .start();
                Driver driver = new Driver(flavor, server)) {
            driver.client.warmUp(server.uri(), 1).join();

            assertThatThrownBy(() -> driver.kms(1, o -> o.apiCallTimeout(Duration.ofMillis(500))))
                    .isInstanceOf(ApiCallTimeoutException.class);
            eventually(() -> assertThat(driver.stats().leasedConnections()).isZero());
        }
    }

    @Test
    void theSdkBuildsAndClosesAClientFromItsBuilder() throws Exception {
        try (TestEndpoint server = TestEndpoint.start()) {
            try (KmsClient kms = Driver.local(KmsClient.builder(), server.uri())
                    .httpClientBuilder(PqHttpClient.builder().trustedCertificates(server.caFile()))
                    .build()) {
                kms.generateRandom(r -> r.numberOfBytes(1));
                assertThat(server.counts().open()).isEqualTo(1);
            }
            eventually(() -> assertThat(server.counts().open()).isZero());
        }
    }

    @Test
    void serviceDefaultsApplyUnlessTheBuilderSaysOtherwise() {
        AttributeMap service = AttributeMap.builder()
                .put(SdkHttpConfigurationOption.READ_TIMEOUT, Duration.ofMillis(120))
                .build();
        try (TestEndpoint server = TestEndpoint.builder()
                        .handler(TestExchange::awaitDisconnect)
                        .start();
                PqHttpClient byService = PqHttpClient.builder()
                        .trustedCertificates(server.caFile())
                        .buildWithDefaults(service);
                PqHttpClient explicit = PqHttpClient.builder()
                        .trustedCertificates(server.caFile())
                        .readTimeout(Duration.ofMillis(150))
                        .buildWithDefaults(service)) {
            HttpExecuteRequest request = HttpExecuteRequest.builder()
                    .request(SdkHttpRequest.builder()
                            .uri(server.uri())
                            .method(SdkHttpMethod.GET)
                            .build())
                    .build();

            assertThatThrownBy(byService.prepareRequest(request)::call).hasMessageContaining("readTimeout of 120 ms");
            assertThatThrownBy(explicit.prepareRequest(request)::call).hasMessageContaining("readTimeout of 150 ms");
        }
    }

    @Test
    void aListenerThatThrowsBreaksNoCall() throws Exception {
        try (TestEndpoint server = TestEndpoint.start();
                Driver driver = new Driver(
                        Flavor.CRT_SYNC,
                        server,
                        o -> o.handshakeListener(handshake -> {
                            throw new IllegalStateException("a bug in the listener");
                        }))) {
            driver.kms(2);

            assertThat(server.connections())
                    .extracting(ServerConnection::requests)
                    .containsExactly(2L);
        }
    }
}
