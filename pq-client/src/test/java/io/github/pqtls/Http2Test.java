package io.github.pqtls;

import static io.github.pqtls.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.support.Http2Server;
import io.github.pqtls.support.Http2Server.Mode;
import io.github.pqtls.support.Logs;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import shaded.pqtls.io.netty.buffer.Unpooled;
import shaded.pqtls.io.netty.channel.Channel;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2Headers;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2ResetFrame;
import shaded.pqtls.io.netty.handler.codec.http2.Http2Error;
import shaded.pqtls.io.netty.handler.codec.http2.Http2FrameCodec;
import shaded.pqtls.io.netty.handler.codec.http2.Http2Headers;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpResponseHandler;
import software.amazon.awssdk.utils.AttributeMap;
import software.amazon.awssdk.utils.async.SimplePublisher;

/** What services rely on in the SDK's own HTTP/2 client. */
@SuppressWarnings("FutureReturnValueIgnored")
class Http2Test {
    private static final int MIB = 1 << 20;

    private final CountDownLatch release = new CountDownLatch(1);
    private final AtomicInteger closedStreams = new AtomicInteger();
    private final AtomicLong moved = new AtomicLong();

    private void serve(Http2Server.Call call) throws Exception {
        switch (call.path()) {
            case "/wait" -> {
                release.await();
                call.answer(200).end("late");
            }
            case "/never" -> {
                call.awaitClose();
                closedStreams.incrementAndGet();
            }
            case "/large" -> {
                call.answer(200);
                while (moved.get() < 16 * MIB) {
                    call.write(new byte[MIB / 16]);
                    moved.addAndGet(MIB / 16);
                }
                call.end("");
            }
            case "/count" -> {
                release.await();
                long size = 0;
                for (byte[] bytes = call.read(); bytes != null; bytes = call.read()) {
                    size += bytes.length;
                }
                call.answer(200).end(Long.toString(size));
            }
            case "/denied" -> {
                call.answer(403).end("denied");
                call.awaitClose();
                closedStreams.incrementAndGet();
            }
            case "/reset" ->
                call.answer(200).write(new byte[1]).send(new DefaultHttp2ResetFrame(Http2Error.INTERNAL_ERROR));
            case "/short" -> call.answer(200, "content-length", "5").end("four");
            case "/empty" -> call.answer(200, "content-length", "5").end("");
            case "/trailers" ->
                call.answer(103)
                        .answer(200)
                        .write("ok".getBytes(UTF_8))
                        .send(new DefaultHttp2HeadersFrame(new DefaultHttp2Headers().add("x-sum", "1"), true));
            default -> call.answer(200).end("ok");
        }
    }

    private static Driver driver(URI uri, Consumer<PqClientBuilder<?>> options) {
        return new Driver(
                Flavor.BORINGSSL_ASYNC,
                uri,
                o -> options.accept(((PqAsyncHttpClient.Builder) o)
                        .protocol(Protocol.HTTP2)
                        .engine(null)
                        .tlsTrustManagersProvider(Http2Server.CA::trustManagers)));
    }

    private static Driver driver(Http2Server server) {
        return driver(server.uri(), o -> {});
    }

    @ParameterizedTest
    @EnumSource(names = "CRT", mode = EnumSource.Mode.EXCLUDE)
    void manyCallsShareOneHybridConnectionWithOrWithoutAlpnAndAllAreInTheEvidence(TlsEngine engine) throws Exception {
        for (Mode mode : List.of(Mode.PRIOR_KNOWLEDGE, Mode.ALPN)) {
            try (Http2Server server = new Http2Server(mode, this::serve);
                    Driver driver = driver(server.uri(), o -> o.engine(engine))) {
                var calls =
                        IntStream.range(0, 200).mapToObj(i -> driver.start("/")).toList();

                assertThat(calls).allMatch(call -> call.join().text().equals("ok"));
                assertThat(server.requests).hasSize(200).containsOnly("X25519MLKEM768");
                assertThat(server.connections).hasSize(1);
                assertThat(driver.handshakes).hasSize(1);
                assertThat(PqEvidence.snapshot().endpoints())
                        .filteredOn(it -> it.endpoint().equals(server.uri().toString()))
                        .flatMap(PqEvidence.Endpoint::traffic)
                        .anyMatch(it -> it.group() == NamedGroup.X25519_MLKEM768
                                && it.requests() == 200
                                && it.handshakes() == 1);
            }
        }
    }

    @Test
    void plainHttpIsRefusedUnlessThePreferenceAllowsIt() throws Exception {
        try (Http2Server server = new Http2Server(Mode.PLAIN, this::serve);
                Driver strict = driver(server);
                Driver lenient = driver(server.uri(), o -> o.cipherPreference(CipherPreference.preferPostQuantum()))) {
            assertThatThrownBy(() -> strict.get("/")).isInstanceOf(PqPolicyException.class);
            assertThat(server.connections).isEmpty();
            assertThat(lenient.get("/").text()).isEqualTo("ok");
        }
    }

