package io.github.pqtls;

import static io.github.pqtls.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.support.TestProxy;
import io.github.pqtls.testkit.ServerConnection;
import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.testkit.TestHandler;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;

/** What the SDK expects of an HTTP client, message by message. */
class HttpContractTest {
    private static final byte[] HELLO = "hello".getBytes(UTF_8);

    private static TestEndpoint serve(TestHandler handler) {
        return TestEndpoint.builder().handler(handler).start();
    }

    private static TestEndpoint raw(String response) {
        return serve(e -> e.writeRaw(response.getBytes(UTF_8)));
    }

    private static byte[] noise(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return bytes;
    }

    /** The connection is kept after a 5xx, since an overloaded server should not also get a handshake for each error. */
    @ParameterizedTest
    @EnumSource
    void everyStatusIsReturnedAsItIsAndNoneEndsTheConnection(Flavor flavor) throws Exception {
        try (TestEndpoint server = serve(
                        e -> e.respond(Integer.parseInt(e.target().substring(1)), Map.of("Location", "/200"), HELLO));
                Driver driver = new Driver(flavor, server)) {
            for (int status : new int[] {200, 202, 301, 302, 403, 404, 500, 503, 200}) {
                Driver.Reply reply = driver.get("/" + status);

                assertThat(reply.head().statusCode()).isEqualTo(status);
                assertThat(reply.head().firstMatchingHeader("location")).contains("/200");
                assertThat(reply.text()).isEqualTo("hello");
            }
            assertThat(server.connections())
                    .extracting(ServerConnection::requests)
                    .containsExactly(9L);
        }
    }

