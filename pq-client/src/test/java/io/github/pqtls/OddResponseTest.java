package io.github.pqtls;

import static io.github.pqtls.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.testkit.TestExchange;
import io.github.pqtls.testkit.TestHandler;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.http.SdkHttpMethod;

/** Servers that speak out of turn, slowly, or in forms that HTTP only tolerates. */
class OddResponseTest {
    static final String WHOLE = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";
    private static final TestHandler WITH_JUNK = e -> write(e, WHOLE + "HTTP/1.1 408 Request Tim");
    private static final List<String> TOLERATED = List.of(
            "HTTP/1.1 200 OK\r\nX-Long: one\r\n two\r\nContent-Length: 2\r\n\r\nok",
            "HTTP/1.1 200\r\nContent-Length: 2\r\n\r\nok");

    static TestEndpoint serving(TestHandler handler) {
        return TestEndpoint.builder().handler(handler).start();
    }

    static void write(TestExchange exchange, String text) {
        exchange.writeRaw(text.getBytes(UTF_8));
    }

    @ParameterizedTest
    @EnumSource
    void anyByteOnAnIdleConnectionClosesIt(Flavor flavor) throws Exception {
        for (String stray : List.of("HTTP/1.1 408 Request Tim", "x", "\r\n")) {
            CountDownLatch idle = new CountDownLatch(1);
            try (TestEndpoint server = serving(e -> {
                        write(e, WHOLE);
                        if (e.target().equals("/first")) {
                            idle.await();
                            write(e, stray);
                        }
                    });
                    Driver driver = new Driver(flavor, server)) {
                driver.get("/first");
                idle.countDown();
                eventually(() ->
                        assertThat(driver.stats().idleConnections()).as(stray).isZero());

                assertThat(driver.get("/").text()).isEqualTo("ok");
                assertThat(server.counts().used()).isEqualTo(2);
            }
        }
    }

    /**
     * The CRT reports a response before it reads on, so there a call that was waiting may fail. It is never sent. And if
     * the response comes before the CRT has noted the end of its write, it keeps half a line, and reads that as the start of the next
     * status line. The manual has both.
     */
    @ParameterizedTest
    @EnumSource
    void junkAfterAWholeResponseClosesTheConnectionAndIsNobodysResponse(Flavor flavor) throws Exception {
        try (TestEndpoint server = serving(WITH_JUNK);
                Driver driver = new Driver(flavor, server, o -> o.maxConcurrency(1))) {
            var calls = IntStream.range(0, 20)
                    .mapToObj(i -> driver.start("/")
                            .handle((reply, failure) -> reply != null
                                    ? reply.head().statusCode() + " " + reply.text()
                                    : Failures.unwrap(failure) instanceof IOException
                                            ? "to be retried"
                                            : failure.toString()))
                    .toList();
            List<String> results = calls.stream().map(CompletableFuture::join).toList();

            assertThat(results)
                    .isSubsetOf(
                            flavor.engine == TlsEngine.CRT
                                    ? List.of("200 ok", "408 ok", "to be retried")
                                    : List.of("200 ok"));
            assertThat(results.stream().filter(result -> result.endsWith(" ok")).count())
                    .isGreaterThanOrEqualTo(10)
                    .isEqualTo(server.counts().requests());
            // Only a connection's first response can be right.
            assertThat(results.stream().filter("200 ok"::equals).count())
                    .isEqualTo(server.counts().used());
        }
    }

    @Test
    void theAutomaticEngineLeavesTheCrtWhereAServerSendsJunk() throws Exception {
        try (TestEndpoint server = serving(WITH_JUNK);
                Driver driver =
                        new Driver(Flavor.CRT_SYNC, server, o -> o.engine(null).maxConcurrency(1))) {
            eventually(() -> {
                driver.start("/").exceptionally(failure -> null).join();
                assertThat(driver.handshakes)
                        .extracting(Handshake::engine)
                        .startsWith(TlsEngine.CRT)
                        .endsWith(TlsEngine.BORINGSSL);
            });

            assertTwentyWaitingCallsAreServed(driver);
        }
    }

    @Test
    void anOrdinaryCloseByEitherSideKeepsTheCrt() throws Exception {
        try (TestEndpoint server =
                        TestEndpoint.builder().maxRequestsPerConnection(2).start();
                Driver driver = new Driver(
                        Flavor.CRT_SYNC, server, o -> o.engine(null).connectionMaxIdleTime(Duration.ofMillis(200)))) {
            for (Runnable end :
                    List.<Runnable>of(server::closeConnections, server::resetConnections, () -> {}, () -> {})) {
                driver.kms(5);
                end.run();
                eventually(
                        () -> assertThat(server.counts().open() + driver.stats().idleConnections())
                                .isZero());
            }
            assertThat(driver.handshakes).extracting(Handshake::engine).containsOnly(TlsEngine.CRT);
        }
    }

    private static void assertTwentyWaitingCallsAreServed(Driver driver) {
        var calls = IntStream.range(0, 20).mapToObj(i -> driver.start("/")).toList();
        assertThat(calls)
                .extracting(call ->
                        call.join().head().statusCode() + " " + call.join().text())
                .containsOnly("200 ok");
    }

    @ParameterizedTest
    @EnumSource
    void anEarlyChunkedRejectionArrivesAlthoughTheServerStopsReading(Flavor flavor) throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        try (TestEndpoint server = serving(e -> {
                    write(e, "HTTP/1.1 413 Too Large\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nbig\r\n0\r\n\r\n");
                    done.await();
                });
                Driver driver = new Driver(flavor, server)) {
            byte[] body = new byte[24 << 20];

            Driver.Reply reply = driver.send(
                    driver.request(SdkHttpMethod.PUT, "/").putHeader("Content-Length", "" + body.length), body);

            assertThat(reply.head().statusCode()).isEqualTo(413);
            assertThat(reply.text()).isEqualTo("big");
        } finally {
            done.countDown();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aFoldedHeaderOrAMissingReasonIsServedOrHasItsTrueCause(TlsEngine engine) throws Exception {
        for (String response : TOLERATED) {
            try (TestEndpoint server = serving(e -> write(e, response));
                    Driver driver = new Driver(Flavor.sync(engine), server)) {
                if (engine == TlsEngine.CRT) {
                    assertThatThrownBy(() -> driver.get("/"))
                            .isInstanceOf(IOException.class)
                            .hasMessageContainingAll("folded header or a status line with no reason", "BORINGSSL");
                } else {
                    assertThat(driver.get("/").text()).isEqualTo("ok");
                }
            }
        }
    }

    @Test
    void theAutomaticEngineGivesTheRetryToOneThatCanReadTheResponse() throws Exception {
        for (String response : TOLERATED) {
            try (TestEndpoint server = serving(e -> write(e, response));
                    Driver driver = new Driver(Flavor.CRT_SYNC, server, o -> o.engine(null))) {
                driver.client.warmUp(server.uri(), 3).join();

                assertThatThrownBy(() -> driver.get("/")).isInstanceOf(IOException.class);

                assertThat(driver.get("/").text()).isEqualTo("ok");
                assertThat(driver.handshakes.get(3).engine()).isEqualTo(TlsEngine.BORINGSSL);
            }
        }
    }
}