    @Test
    void theRequestIsSentAsItWasSignedWithoutTheHeadersOfHttp1() throws Exception {
        AtomicReference<Http2Headers> seen = new AtomicReference<>();
        try (Http2Server server = new Http2Server(Mode.ALPN, call -> {
                    seen.set(call.headers);
                    call.answer(100);
                    call.answer(200, "x-two", "a", "x-two", "b").end(new String(call.read(), UTF_8));
                });
                Driver driver = driver(server)) {
            Driver.Reply reply = driver.send(
                    driver.request(SdkHttpMethod.PUT, "/a//b%20c")
                            .putRawQueryParameter("k", "v w")
                            .putHeader("Connection", "keep-alive")
                            .putHeader("X-Name", "Łódź")
                            .putHeader("Expect", "100-continue"),
                    "body".getBytes(UTF_8));

            assertThat(reply.text()).isEqualTo("body");
            assertThat(reply.head().headers()).isEqualTo(Map.of("x-two", List.of("a", "b")));
            assertThat(seen.get().names())
                    .map(CharSequence::toString)
                    .containsOnly(":method", ":scheme", ":path", ":authority", "x-name", "expect");
            assertThat(seen.get().path()).hasToString("/a//b%20c?k=v%20w");
            assertThat(seen.get().authority()).hasToString(server.uri().getAuthority());
            assertThat(seen.get().get("x-name").toString().getBytes(ISO_8859_1))
                    .asString(UTF_8)
                    .isEqualTo("Łódź");
            assertThat(driver.start(driver.request(SdkHttpMethod.PUT, "/"), new byte[] {'x'})
                            .join()
                            .text())
                    .isEqualTo("x");
        }
    }

    @Test
    void theServersLimitOpensAnotherConnectionAndMaxConcurrencyCountsStreams() throws Exception {
        try (Http2Server server = new Http2Server(Mode.ALPN, 2, this::serve);
                Driver driver = driver(server.uri(), o -> o.maxConcurrency(5))) {
            var calls =
                    IntStream.range(0, 8).mapToObj(i -> driver.start("/wait")).toList();
            eventually(() -> assertThat(server.requests).hasSize(5));
            assertThat(driver.stats().pendingRequests()).isEqualTo(3);
            release.countDown();

            assertThat(calls).allMatch(call -> call.join().text().equals("late"));
            assertThat(server.connections).hasSize(3);
        }
    }

    @Test
    void aCancelledCallResetsItsStreamAndKeepsTheConnection() throws Exception {
        try (Http2Server server = new Http2Server(Mode.ALPN, 1, call -> {
                    call.answer(200);
                    serve(call);
                });
                Driver driver = driver(server)) {
            for (int i = 1; i <= 3; i++) {
                Reader reader = new Reader();
                CompletableFuture<Void> call = execute(driver, "/never", null, false, reader);
                reader.subscription.get();
                if (i == 2) {
                    reader.subscription.get().cancel();
                } else {
                    call.cancel(true);
                }
                int cancelled = i;
                eventually(() -> assertThat(closedStreams).hasValue(cancelled));
            }
            assertThat(server.connections).hasSize(1);
        }
    }

    @Test
    void aSlowReaderHoldsBackItsOwnServerAndNoOtherStream() throws Exception {
        try (Http2Server server = new Http2Server(Mode.ALPN, this::serve);
                Driver driver = driver(server.uri(), o -> o.readTimeout(Duration.ofSeconds(2)))) {
            Reader reader = new Reader();
            CompletableFuture<Void> large = execute(driver, "/large", null, false, reader);
            eventually(() -> assertThat(moved).hasValue(MIB));

            assertThat(driver.get("/").text()).isEqualTo("ok");
            assertThatThrownBy(() -> driver.get("/never")).isInstanceOf(SocketTimeoutException.class);
            assertThat(moved).hasValue(MIB);

            reader.subscription.get().request(Long.MAX_VALUE);
            large.get();
            assertThat(reader.bytes).hasValue(16 * MIB);
            assertThat(server.connections).hasSize(1);
        }
    }

    @Test
    void aServerThatDoesNotReadHoldsBackTheUpload() throws Exception {
        try (Http2Server server = new Http2Server(Mode.ALPN, this::serve);
                Driver driver = driver(server)) {
            SimplePublisher<ByteBuffer> body = new SimplePublisher<>();
            for (int i = 0; i < 256; i++) {
                body.send(ByteBuffer.allocate(MIB / 16)).thenRun(() -> moved.addAndGet(MIB / 16));
            }
            body.complete();
            CompletableFuture<Driver.Reply> upload =
                    driver.startAsync(driver.request(SdkHttpMethod.PUT, "/count"), body);
            eventually(() -> assertThat(moved).hasPositiveValue());

            assertThat(driver.get("/").text()).isEqualTo("ok");
            assertThat(moved).hasValueLessThan(MIB / 2);
            release.countDown();
            assertThat(upload.get().text()).isEqualTo(Integer.toString(16 * MIB));
        }
    }

