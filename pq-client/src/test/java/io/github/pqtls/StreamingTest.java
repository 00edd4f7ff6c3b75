package io.github.pqtls;

import static io.github.pqtls.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkCancellationException;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpResponseHandler;
import software.amazon.awssdk.http.async.SimpleSubscriber;

/** Back-pressure, and the ways in which a caller walks away from a stream. */
class StreamingTest {
    /** Far more than the windows and socket buffers between the two ends can hold. */
    private static final int HUGE = 48 << 20;

    private final AtomicLong written = new AtomicLong();

    private TestEndpoint source(boolean closing) {
        return TestEndpoint.builder()
                .handler(e -> {
                    int size = Integer.parseInt(e.target().substring(1));
                    try (OutputStream out = e.respondStreaming(
                            200, Map.of("Content-Length", "" + size, "Connection", closing ? "close" : "keep-alive"))) {
                        for (int left = size; left > 0; left -= 32_768) {
                            out.write(new byte[Math.min(left, 32_768)]);
                            written.addAndGet(Math.min(left, 32_768));
                        }
                    }
                    if (closing) {
                        e.closeConnection();
                    }
                })
                .start();
    }

    private static AbortableInputStream open(Driver driver, int size) throws IOException {
        return ((PqHttpClient) driver.client)
                .prepareRequest(HttpExecuteRequest.builder()
                        .request(driver.request(SdkHttpMethod.GET, "/" + size).build())
                        .build())
                .call()
                .responseBody()
                .orElseThrow();
    }

    private static long onceStill(AtomicLong counter) throws InterruptedException {
        long before;
        do {
            before = counter.get();
            Thread.sleep(300);
        } while (before == 0 || counter.get() != before);
        return before;
    }