    @ParameterizedTest
    @EnumSource
    void bodiesOfEverySizeTravelWholeWithEitherFraming(Flavor flavor) throws Exception {
        TestHandler echo = e -> {
            byte[] body = e.body().readAllBytes();
            if (e.header("Transfer-Encoding").isEmpty()) {
                e.respond(200, Map.of("Framing", "length"), body);
                return;
            }
            try (OutputStream out = e.respondStreaming(200, Map.of("Framing", "chunked"))) {
                out.write(body);
            }
        };
        try (TestEndpoint server = serve(echo);
                Driver driver = new Driver(flavor, server)) {
            for (int size : new int[] {0, 1, 16_384, 65_536, 65_537, 262_144, 1_500_000}) {
                byte[] body = noise(size);
                Driver.Reply sized = driver.send(
                        driver.request(SdkHttpMethod.PUT, "/").putHeader("Content-Length", "" + size), body);
                Driver.Reply chunked = driver.send(driver.request(SdkHttpMethod.POST, "/"), body);

                assertThat(sized.body()).isEqualTo(body);
                assertThat(sized.head().firstMatchingHeader("Framing")).contains("length");
                assertThat(chunked.body()).isEqualTo(body);
                assertThat(chunked.head().firstMatchingHeader("Framing")).contains("chunked");
            }
            assertThat(server.counts().used()).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void responsesThatHaveNoBodyKeepTheConnection(Flavor flavor) throws Exception {
        TestHandler handler = e -> e.writeRaw(("HTTP/1.1 " + e.target().substring(1) + " X\r\n"
                        + (e.target().equals("/204") ? "" : "Content-Length: 1234\r\n") + "\r\n")
                .getBytes(UTF_8));
        try (TestEndpoint server = serve(handler);
                Driver driver = new Driver(flavor, server)) {
            Driver.Reply head = driver.send(driver.request(SdkHttpMethod.HEAD, "/200"), null);

            assertThat(head.body()).isEmpty();
            assertThat(head.head().firstMatchingHeader("Content-Length")).contains("1234");
            assertThat(driver.send(driver.request(SdkHttpMethod.HEAD, "/403"), null)
                            .head()
                            .statusCode())
                    .isEqualTo(403);
            assertThat(driver.get("/204").body()).isEmpty();
            assertThat(driver.get("/304").body()).isEmpty();
            assertThat(driver.get("/204").head().statusCode()).isEqualTo(204);
            assertThat(server.counts().used()).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void interimResponsesAndTrailersAreSkipped(Flavor flavor) throws Exception {
        try (TestEndpoint server = raw("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n"
                        + "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nTwice: a\r\nTwice: b\r\n\r\n"
                        + "2\r\nhe\r\n3;ext=1\r\nllo\r\n0\r\nTrailing: 1\r\n\r\n");
                Driver driver = new Driver(flavor, server)) {
            for (int i = 0; i < 2; i++) {
                Driver.Reply reply = driver.get("/");

                assertThat(reply.head().statusCode()).isEqualTo(200);
                assertThat(reply.head().headers())
                        .containsEntry("Twice", List.of("a", "b"))
                        .doesNotContainKey("Link");
                assertThat(reply.text()).isEqualTo("hello");
            }
            assertThat(server.counts().used()).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void theBodyFollowsAContinue(Flavor flavor) throws Exception {
        try (TestEndpoint server = serve(e -> e.respond(200, Map.of(), e.body().readAllBytes()));
                Driver driver = new Driver(flavor, server)) {
            byte[] body = noise(200_000);

            assertThat(driver.send(expecting(driver, body), body).body()).isEqualTo(body);
        }
    }

    @ParameterizedTest
    @EnumSource
    void theBodyIsSentAnywayToAServerThatNeverSaysContinue(Flavor flavor) throws Exception {
        AtomicReference<TestEndpoint> self = new AtomicReference<>();
        byte[] body = noise(20_000);
        TestHandler handler = e -> {
            eventually(() -> assertThat(self.get().counts().bytesIn()).isGreaterThan(body.length));
            e.respond(200, Map.of(), e.body().readAllBytes());
        };
        try (TestEndpoint server = serve(handler);
                Driver driver = new Driver(flavor, server)) {
            self.set(server);

            assertThat(driver.send(expecting(driver, body), body).body()).isEqualTo(body);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRejectionInsteadOfContinueIsReturnedAndTheConnectionIsNotReused(Flavor flavor) throws Exception {
        for (String framing :
                List.of("Content-Length: 2\r\n\r\nno", "Transfer-Encoding: chunked\r\n\r\n2\r\nno\r\n0\r\n\r\n")) {
            try (TestEndpoint server = raw("HTTP/1.1 403 Forbidden\r\n" + framing);
                    Driver driver = new Driver(flavor, server)) {
                byte[] body = noise(8_000_000);
                for (int i = 0; i < 2; i++) {
                    Driver.Reply reply = driver.send(expecting(driver, body), body);

                    assertThat(reply.head().statusCode()).isEqualTo(403);
                    assertThat(reply.text()).isEqualTo("no");
                }
                assertThat(server.counts().used()).isEqualTo(2);
                assertThat(server.counts().bytesIn()).isLessThan(body.length);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void anErrorInTheMiddleOfAnUploadIsReturned(Flavor flavor) throws Exception {
        TestHandler handler = e -> {
            e.writeRaw("HTTP/1.1 413 Too Large\r\nContent-Length: 2\r\n\r\nno".getBytes(UTF_8));
            e.awaitDisconnect();
        };
        try (TestEndpoint server = serve(handler);
                Driver driver = new Driver(flavor, server)) {
            Driver.Reply reply = driver.send(driver.request(SdkHttpMethod.PUT, "/"), new byte[40_000_000]);

            assertThat(reply.head().statusCode()).isEqualTo(413);
            assertThat(reply.text()).isEqualTo("no");
            assertThat(driver.stats().leasedConnections() + driver.stats().idleConnections())
                    .isZero();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aWholeSuccessInTheMiddleOfAnUploadIsReturned(Flavor flavor) throws Exception {
        TestHandler handler = e -> {
            e.writeRaw("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok".getBytes(UTF_8));
            e.awaitDisconnect();
        };
        try (TestEndpoint server = serve(handler);
                Driver driver = new Driver(flavor, server, o -> o.writeTimeout(Duration.ZERO))) {
            assertThat(driver.send(driver.request(SdkHttpMethod.PUT, "/"), new byte[40_000_000])
                            .text())
                    .isEqualTo("ok");
            assertThat(driver.stats().leasedConnections() + driver.stats().idleConnections())
                    .isZero();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BORINGSSL_SYNC", "BOUNCY_CASTLE_ASYNC", "JDK_SYNC"})
    void aBodyWithNoLengthThatIsCutOffBelowTlsIsAnError(Flavor flavor) throws Exception {
        TestHandler handler = e -> {
            e.writeRaw("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\nhal".getBytes(UTF_8));
            e.awaitDisconnect();
        };
        try (TestEndpoint server = serve(handler);
                TestProxy proxy = new TestProxy(null);
                Driver driver = new Driver(
                        flavor,
                        server,
                        o -> o.proxyConfiguration(ProxyConfiguration.builder()
                                .host("localhost")
                                .port(proxy.port())
                                .nonProxyHosts(Set.of())
                                .build()))) {
            var call = driver.start("/");
            eventually(() -> assertThat(server.counts().requests()).isEqualTo(1));
            Thread.sleep(300);

            proxy.endTunnels();

            assertThatThrownBy(() -> Driver.result(call)).isInstanceOf(IOException.class);
        }
    }

    @Test
    void thePublisherOfAnEmptyBodyIsStillSubscribedTo() throws Exception {
        var body = AsyncRequestBody.forBlockingInputStream(0L);
        try (TestEndpoint server = raw("HTTP/1.1 204 No Content\r\n\r\n");
                Driver driver = new Driver(Flavor.CRT_ASYNC, server)) {
            var call = driver.startAsync(driver.request(SdkHttpMethod.PUT, "/").putHeader("Content-Length", "0"), body);

            assertThat(body.writeInputStream(InputStream.nullInputStream())).isZero();
            assertThat(call.get().head().statusCode()).isEqualTo(204);
        }
    }

    @ParameterizedTest
    @EnumSource
    void theTargetAndHeadersAreSentAsTheyWereSigned(Flavor flavor) throws Exception {
        TestHandler handler =
                e -> e.writeRaw(("HTTP/1.1 200 OK\r\nContent-Length: 0\r\nSeen: " + e.method() + " " + e.target() + " "
                                + e.headers("Host") + e.headers("Meta") + e.headers("Content-Length") + "\r\n\r\n")
                        .getBytes(UTF_8));
        try (TestEndpoint server = serve(handler);
                Driver driver = new Driver(flavor, server)) {
            Driver.Reply reply = driver.send(
                    driver.request(SdkHttpMethod.POST, "//a/../b%20c/")
                            .putRawQueryParameter("k y", "v&w")
                            .putHeader("Meta", List.of("na\u00efve \u9375", "two")),
                    null);

            assertThat(reply.head().firstMatchingHeader("Seen"))
                    .contains("POST //a/../b%20c/?k%20y=v%26w [localhost:" + server.port()
                            + "][na\u00efve \u9375, two][0]");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aLineBreakInARequestIsRejectedBeforeAnyConnection(Flavor flavor) {
        try (TestEndpoint server = raw("");
                Driver driver = new Driver(flavor, server)) {
            for (String bad : List.of("a\r\nInjected: 1", "a\nb", "a\rb", "a\0b")) {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> driver.send(
                                driver.request(SdkHttpMethod.GET, "/").putHeader("Secret", bad), null))
                        .withMessageContaining("header Secret has a CR")
                        .withMessageNotContaining(bad);
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> driver.send(
                                driver.request(SdkHttpMethod.GET, "/").putHeader(bad, "v"), null))
                        .withMessageContaining("header name");
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> driver.get("/" + bad))
                        .withMessageContaining("path");
            }
            assertThat(server.counts().accepted()).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource
    void contentLengthCutsALongBodyAndFailsAShortOne(Flavor flavor) throws Exception {
        try (TestEndpoint server = serve(e -> e.respond(200, Map.of(), e.body().readAllBytes()));
                Driver driver = new Driver(flavor, server)) {
            assertThat(driver.send(driver.request(SdkHttpMethod.PUT, "/").putHeader("Content-Length", "2"), HELLO)
                            .text())
                    .isEqualTo("he");
            assertThatThrownBy(() ->
                            driver.send(driver.request(SdkHttpMethod.PUT, "/").putHeader("Content-Length", "9"), HELLO))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("ended after 5 bytes, but its Content-Length is 9");
            assertThat(driver.stats().leasedConnections()).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTruncatedOrMalformedResponseIsAnIoException(Flavor flavor) {
        for (String response : List.of(
                "",
                "HTTP/1.1 200 OK\r\nContent-Le",
                "HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\nhalf",
                "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n",
                "HTTP/1.1 200 OK\r\nContent-Length: SECRET\r\n\r\n",
                "HTTP/1.1 101 Switching\r\nUpgrade: h2\r\n\r\n",
                "SECRET nonsense\r\n\r\n")) {
            TestHandler handler = e -> {
                e.writeRaw(response.getBytes(UTF_8));
                e.closeConnection();
            };
            try (TestEndpoint server = serve(handler);
                    Driver driver = new Driver(flavor, server)) {
                assertThatThrownBy(() -> driver.get("/"), response)
                        .isInstanceOf(IOException.class)
                        .hasMessageContaining(server.uri().toString())
                        .hasMessageNotContaining("SECRET");
                assertThat(driver.stats().leasedConnections()).isZero();
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBodyThatEndsWithTheConnectionIsReadOrRefusedButNeverLost(Flavor flavor) throws Exception {
        TestHandler handler = e -> {
            e.writeRaw("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\nhello".getBytes(UTF_8));
            e.closeConnection();
        };
        try (TestEndpoint server = serve(handler);
                Driver driver = new Driver(flavor, server)) {
            if (flavor.engine == TlsEngine.CRT) {
                assertThatThrownBy(() -> driver.get("/")).hasMessageContaining("Use TlsEngine.BORINGSSL");
            } else {
                assertThat(driver.get("/").text()).isEqualTo("hello");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSecondResponseToOneRequestIsNeverGivenToTheNext(Flavor flavor) throws Exception {
        try (TestEndpoint server = raw("HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nmine"
                        + "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nstray");
                Driver driver = new Driver(flavor, server, o -> o.maxConcurrency(1))) {
            var calls = IntStream.range(0, 20).mapToObj(i -> driver.start("/")).toList();

            assertThat(calls.stream()
                            .map(call -> call.thenApply(Driver.Reply::text)
                                    .exceptionally(e -> "failed")
                                    .join()))
                    .contains("mine")
                    .doesNotContain("stray");
        }
    }

    @ParameterizedTest
    @EnumSource
    void responseHeadersHaveALimit(TlsEngine engine) throws Exception {
        TestHandler handler = e -> {
            e.writeRaw("HTTP/1.1 200 OK\r\nContent-Length: 0\r\nBig: ".getBytes(UTF_8));
            for (long left = Long.parseLong(e.target().substring(1));
                    left > 0 && e.connection().open();
                    left--) {
                e.writeRaw("x".repeat(1024).getBytes(UTF_8));
            }
            e.writeRaw("\r\n\r\n".getBytes(UTF_8));
        };
        try (TestEndpoint server = serve(handler);
                Driver driver = new Driver(Flavor.sync(engine), server)) {
            assertThat(driver.get("/60").head().firstMatchingHeader("Big").orElseThrow())
                    .hasSize(60 * 1024);
            for (String kibibytes : List.of("/65", "/4000000")) {
                assertThatThrownBy(() -> driver.get(kibibytes))
                        .isInstanceOf(IOException.class)
                        .hasMessageContaining("limit of 64 KiB");
            }
            assertThat(server.counts().bytesOut()).isLessThan(64L << 20);
        }
    }

    private static SdkHttpRequest.Builder expecting(Driver driver, byte[] body) {
        return driver.request(SdkHttpMethod.PUT, "/")
                .putHeader("Expect", "100-continue")
                .putHeader("Content-Length", "" + body.length);
    }
}