    @Test
    void anEarlyAnswerEndsTheUpload() throws Exception {
        try (Http2Server server = new Http2Server(Mode.ALPN, 1, this::serve);
                Driver driver = driver(server)) {
            assertThat(driver.send(driver.request(SdkHttpMethod.PUT, "/denied"), new byte[4 * MIB])
                            .text())
                    .isEqualTo("denied");
            assertThat(driver.get("/").text()).isEqualTo("ok");
            eventually(() -> assertThat(closedStreams).hasValue(1));
            assertThat(server.connections).hasSize(1);
        }
    }

    @Test
    void aTwoWayStreamMayPauseForLongerThanTheWriteTimeout() throws Exception {
        try (Http2Server server = new Http2Server(
                        Mode.ALPN, call -> call.answer(200).write(call.read()).end(""));
                Driver driver = driver(server.uri(), o -> o.writeTimeout(Duration.ofMillis(500)))) {
            SimplePublisher<ByteBuffer> events = new SimplePublisher<>();
            Reader reader = new Reader();
            CompletableFuture<Void> call = execute(driver, "/", events, true, reader);
            reader.subscription.get().request(Long.MAX_VALUE);
            assertThatThrownBy(() -> execute(driver, "/", new SimplePublisher<>(), false, new Reader())
                            .get())
                    .hasMessageContaining("writeTimeout");

            events.send(ByteBuffer.allocate(7));
            call.get();
            assertThat(reader.bytes).hasValue(7);
        }
    }

    @ParameterizedTest
    @CsvSource({"/reset, reset the stream (INTERNAL_ERROR)", "/short, content-length", "/empty, Content-Length"})
    void aBrokenResponseFailsItsOwnCallInAWayThatTheSdkRetries(String path, String reason) throws Exception {
        try (Http2Server server = new Http2Server(Mode.ALPN, this::serve);
                Driver driver = driver(server)) {
            assertThatThrownBy(() -> driver.get(path))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining(reason);
            assertThat(driver.get("/trailers").text()).isEqualTo("ok");
            assertThat(server.connections).hasSize(1);
        }
    }

    @Test
    void afterGoawayEarlierCallsFinishLaterOnesFailAndNewOnesConnectAgain() throws Exception {
        try (Http2Server server = new Http2Server(Mode.ALPN, this::serve);
                Driver driver = driver(server)) {
            CompletableFuture<Driver.Reply> taken = driver.start("/wait");
            eventually(() -> assertThat(server.requests).hasSize(1));
            CompletableFuture<Driver.Reply> notTaken = driver.start("/never");
            eventually(() -> assertThat(server.requests).hasSize(2));
            Channel first = server.connections.get(0);
            // It names stream 3, the first. Netty's server would name the last that it has seen.
            first.pipeline()
                    .context(Http2FrameCodec.class)
                    .writeAndFlush(Unpooled.wrappedBuffer(
                            HexFormat.of().parseHex("000008070000000000" + "00000003" + "00000000")));

            assertThatThrownBy(() -> Driver.result(notTaken))
                    .isInstanceOf(IOException.class)
                    .hasMessageContainingAll("GOAWAY", "did not take");
            assertThat(driver.get("/").text()).isEqualTo("ok");
            release.countDown();
            assertThat(taken.get().text()).isEqualTo("late");
            first.closeFuture().sync();
            assertThat(server.connections).hasSize(2);
        }
    }

    @Test
    void aLostConnectionAndAClosedClientEndEveryCall() throws Exception {
        try (Http2Server server = new Http2Server(Mode.ALPN, this::serve)) {
            Driver driver = driver(server);
            for (Runnable end : List.<Runnable>of(
                    () -> server.connections.get(0).pipeline().firstContext().close(), driver::close)) {
                server.requests.clear();
                var calls = IntStream.range(0, 5)
                        .mapToObj(i -> driver.start("/never"))
                        .toList();
                eventually(() -> assertThat(server.requests).hasSize(5));
                end.run();

                calls.forEach(
                        call -> assertThatThrownBy(() -> Driver.result(call)).isInstanceOf(IOException.class));
                eventually(() -> assertThat(server.connections).noneMatch(Channel::isOpen));
            }
        }
    }