    @ParameterizedTest
    @EnumSource
    void aSlowReaderHoldsTheServerBackWithoutAReadTimeout(TlsEngine engine) throws Exception {
        try (TestEndpoint server = source(false);
                Driver driver = new Driver(Flavor.sync(engine), server, o -> o.readTimeout(Duration.ofSeconds(2)));
                InputStream body = open(driver, HUGE)) {
            assertThat(onceStill(written)).isLessThan(HUGE * 3L / 4);
            Thread.sleep(2000);

            assertThat(body.transferTo(OutputStream.nullOutputStream())).isEqualTo(HUGE);
            assertThat(driver.stats().idleConnections()).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSlowReaderGetsAllOfAResponseWhoseConnectionHasClosed(TlsEngine engine) throws Exception {
        for (int size : new int[] {300_000, 600_000, 1_500_000}) {
            written.set(0);
            try (TestEndpoint server = source(true);
                    Driver driver = new Driver(Flavor.sync(engine), server);
                    InputStream body = open(driver, size)) {
                onceStill(written);

                assertThat(body.readAllBytes()).hasSize(size);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CRT_ASYNC", "BORINGSSL_ASYNC", "BOUNCY_CASTLE_ASYNC", "JDK_ASYNC"})
    void aSubscriberGetsWhatItAsksForAndCanCancel(Flavor flavor) throws Exception {
        try (TestEndpoint server = source(false);
                Driver driver = new Driver(flavor, server)) {
            OneBuffer reader = new OneBuffer();
            CompletableFuture<Void> call = ((PqAsyncHttpClient) driver.client)
                    .execute(AsyncExecuteRequest.builder()
                            .request(driver.request(SdkHttpMethod.GET, "/" + HUGE)
                                    .build())
                            .responseHandler(reader)
                            .build());

            assertThat(onceStill(written)).isLessThan(HUGE * 3L / 4);
            eventually(() -> assertThat(reader.buffers).hasValue(1));
            assertThat(call).isNotDone();

            reader.subscription.join().cancel();

            assertThatThrownBy(call::join).hasCauseInstanceOf(SdkCancellationException.class);
            assertThat(reader.error).isNotDone();
            assertThat(driver.stats().leasedConnections()).isZero();
            eventually(() -> assertThat(server.counts().open()).isZero());
        }
    }

    @ParameterizedTest
    @EnumSource
    void aServerThatDoesNotReadHoldsTheSourceBackUntilTheWriteTimeout(Flavor flavor) throws Exception {
        AtomicLong taken = new AtomicLong();
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                throw new UnsupportedOperationException();
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                taken.addAndGet(length);
                return length;
            }
        };
        CountDownLatch end = new CountDownLatch(1);
        ExecutorService readers = Executors.newSingleThreadExecutor();
        try (TestEndpoint server =
                        TestEndpoint.builder().handler(e -> end.await()).start();
                Driver driver = new Driver(flavor, server, o -> o.writeTimeout(Duration.ofSeconds(1)))) {
            SdkHttpRequest request = driver.request(SdkHttpMethod.PUT, "/").build();

            assertThatThrownBy(() -> upload(driver, request, endless, readers))
                    .isInstanceOf(SocketTimeoutException.class)
                    .hasMessageContaining("writeTimeout of 1 s");
            assertThat(taken.get()).isLessThan(HUGE);
            assertThat(driver.stats().leasedConnections()).isZero();
        } finally {
            end.countDown();
            readers.shutdownNow();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSourceThatFailsEndsTheCallWithItsOwnError(Flavor flavor) {
        InputStream broken = new InputStream() {
            @Override
            public int read() throws IOException {
                throw new IOException("the disk is gone");
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                return read();
            }
        };
        ExecutorService readers = Executors.newSingleThreadExecutor();
        try (TestEndpoint server = TestEndpoint.builder()
                        .handler(e -> e.respond(200, Map.of(), e.body().readAllBytes()))
                        .start();
                Driver driver = new Driver(flavor, server)) {
            assertThatThrownBy(() -> upload(
                            driver, driver.request(SdkHttpMethod.PUT, "/").build(), broken, readers))
                    .hasStackTraceContaining("the disk is gone");
            assertThat(driver.stats().leasedConnections()).isZero();
        } finally {
            readers.shutdownNow();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aResponseThatIsClosedAbortedOrForgottenFreesItsConnection(TlsEngine engine) throws Exception {
        try (TestEndpoint server = source(false);
                Driver driver = new Driver(Flavor.sync(engine), server, o -> o.maxConcurrency(1))) {
            open(driver, 100);
            open(driver, HUGE).close();
            assertThat(server.counts().used())
                    .as("a small response needs no reading")
                    .isEqualTo(1);

            AbortableInputStream aborted = open(driver, HUGE);
            aborted.abort();
            assertThatThrownBy(aborted::readAllBytes).isInstanceOf(IOException.class);

            open(driver, HUGE);
            eventually(() -> {
                System.gc();
                assertThat(driver.stats().leasedConnections()).isZero();
            });
            eventually(() -> assertThat(server.counts().open()).isZero());
        }
    }

    private static void upload(Driver driver, SdkHttpRequest request, InputStream source, ExecutorService readers)
            throws Exception {
        if (driver.client instanceof PqHttpClient sync) {
            sync.prepareRequest(HttpExecuteRequest.builder()
                            .request(request)
                            .contentStreamProvider(() -> source)
                            .build())
                    .call();
            return;
        }
        OneBuffer handler = new OneBuffer();
        CompletableFuture<Void> call = ((PqAsyncHttpClient) driver.client)
                .execute(AsyncExecuteRequest.builder()
                        .request(request)
                        .requestContentPublisher(
                                Driver.ofUnknownLength(AsyncRequestBody.fromInputStream(source, null, readers)))
                        .responseHandler(handler)
                        .build());
        Throwable failure = catchThrowable(() -> Driver.result(call));
        assertThat(handler.error).isCompletedWithValue(failure);
        Driver.result(call);
    }

    private static final class OneBuffer implements SdkAsyncHttpResponseHandler {
        final CompletableFuture<Subscription> subscription = new CompletableFuture<>();
        final CompletableFuture<Throwable> error = new CompletableFuture<>();
        final AtomicInteger buffers = new AtomicInteger();

        @Override
        public void onHeaders(SdkHttpResponse response) {}

        @Override
        public void onStream(Publisher<ByteBuffer> stream) {
            stream.subscribe(new SimpleSubscriber(bytes -> {}) {
                @Override
                public void onSubscribe(Subscription given) {
                    subscription.complete(given);
                    given.request(1);
                }

                @Override
                public void onNext(ByteBuffer bytes) {
                    buffers.incrementAndGet();
                }
            });
        }

        @Override
        public void onError(Throwable failure) {
            error.complete(failure);
        }
    }
}
