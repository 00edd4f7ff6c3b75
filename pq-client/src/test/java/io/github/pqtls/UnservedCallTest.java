package io.github.pqtls;

import static io.github.pqtls.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.support.Metrics;
import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.testkit.TestExchange;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.core.async.BlockingInputStreamAsyncRequestBody;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpMetric;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.metrics.MetricCollection;

/** What a call leaves behind: its body's source and its metrics. */
class UnservedCallTest {
    private static SdkHttpRequest.Builder upload(Driver driver, String attempt) {
        return driver.request(SdkHttpMethod.PUT, "/")
                .putHeader("Content-Length", "4")
                .putHeader("amz-sdk-request", attempt);
    }

    private static CompletableFuture<Long> write(BlockingInputStreamAsyncRequestBody body) {
        return Driver.onThread(() -> body.writeInputStream(new ByteArrayInputStream(new byte[4])));
    }

    @ParameterizedTest
    @EnumSource
    void aThreadThatWritesTheBodyIsReleasedOnceNoRetryCanFollow(TlsEngine engine) throws Exception {
        try (TestEndpoint classical = TestEndpoint.builder().groups("secp256r1").start();
                Driver driver = new Driver(Flavor.async(engine), classical)) {
            Map<SdkHttpRequest.Builder, Class<?>> failures = Map.of(
                    upload(driver, "attempt=1; max=3"), PqPolicyException.class,
                    upload(driver, "attempt=3; max=3").host("two.test"), ConnectException.class);
            failures.forEach((request, failure) -> {
                BlockingInputStreamAsyncRequestBody body = AsyncRequestBody.forBlockingInputStream(4L);

                var call = driver.startAsync(request, body);

                assertThatThrownBy(() -> body.writeInputStream(new ByteArrayInputStream(new byte[4])))
                        .isInstanceOf(CancellationException.class);
                assertThatThrownBy(call::join).cause().isInstanceOf(failure);
            });
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBodyThatCanBeWrittenOnlyOnceIsKeptForTheRetry(TlsEngine engine) throws Exception {
        try (TestEndpoint server = TestEndpoint.builder()
                        .handler(e -> e.respond(200, Map.of(), e.body().readAllBytes()))
                        .start();
                Driver driver = new Driver(Flavor.async(engine), server)) {
            BlockingInputStreamAsyncRequestBody body = AsyncRequestBody.forBlockingInputStream(4L);
            var written = write(body);
            assertThatThrownBy(
                            driver.startAsync(upload(driver, "attempt=1; max=3").host("two.test"), body)::join)
                    .hasCauseInstanceOf(ConnectException.class);

            assertThat(driver.startAsync(upload(driver, "attempt=2; max=3"), body)
                            .join()
                            .body())
                    .hasSize(4);
            assertThat(written.join()).isEqualTo(4);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBodysStreamIsClosedUnlessARetryMayRewindIt(TlsEngine engine, @TempDir Path folder) throws Exception {
        Path file = Files.write(folder.resolve("body"), new byte[4]);
        AtomicInteger status = new AtomicInteger(500);
        try (TestEndpoint server = TestEndpoint.builder()
                        .handler(e -> e.respond(status.get(), Map.of(), e.body().readAllBytes()))
                        .start();
                Driver driver = new Driver(Flavor.sync(engine), server)) {
            InputStream fromFile =
                    RequestBody.fromFile(file).contentStreamProvider().newStream();
            InputStream rewindable = new BufferedInputStream(Files.newInputStream(file));
            ContentStreamProvider again = ContentStreamProvider.fromInputStream(rewindable);

            put(driver, () -> fromFile);
            put(driver, again);
            status.set(200);
            put(driver, again);

            assertThatThrownBy(fromFile::read).isInstanceOf(IOException.class);
            assertThatThrownBy(rewindable::read).hasMessageContaining("closed");
            assertThat(server.counts().requests()).isEqualTo(3);
        }
    }

    private static void put(Driver driver, ContentStreamProvider body) throws IOException {
        ((PqHttpClient) driver.client)
                .prepareRequest(HttpExecuteRequest.builder()
                        .request(upload(driver, "attempt=1; max=3").build())
                        .contentStreamProvider(body)
                        .build())
                .call();
    }

    @ParameterizedTest
    @EnumSource
    void aCallThatTimesOutWaitingForAConnectionReportsItsWait(Flavor flavor) throws Exception {
        Metrics publisher = new Metrics();
        try (TestEndpoint server = TestEndpoint.builder()
                        .handler(TestExchange::awaitDisconnect)
                        .start();
                Driver driver = new Driver(
                        flavor,
                        server,
                        o -> o.maxConcurrency(1).connectionAcquisitionTimeout(Duration.ofMillis(300)))) {
            eventually(() -> assertThat(driver.client.warmUp(server.uri(), 1)).succeedsWithin(Duration.ofSeconds(20)));
            var unused = driver.start("/");
            eventually(() -> assertThat(server.counts().requests()).isEqualTo(1));

            assertThatThrownBy(() ->
                            driver.kms(1, o -> o.addMetricPublisher(publisher).retryStrategy(r -> r.maxAttempts(1))))
                    .hasMessageContaining("connectionAcquisitionTimeout");

            MetricCollection http = publisher.http();
            assertThat(http.metricValues(HttpMetric.HTTP_CLIENT_NAME)).containsExactly("PqTls");
            assertThat(http.metricValues(HttpMetric.MAX_CONCURRENCY)).containsExactly(1);
            assertThat(http.metricValues(HttpMetric.LEASED_CONCURRENCY)).containsExactly(1);
            assertThat(http.metricValues(HttpMetric.CONCURRENCY_ACQUIRE_DURATION)
                            .get(0))
                    .isGreaterThanOrEqualTo(Duration.ofMillis(300));
            assertThat(http.metricValues(PqMetric.POST_QUANTUM)).isEmpty();
        }
    }
}