    @Test
    void idleAndOldConnectionsAreClosed() throws Exception {
        for (Consumer<PqClientBuilder<?>> limit : List.<Consumer<PqClientBuilder<?>>>of(
                o -> o.connectionMaxIdleTime(Duration.ofMillis(100)),
                o -> o.connectionTimeToLive(Duration.ofMillis(300)))) {
            try (Http2Server server = new Http2Server(Mode.ALPN, this::serve);
                    Driver driver = driver(server.uri(), limit)) {
                driver.get("/");
                server.connections.get(0).closeFuture().sync();
                assertThat(driver.get("/").text()).isEqualTo("ok");
            }
        }
    }

    @Test
    void aServerWithoutHttp2GetsHttp1WithAWarningAndNoTwoWayStream() throws Exception {
        try (TestEndpoint server = TestEndpoint.builder().ca(Http2Server.CA).start();
                Logs logs = new Logs();
                Driver driver = driver(server.uri(), o -> {})) {
            driver.kms(3);

            assertThat(logs.warningsAbout(server.uri()))
                    .singleElement()
                    .asString()
                    .contains("does not speak HTTP/2");
            assertThatThrownBy(() -> execute(driver, "/", new SimplePublisher<>(), true, new Reader())
                            .get())
                    .hasMessageContainingAll("needs HTTP/2", "does not speak it");
        }
    }

    @Test
    void soDoesAServerThatOnlyHangsUpButForOneConnectionAndNotOnceItHasSpokenHttp2() throws Exception {
        try (ServerSocket listener = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
                Driver driver = driver(
                        URI.create("http://localhost:" + listener.getLocalPort()),
                        o -> o.cipherPreference(CipherPreference.preferPostQuantum()))) {
            CompletableFuture<Driver.Reply> reply = driver.start("/");
            try (Socket first = listener.accept()) {
                assertThat(first.getInputStream().readNBytes(3)).asString().isEqualTo("PRI");
            }
            try (Socket second = listener.accept()) {
                assertThat(second.getInputStream().readNBytes(3)).asString().isEqualTo("GET");
                second.getOutputStream().write("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok".getBytes(UTF_8));
                assertThat(reply.get().text()).isEqualTo("ok");
            }
            for (boolean greets : List.of(true, false, false)) {
                eventually(() -> assertThat(driver.stats().idleConnections()).isZero());
                CompletableFuture<Driver.Reply> lost = driver.start("/");
                try (Socket next = listener.accept()) {
                    assertThat(next.getInputStream().readNBytes(3)).asString().isEqualTo("PRI");
                    if (greets) {
                        next.getOutputStream().write(HexFormat.of().parseHex("000000040000000000"));
                        eventually(() ->
                                assertThat(driver.stats().leasedConnections()).isOne());
                    }
                }
                assertThatThrownBy(() -> Driver.result(lost)).isInstanceOf(IOException.class);
            }
        }
    }

    @Test
    void aNamedCrtSaysThatItCannotAndABlockingClientIgnoresTheWish() {
        AttributeMap wish = AttributeMap.builder()
                .put(SdkHttpConfigurationOption.PROTOCOL, Protocol.HTTP2)
                .build();
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> PqAsyncHttpClient.builder().engine(TlsEngine.CRT).buildWithDefaults(wish))
                .withMessageContainingAll("CRT cannot be used", "HTTP/2", "BORINGSSL");
        try (PqClient blocking = PqHttpClient.builder().buildWithDefaults(wish);
                PqClient overruled =
                        PqAsyncHttpClient.builder().protocol(Protocol.HTTP1_1).buildWithDefaults(wish)) {
            assertThat(List.of(blocking.engine(), overruled.engine())).containsOnly(TlsEngine.CRT);
        }
    }

    private static CompletableFuture<Void> execute(
            Driver driver, String path, Publisher<ByteBuffer> body, boolean duplex, Reader reader) {
        return ((PqAsyncHttpClient) driver.client)
                .execute(AsyncExecuteRequest.builder()
                        .request(driver.request(body == null ? SdkHttpMethod.GET : SdkHttpMethod.POST, path)
                                .build())
                        .requestContentPublisher(body == null ? null : Driver.ofUnknownLength(body))
                        .fullDuplex(duplex)
                        .responseHandler(reader)
                        .build());
    }

    /** Asks for nothing by itself. */
    private static final class Reader implements SdkAsyncHttpResponseHandler, Subscriber<ByteBuffer> {
        final CompletableFuture<Subscription> subscription = new CompletableFuture<>();
        final AtomicLong bytes = new AtomicLong();

        @Override
        public void onHeaders(SdkHttpResponse response) {}

        @Override
        public void onStream(Publisher<ByteBuffer> stream) {
            stream.subscribe(this);
        }

        @Override
        public void onSubscribe(Subscription given) {
            subscription.complete(given);
        }

        @Override
        public void onNext(ByteBuffer next) {
            bytes.addAndGet(next.remaining());
        }

        @Override
        public void onError(Throwable failure) {}

        @Override
        public void onComplete() {}
    }
}
