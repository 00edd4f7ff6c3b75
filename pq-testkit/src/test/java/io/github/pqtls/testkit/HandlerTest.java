package io.github.pqtls.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HandlerTest {
    private static final byte[] HELLO = "hello".getBytes(UTF_8);
    private static final TestHandler ECHO =
            exchange -> exchange.respond(200, Map.of(), exchange.body().readAllBytes());

    private TestEndpoint endpoint;
    private Wire wire;

    private void serve(TestHandler handler) throws Exception {
        endpoint = TestEndpoint.builder().handler(handler).start();
        wire = Wire.jdk(endpoint);
    }

    @AfterEach
    void close() throws IOException {
        endpoint.close();
        wire.close();
    }

    @Test
    void showsTheRequestAsItWasSent() throws Exception {
        serve(exchange -> exchange.respond(
                201,
                Map.of("X-Name", exchange.header("x-name").orElseThrow()),
                (exchange.method() + " " + exchange.target() + " " + exchange.headers("X-NAME") + " "
                                + exchange.header("None") + " "
                                + exchange.connection().requests() + " "
                                + new String(exchange.body().readAllBytes(), UTF_8))
                        .getBytes(UTF_8)));
        Wire.Response response = wire.send("PUT /a%20b//c?d=%2F HTTP/1.1\r\nX-Name: Zoë 鍵\r\nX-Name: b, c\r\n")
                .send("Transfer-Encoding: chunked\r\n\r\n2\r\nab\r\n1\r\nc\r\n0\r\n\r\n")
                .response();
        assertThat(response.status()).isEqualTo(201);
        assertThat(response.headers()).containsEntry("X-Name", "Zoë 鍵");
        assertThat(response.body()).isEqualTo("PUT /a%20b//c?d=%2F [Zoë 鍵, b, c] Optional.empty 1 abc");
    }

    @Test
    void countsARequestAtItsHeadAndContinuesOnTheFirstRead() throws Exception {
        serve(ECHO);
        wire.send("PUT / HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n");
        assertThat(wire.head().status()).isEqualTo(100);
        assertThat(endpoint.counts().requests()).isEqualTo(1);
        assertThat(wire.send("ok").response().body()).isEqualTo("ok");
    }

    @Test
    void refusingAnExpectedBodyEndsTheConnection() throws Exception {
        serve(exchange -> exchange.respond(403, Map.of(), HELLO));
        Wire.Response response = wire.send(
                        "PUT / HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n")
                .response();
        assertThat(response.status()).isEqualTo(403);
        assertThat(response.headers()).containsEntry("Connection", "close");
        assertThat(wire.in.read()).isEqualTo(-1);
    }

    @Test
    void anUnreadBodyIsDiscarded() throws Exception {
        serve(exchange -> exchange.respond(200, Map.of(), exchange.target().getBytes(UTF_8)));
        assertThat(wire.send(Wire.awsRequest("any", "x".repeat(2 << 20)))
                        .response()
                        .body())
                .isEqualTo("/");
        assertThat(wire.get("/next").body()).isEqualTo("/next");
    }

    @Test
    void answersPipelinedRequestsInOrder() throws Exception {
        serve(ECHO);
        wire.send(IntStream.range(0, 40)
                .mapToObj(i -> Wire.awsRequest("any", "n" + i))
                .collect(Collectors.joining()));
        for (int i = 0; i < 40; i++) {
            assertThat(wire.response().body()).isEqualTo("n" + i);
        }
    }

    @Test
    void headAndNoContentHaveNoBody() throws Exception {
        serve(exchange -> exchange.respond(Integer.parseInt(exchange.target().substring(1)), Map.of(), HELLO));
        assertThat(wire.send("HEAD /200 HTTP/1.1\r\nHost: localhost\r\n\r\n")
                        .head()
                        .headers())
                .containsEntry("Content-Length", "5");
        assertThat(wire.send("GET /204 HTTP/1.1\r\nHost: localhost\r\n\r\n")
                        .head()
                        .headers())
                .isEmpty();
        assertThat(wire.get("/200").body()).isEqualTo("hello");
    }

    @Test
    void streamsChunksAsTheyAreFlushed() throws Exception {
        CountDownLatch seen = new CountDownLatch(1);
        serve(exchange -> {
            try (OutputStream body = exchange.respondStreaming(200, Map.of())) {
                body.write(HELLO);
                body.flush();
                seen.await();
                body.write('!');
            }
        });
        assertThat(wire.send("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n").head().headers())
                .containsEntry("Transfer-Encoding", "chunked");
        assertThat(wire.read(10)).isEqualTo("5\r\nhello\r\n");
        seen.countDown();
        assertThat(wire.read(11)).isEqualTo("1\r\n!\r\n0\r\n\r\n");
    }

    @Test
    void aBodyShortOfItsLengthEndsTheConnection() throws Exception {
        serve(exchange ->
                exchange.respondStreaming(200, Map.of("content-length", "9")).write(HELLO));
        assertThat(wire.get("/").body()).isEqualTo("hello");
        assertThat(wire.in.read()).isEqualTo(-1);
    }

    @Test
    void aRawResponseLeavesTheConnectionUsable() throws Exception {
        serve(exchange -> {
            exchange.writeRaw("HTTP/1.1 103 Early Hints\r\n\r\n".getBytes(UTF_8));
            if (exchange.target().equals("/raw")) {
                exchange.writeRaw("HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nraw".getBytes(UTF_8));
            } else {
                exchange.respond(200, Map.of(), HELLO);
            }
        });
        assertThat(wire.send("GET /raw HTTP/1.1\r\nHost: localhost\r\n\r\n")
                        .head()
                        .status())
                .isEqualTo(103);
        assertThat(wire.response().body()).isEqualTo("raw");
        assertThat(wire.send("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n").head().status())
                .isEqualTo(103);
        assertThat(wire.response().body()).isEqualTo("hello");
    }

    @ParameterizedTest
    @CsvSource({"/throw, broken", "/silent, without answering", "/header, CR or LF"})
    void aFailingHandlerGivesA500(String target, String reason) throws Exception {
        serve(exchange -> {
            switch (exchange.target()) {
                case "/throw" -> throw new AssertionError("broken");
                case "/header" -> exchange.respond(200, Map.of("A", "b\r\nC: d"), HELLO);
                default -> {}
            }
        });
        Wire.Response response = wire.get(target);
        assertThat(response.status()).isEqualTo(500);
        assertThat(response.body()).contains(reason);
    }

    @Test
    void closesAfterWhatWasWritten() throws Exception {
        serve(exchange -> {
            exchange.writeRaw(HELLO);
            exchange.closeConnection();
        });
        assertThat(wire.send(Wire.randomRequest()).read(100)).isEqualTo("hello");
    }

    @Test
    void resetsTheConnection() throws Exception {
        serve(TestExchange::resetConnection);
        assertThatThrownBy(wire::call).hasMessageContaining("reset");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aStallEndsWithTheClientOrTheEndpoint(boolean clientLeaves) throws Exception {
        CountDownLatch ended = new CountDownLatch(1);
        serve(exchange -> {
            exchange.awaitDisconnect();
            ended.countDown();
        });
        wire.send(Wire.randomRequest());
        Wire.await(() -> endpoint.counts().requests() == 1);
        assertThat(ended.await(50, TimeUnit.MILLISECONDS)).isFalse();
        (clientLeaves ? wire : endpoint).close();
        assertThat(ended.await(Wire.PATIENCE_MILLIS, TimeUnit.MILLISECONDS)).isTrue();
    }

    @Test
    void aTruncatedUploadIsAnErrorNotAnEnd() throws Exception {
        CompletableFuture<Object> outcome = new CompletableFuture<>();
        serve(exchange -> {
            try {
                outcome.complete(exchange.body().readAllBytes());
            } catch (IOException e) {
                outcome.complete(e);
            }
        });
        wire.send("PUT / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nabc")
                .close();
        assertThat(outcome.get(Wire.PATIENCE_MILLIS, TimeUnit.MILLISECONDS)).isInstanceOf(EOFException.class);
    }

    @Test
    void aMalformedRequestGetsA400() throws Exception {
        serve(ECHO);
        assertThat(wire.send("GET / HTTP/1.1\r\nContent-Length: many\r\n\r\n")
                        .response()
                        .status())
                .isEqualTo(400);
        assertThat(wire.in.read()).isEqualTo(-1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void aClientThatDoesNotReadHoldsUpItsOwnUpload(int roundTripMillis) throws Exception {
        int total = 48 << 20;
        endpoint = TestEndpoint.builder()
                .roundTripTime(Duration.ofMillis(roundTripMillis))
                .handler(exchange -> exchange.body()
                        .transferTo(exchange.respondStreaming(200, Map.of("Content-Length", "" + total))))
                .start();
        wire = Wire.jdk(endpoint);
        wire.send("PUT / HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + total + "\r\n\r\n");
        byte[] block = new byte[1 << 16];
        new Random(1).nextBytes(block);
        CompletableFuture<Void> upload = CompletableFuture.runAsync(() -> {
            try {
                for (int sent = 0; sent < total; sent += block.length) {
                    wire.out.write(block);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        long received;
        do {
            received = endpoint.counts().bytesIn();
            Thread.sleep(150);
        } while (endpoint.counts().bytesIn() > received);
        assertThat(received).isLessThan(total / 2);

        assertThat(wire.head().status()).isEqualTo(200);
        for (int read = 0; read < total; read += block.length) {
            assertThat(Arrays.mismatch(wire.in.readNBytes(block.length), block)).isEqualTo(-1);
        }
        upload.join();
    }
}
