package io.github.pqtls;

import static io.github.pqtls.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.support.Logs;
import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.testkit.TestHandler;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpMethod;

/** The pool over real sockets. Its logic is tested on a fake clock, in internal.pool. */
class PoolingTest {
    private static final TestHandler BY_PATH = e -> {
        if (e.target().equals("/stall")) {
            e.awaitDisconnect();
        } else {
            e.respond(
                    e.target().equals("/error") ? 500 : 200,
                    Map.of(),
                    e.target().getBytes(UTF_8));
        }
    };

    @ParameterizedTest
    @EnumSource
    void afterAWarmUpParallelCallsOpenNoConnection(Flavor flavor) throws Exception {
        CyclicBarrier together = new CyclicBarrier(8);
        TestHandler handler = e -> {
            together.await();
            BY_PATH.handle(e);
        };
        try (TestEndpoint server = TestEndpoint.builder().handler(handler).start();
                Driver driver = new Driver(flavor, server)) {
            driver.client.warmUp(server.uri(), 8).join();
            assertThat(server.counts().requests()).isZero();
            assertThat(driver.stats().idleConnections()).isEqualTo(8);
            server.reset();

            var calls =
                    IntStream.range(0, 8).mapToObj(i -> driver.start("/" + i)).toList();

            assertThat(calls.stream().map(call -> call.join().text()))
                    .containsExactly("/0", "/1", "/2", "/3", "/4", "/5", "/6", "/7");
            assertThat(server.counts().accepted()).isZero();
            assertThat(server.counts().used()).isEqualTo(8);
            assertThat(driver.stats().waitedRequests()).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource
    void theDebugLogSaysWhyEachConnectionClosed(Flavor flavor) throws Exception {
        try (Logs logs = Logs.withDebug();
                TestEndpoint server = TestEndpoint.builder()
                        .handler(BY_PATH)
                        .maxRequestsPerConnection(2)
                        .start()) {
            try (Driver driver = new Driver(flavor, server)) {
                for (int call = 0; call < 3; call++) {
                    driver.get("/");
                }
            }

            String closed = "Closed a connection to " + server.uri() + " at 127.0.0.1: ";
            eventually(() -> assertThat(logs.debugAbout("Closed a connection to " + server.uri()))
                    .containsExactlyInAnyOrder(
                            closed + "the server's response ended it.", closed + "the HTTP client was closed."));
        }
    }

    @ParameterizedTest
    @EnumSource
    void twoHundredFailuresLeaveNothingLeased(Flavor flavor) throws Exception {
        try (TestEndpoint server = TestEndpoint.builder().handler(BY_PATH).start();
                Driver driver =
                        new Driver(flavor, server, o -> o.maxConcurrency(2).readTimeout(Duration.ofMillis(100)))) {
            var calls = IntStream.range(0, 200)
                    .mapToObj(i -> driver.start(i % 10 == 0 || i % 2 == 1 ? "/stall" : "/error"))
                    .toList();
            for (int i = 1; i < 200; i += 2) {
                calls.get(i).cancel(true);
                Thread.sleep(2);
            }

            assertThat(calls)
                    .allMatch(call -> call.handle((reply, failure) ->
                                    reply == null || reply.head().statusCode() == 500)
                            .join());
            eventually(() -> assertThat(
                            driver.stats().leasedConnections() + driver.stats().pendingRequests())
                    .isZero());
            eventually(() -> assertThat(driver.start("/fine")).succeedsWithin(Duration.ofSeconds(20)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aFullPoolFailsTheNextCallWithItsCounts(Flavor flavor) throws Exception {
        try (TestEndpoint server = TestEndpoint.builder().handler(BY_PATH).start();
                Driver driver = new Driver(
                        flavor,
                        server,
                        o -> o.maxConcurrency(2).connectionAcquisitionTimeout(Duration.ofMillis(500)))) {
            eventually(() -> assertThat(driver.client.warmUp(server.uri(), 2)).succeedsWithin(Duration.ofSeconds(20)));
            var slow = List.of(driver.start("/stall"), driver.start("/stall"));
            eventually(() -> assertThat(server.counts().requests()).isEqualTo(2));

            assertThatThrownBy(() -> driver.get("/"))
                    .isInstanceOf(IOException.class)
                    .hasMessageContainingAll("500 ms", "maxConcurrency 2, leased 2, idle 0, opening 0, waiting 1");
            assertThat(slow).noneMatch(CompletableFuture::isDone);
            assertThat(server.counts().used()).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @EnumSource
    void minIdleIsKeptAndRenewedWithHandshakesOnly(TlsEngine engine) throws Exception {
        try (TestEndpoint server = TestEndpoint.builder().handler(BY_PATH).start();
                Driver driver = new Driver(
                        Flavor.sync(engine),
                        server,
                        o -> o.minIdleConnections(3).connectionMaxIdleTime(Duration.ofMillis(400)))) {
            driver.get("/");

            eventually(() -> assertThat(server.counts().handshakes()).isGreaterThanOrEqualTo(9));
            eventually(() -> assertThat(server.counts().open()).isEqualTo(3));
            assertThat(server.counts().requests()).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void closeEndsEveryCall(Flavor flavor) throws Exception {
        try (TestEndpoint server = TestEndpoint.builder().handler(BY_PATH).start()) {
            Driver driver = new Driver(flavor, server, o -> o.maxConcurrency(2));
            var calls =
                    IntStream.range(0, 5).mapToObj(i -> driver.start("/stall")).toList();
            eventually(() -> assertThat(server.counts().requests()).isEqualTo(2));
            eventually(() -> assertThat(driver.stats().pendingRequests()).isEqualTo(3));

            driver.close();
            driver.close();

            for (var call : calls) {
                assertThatThrownBy(() -> Driver.result(call))
                        .isInstanceOf(IOException.class)
                        .hasMessageContaining("client was closed");
            }
            assertThatThrownBy(() -> driver.get("/"))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("closed");
            eventually(() -> assertThat(server.counts().open()).isZero());
        }
    }

    @Test
    void tooManyWaitingRequestsAreTurnedAwayAtOnce() throws Exception {
        try (TestEndpoint server = TestEndpoint.builder().handler(BY_PATH).start();
                Driver driver = new Driver(Flavor.BORINGSSL_ASYNC, server, o -> o.maxConcurrency(1))) {
            var first = driver.start("/stall");
            eventually(() -> assertThat(server.counts().requests()).isEqualTo(1));
            var waiting =
                    IntStream.range(0, 10_000).mapToObj(i -> driver.start("/")).toList();

            assertThatThrownBy(() -> driver.get("/"))
                    .isInstanceOf(SdkClientException.class)
                    .hasMessageContaining("limit of 10000 requests");
            assertThat(waiting).noneMatch(CompletableFuture::isDone);
            assertThat(first).isNotDone();
        }
    }

    @ParameterizedTest
    @EnumSource
    void anInterruptEndsABlockingCall(TlsEngine engine) throws Exception {
        try (TestEndpoint server = TestEndpoint.builder().handler(BY_PATH).start();
                Driver driver = new Driver(Flavor.sync(engine), server)) {
            ExecutableHttpRequest call = ((PqHttpClient) driver.client)
                    .prepareRequest(HttpExecuteRequest.builder()
                            .request(driver.request(SdkHttpMethod.GET, "/stall").build())
                            .build());
            CompletableFuture<Thread> caller = new CompletableFuture<>();
            var stillInterrupted = Driver.onThread(() -> {
                caller.complete(Thread.currentThread());
                assertThatThrownBy(call::call).isInstanceOf(InterruptedIOException.class);
                return Thread.interrupted();
            });
            eventually(() -> assertThat(server.counts().requests()).isEqualTo(1));

            caller.join().interrupt();

            assertThat(stillInterrupted.join()).isTrue();
            assertThat(driver.stats().leasedConnections()).isZero();
        }
    }
}
