package io.github.pqtls;

import static io.github.pqtls.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.github.pqtls.support.ChildJvm;
import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.support.ThisJdk;
import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.testkit.TestExchange;
import io.github.pqtls.testkit.TestHandler;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpMethod;

/** What follows from a blocking caller doing its own I/O. */
class BlockingCallTest {
    private static ExecutableHttpRequest prepare(Driver driver) {
        return ((PqHttpClient) driver.client)
                .prepareRequest(HttpExecuteRequest.builder()
                        .request(driver.request(SdkHttpMethod.GET, "/").build())
                        .build());
    }

    @ParameterizedTest
    @EnumSource(names = {"BORINGSSL", "BOUNCY_CASTLE", "JDK"})
    void theCallerItselfWaitsOnTheSocketUntilItIsAborted(TlsEngine engine) throws Exception {
        try (TestEndpoint server = TestEndpoint.builder()
                        .handler(TestExchange::awaitDisconnect)
                        .start();
                Driver driver = new Driver(Flavor.sync(engine), server)) {
            // A caller that meets the wire's watcher at work leaves that one read to it, so this may take two tries.
            AtomicBoolean seen = new AtomicBoolean();
            for (int tries = 1; tries <= 3 && !seen.get(); tries++) {
                ExecutableHttpRequest call = prepare(driver);
                CompletableFuture<Thread> caller = new CompletableFuture<>();
                var response = Driver.onThread(() -> {
                    caller.complete(Thread.currentThread());
                    return call.call();
                });
                long requests = tries;
                eventually(() -> assertThat(server.counts().requests()).isEqualTo(requests));
                eventually(() -> assertThat(Arrays.toString(caller.join().getStackTrace()))
                        .containsPattern("SocketChannelImpl.read|ConditionObject.await"));
                seen.set(Arrays.toString(caller.join().getStackTrace()).contains("SocketChannelImpl.read"));

                call.abort();

                assertThatThrownBy(() -> Driver.result(response)).hasMessage("The call was aborted.");
                assertThat(driver.stats().leasedConnections()).isZero();
            }
            assertThat(seen).isTrue();
        }
    }

    @ParameterizedTest
    @EnumSource
    void theHeadersAreHandedOverBeforeASmallBodyIsSent(TlsEngine engine) throws Exception {
        Semaphore sendBody = new Semaphore(0);
        // The CRT reports the headers only with the body's first byte.
        int early = engine == TlsEngine.CRT ? 1 : 0;
        TestHandler handler = e -> {
            e.writeRaw(("HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\n" + "hello".substring(0, early)).getBytes(UTF_8));
            sendBody.acquire();
            e.writeRaw("hello".substring(early).getBytes(UTF_8));
        };
        try (TestEndpoint server = TestEndpoint.builder().handler(handler).start();
                Driver driver = new Driver(Flavor.sync(engine), server)) {
            InputStream read = prepare(driver).call().responseBody().orElseThrow();
            sendBody.release();
            assertThat(read.readNBytes(5)).asString(UTF_8).isEqualTo("hello");
            assertThat(driver.stats().idleConnections())
                    .as("free with the last byte")
                    .isEqualTo(1);

            InputStream leftAlone = prepare(driver).call().responseBody().orElseThrow();
            sendBody.release();
            eventually(() -> assertThat(driver.stats().idleConnections()).isEqualTo(1));
            assertThat(leftAlone).hasContent("hello");
            assertThat(server.counts().used()).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BORINGSSL", "BOUNCY_CASTLE", "JDK"})
    void aConnectionPassesBetweenItsCallersAndItsWatcherManyTimes(TlsEngine engine) throws Exception {
        try (TestEndpoint server = TestEndpoint.builder()
                        .handler(e -> e.respond(200, Map.of(), e.target().getBytes(UTF_8)))
                        .start();
                Driver driver = new Driver(Flavor.sync(engine), server)) {
            for (int pause = 44; pause < 68; pause++) {
                assertThat(driver.get("/" + pause).text()).isEqualTo("/" + pause);
                Thread.sleep(pause);
            }
            assertThat(server.counts().used()).isEqualTo(1);

            server.closeConnections();
            eventually(() -> assertThat(driver.stats().idleConnections()).isZero());
        }
    }

    @ParameterizedTest
    @EnumSource
    void anInterruptEndsAReadOfTheBodyAndCostsNoOtherConnection(TlsEngine engine) throws Exception {
        TestHandler handler = e -> {
            e.writeRaw("HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nh".getBytes(UTF_8));
            e.awaitDisconnect();
        };
        try (TestEndpoint server = TestEndpoint.builder().handler(handler).start();
                Driver driver = new Driver(Flavor.sync(engine), server)) {
            driver.client.warmUp(server.uri(), 3).join();
            InputStream body = prepare(driver).call().responseBody().orElseThrow();
            CompletableFuture<Thread> reader = new CompletableFuture<>();
            var stillInterrupted = Driver.onThread(() -> {
                reader.complete(Thread.currentThread());
                assertThatThrownBy(body::readAllBytes).isInstanceOf(InterruptedIOException.class);
                return Thread.interrupted();
            });
            Thread.sleep(100);

            reader.join().interrupt();

            assertThat(stillInterrupted.join()).isTrue();
            assertThat(driver.stats().leasedConnections()).isZero();
            assertThat(driver.stats().idleConnections()).isEqualTo(2);
        }
    }

    /** Has 20 calls in flight at once, each on a virtual thread. */
    static final class Virtual {
        public static void main(String[] arguments) throws Exception {
            ExecutorService threads = (ExecutorService)
                    Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
            for (TlsEngine engine : ThisJdk.engines()) {
                try (Driver driver = new Driver(
                        Flavor.sync(engine),
                        URI.create(arguments[0]),
                        o -> o.trustedCertificates(Path.of(arguments[1])))) {
                    Callable<Integer> call = () ->
                            prepare(driver).call().responseBody().orElseThrow().readAllBytes().length;
                    for (int round = 0; round < 2; round++) {
                        for (var answer : threads.invokeAll(Collections.nCopies(20, call))) {
                            assertThat(answer.get()).isEqualTo(5);
                        }
                    }
                }
            }
        }
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void virtualThreadsWaitWithoutHoldingTheirOneCarrier() throws Exception {
        CyclicBarrier together = new CyclicBarrier(20);
        TestHandler handler = e -> {
            together.await();
            e.respond(200, Map.of(), new byte[5]);
        };
        try (TestEndpoint server = TestEndpoint.builder().handler(handler).start()) {
            new ChildJvm()
                    .flags("-Djdk.virtualThreadScheduler.parallelism=1", "-Djdk.virtualThreadScheduler.maxPoolSize=1")
                    .run(Virtual.class, server.uri(), server.caFile());

            assertThat(server.counts().requestsByGroup())
                    .containsExactly(
                            entry("X25519MLKEM768", 40L * ThisJdk.engines().size()));
        }
    }
}
