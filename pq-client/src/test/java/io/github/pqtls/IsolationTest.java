package io.github.pqtls;

import static io.github.pqtls.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.entry;

import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Flavor;
import io.github.pqtls.support.Keys;
import io.github.pqtls.support.Logs;
import io.github.pqtls.testkit.KeyType;
import io.github.pqtls.testkit.TestCa;
import io.github.pqtls.testkit.TestCertificate;
import io.github.pqtls.testkit.TestEndpoint;
import io.github.pqtls.testkit.TestHandler;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509KeyManager;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpResponseHandler;
import software.amazon.awssdk.http.async.SimpleSubscriber;
import software.amazon.awssdk.metrics.MetricCollector;

/** A user's code may block or throw anything, and harms only its own call. Latches stand in for time. */
class IsolationTest {
    private static final int LARGE = 8 << 20;
    private static final TestCa CA = TestCa.create();
    private static final TestCertificate CLIENT = CA.issue(KeyType.EC_P256, "client");

    private static final TestHandler BY_PATH = e -> {
        switch (e.target()) {
            case "/stall" -> e.awaitDisconnect();
            case "/large" -> e.respond(200, Map.of(), new byte[LARGE]);
            default -> e.respond(200, Map.of(), ("got " + e.body().readAllBytes().length).getBytes(UTF_8));
        }
    };

    /** The places at which the library calls a user's code. */
    enum Hook {
        LISTENER,
        TRUST_MANAGER,
        KEY_MANAGER,
        WARM_UP_CONTINUATION,
        METRICS,
        PUBLISHER,
        HEADERS,
        SUBSCRIBE,
        BODY,
        END,
        CONTINUATION,
        ERROR_AFTER_TIMEOUT
    }

    private final AtomicBoolean armed = new AtomicBoolean(true);
    private final CountDownLatch entered = new CountDownLatch(1);
    private final CountDownLatch release = new CountDownLatch(1);
    private final Error bug = new NoClassDefFoundError("a bug in the user's code");
    private volatile Hook hook;
    private volatile boolean throwing;

    static Stream<Arguments> hooks() {
        return Stream.of(TlsEngine.values())
                .flatMap(engine -> Stream.of(Hook.values())
                        .filter(at -> engine != TlsEngine.CRT || (at != Hook.TRUST_MANAGER && at != Hook.KEY_MANAGER))
                        .map(at -> Arguments.of(engine, at)));
    }

    @AfterEach
    void unblock() {
        release.countDown();
    }

    @ParameterizedTest
    @MethodSource("hooks")
    void codeThatBlocksStallsNoOtherCallAndNoTimeout(TlsEngine engine, Hook at) throws Exception {
        hook = at;
        try (TestEndpoint server = server().start();
                Driver culprit = culprit(engine, server, o -> {})) {
            CompletableFuture<?> blocked = provoke(culprit, server);
            entered.await();

            assertThat(culprit.get("/").text()).as("the same client").isEqualTo("got 0");
            for (Flavor flavor : List.of(Flavor.sync(engine), Flavor.async(engine))) {
                try (Driver other =
                                new Driver(flavor, server, o -> o.tlsKeyManagersProvider(() -> Keys.ofTheJdk(CLIENT)));
                        Driver hasty = new Driver(
                                flavor,
                                server,
                                o -> o.tlsKeyManagersProvider(() -> Keys.ofTheJdk(CLIENT))
                                        .readTimeout(Duration.ofMillis(20)))) {
                    assertThat(other.get("/").text()).isEqualTo("got 0");
                    assertThatThrownBy(() -> hasty.get("/stall")).isInstanceOf(SocketTimeoutException.class);
                }
            }

            release.countDown();
            Throwable failure = catchThrowable(() -> Driver.result(blocked));
            assertThat(failure != null).as("%s", failure).isEqualTo(at == Hook.ERROR_AFTER_TIMEOUT);
        }
    }

    @ParameterizedTest
    @MethodSource("hooks")
    void codeThatThrowsAnErrorEndsItsCallAndLeavesThePoolWhole(TlsEngine engine, Hook at) throws Exception {
        hook = at;
        throwing = true;
        try (TestEndpoint server = server().start();
                Driver culprit = culprit(engine, server, o -> o.maxConcurrency(1))) {
            Throwable failure = catchThrowable(provoke(culprit, server)::get);

            assertThat(armed).isFalse();
            switch (at) {
                case LISTENER -> assertThat(failure).isNull();
                case ERROR_AFTER_TIMEOUT -> assertThat(failure).hasCauseInstanceOf(SocketTimeoutException.class);
                default -> assertThat(failure).hasStackTraceContaining(bug.getMessage());
            }
            assertThat(culprit.get("/").text()).isEqualTo("got 0");
            assertThat(culprit.stats().leasedConnections()).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource
    void anInterceptorOfAnAsyncClientMayCallAnotherClientOrItsOwn(TlsEngine engine) throws Exception {
        try (TestEndpoint server = TestEndpoint.start();
                Driver async = new Driver(Flavor.async(engine), server);
                Driver sync = new Driver(Flavor.sync(engine), server)) {
            ExecutionInterceptor nested = new ExecutionInterceptor() {
                @Override
                public void afterTransmission(Context.AfterTransmission context, ExecutionAttributes attributes) {
                    assertThat(catchThrowable(() -> sync.kms(1))).isNull();
                    assertThat(catchThrowable(() -> async.kms(1))).isNull();
                }
            };

            async.kms(3, overrides -> overrides.addExecutionInterceptor(nested));

            assertThat(server.counts().requestsByGroup()).containsExactly(entry("X25519MLKEM768", 9L));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BORINGSSL", "BOUNCY_CASTLE", "JDK"})
    void aTrustManagerThatNeverReturnsMeetsTheHandshakeTimeout(TlsEngine engine) throws Exception {
        hook = Hook.TRUST_MANAGER;
        try (TestEndpoint server = server().start();
                Driver culprit = culprit(engine, server, o -> o.tlsNegotiationTimeout(Duration.ofSeconds(2)))) {
            assertThatThrownBy(() -> culprit.get("/"))
                    .isInstanceOf(SocketTimeoutException.class)
                    .hasMessageContaining("tlsNegotiationTimeout of 2 s");
            armed.set(false);

            assertThat(culprit.stats().openingConnections()).isZero();
            eventually(() -> assertThat(culprit.start("/")).succeedsWithin(Duration.ofSeconds(20)));
            assertThat(server.counts().requests()).isEqualTo(1);
        }
    }

    @Test
    void aListenerThatNeverReturnsDelaysItsConnectionOnlyUntilTheHandshakeTimeout() throws Exception {
        hook = Hook.LISTENER;
        try (TestEndpoint server = server().start();
                Logs logs = new Logs();
                Driver culprit =
                        culprit(TlsEngine.BORINGSSL, server, o -> o.tlsNegotiationTimeout(Duration.ofSeconds(2)))) {
            eventually(() -> assertThat(culprit.start("/")).succeedsWithin(Duration.ofSeconds(20)));

            eventually(() -> assertThat(logs.warningsAbout(server.uri()))
                    .singleElement()
                    .asString()
                    .contains("has not returned"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aPublisherThatNeverReturnsMeetsTheWriteTimeout(TlsEngine engine) {
        hook = Hook.PUBLISHER;
        try (TestEndpoint server = server().start();
                Driver culprit = culprit(engine, server, o -> o.writeTimeout(Duration.ofMillis(300)))) {
            // Through the handler, because a connection that opens very quickly has the publisher block execute()
            // itself.
            CompletableFuture<Throwable> failure = new CompletableFuture<>();
            var unused = Driver.onThread(() -> Driver.result(execute(culprit, "/", new Handler() {
                @Override
                public void onError(Throwable cause) {
                    failure.complete(cause);
                }
            })));

            assertThat(failure.join()).hasMessageContaining("writeTimeout");
            assertThat(culprit.stats().leasedConnections()).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aResponseThatNobodySubscribesToGivesItsConnectionBack(TlsEngine engine) throws Exception {
        try (TestEndpoint server = TestEndpoint.builder().handler(BY_PATH).start();
                Driver driver = new Driver(Flavor.async(engine), server, o -> o.readTimeout(Duration.ofSeconds(2)))) {
            CompletableFuture<Void> call = execute(driver, "/large", new Handler() {
                @Override
                public void onStream(Publisher<ByteBuffer> body) {}
            });

            assertThatThrownBy(() -> Driver.result(call))
                    .isInstanceOf(IOException.class)
                    .hasMessageContainingAll("Nobody subscribed", "2 s");
            assertThat(driver.stats().leasedConnections()).isZero();
            eventually(() -> assertThat(server.counts().open()).isZero());
        }
    }

    @Test
    void closeEndsTheOtherCallsWhileOneCallbackIsBlocked() throws Exception {
        hook = Hook.HEADERS;
        try (TestEndpoint server = server().start()) {
            Driver culprit = culprit(TlsEngine.BORINGSSL, server, o -> {});
            var stalled = culprit.start("/stall");
            var unused = provoke(culprit, server);
            entered.await();

            culprit.close();

            assertThatThrownBy(() -> Driver.result(stalled)).hasMessageContaining("client was closed");
        }
    }

    private void reach(Hook at) {
        if (at == hook && armed.getAndSet(false)) {
            if (throwing) {
                throw bug;
            }
            entered.countDown();
            assertThat(catchThrowable(release::await)).isNull();
        }
    }

    private static TestEndpoint.Builder server() {
        return TestEndpoint.builder()
                .ca(CA)
                .certificate(CA.issue(KeyType.EC_P256, "localhost"))
                .requireClientCertificate(CA)
                .handler(BY_PATH);
    }

    private Driver culprit(TlsEngine engine, TestEndpoint server, Consumer<PqClientBuilder<?>> options) {
        return new Driver(Flavor.async(engine), server, o -> {
            o.handshakeListener(handshake -> reach(Hook.LISTENER)).tlsKeyManagersProvider(() -> Keys.ofTheJdk(CLIENT));
            if (hook == Hook.TRUST_MANAGER) {
                X509TrustManager trust = hooked(X509TrustManager.class, CA.trustManagers()[0], "checkServerTrusted");
                o.trustedCertificates(null).tlsTrustManagersProvider(() -> new TrustManager[] {trust});
            } else if (hook == Hook.KEY_MANAGER) {
                X509KeyManager keys = hooked(X509KeyManager.class, CLIENT.keyManagers()[0], "chooseClientAlias");
                o.tlsKeyManagersProvider(() -> new KeyManager[] {keys});
            } else if (hook == Hook.ERROR_AFTER_TIMEOUT) {
                o.readTimeout(Duration.ofSeconds(1));
            }
            options.accept(o);
        });
    }

    /** Makes a call that meets the hook. It starts on a thread of its own, in case the hook is met there. */
    private CompletableFuture<?> provoke(Driver driver, TestEndpoint server) {
        return Driver.onThread(() -> Driver.result(
                hook == Hook.WARM_UP_CONTINUATION
                        ? driver.client.warmUp(server.uri(), 1).thenRun(() -> reach(Hook.WARM_UP_CONTINUATION))
                        : execute(driver, hook == Hook.ERROR_AFTER_TIMEOUT ? "/stall" : "/", new Handler())
                                .thenRun(() -> reach(Hook.CONTINUATION))));
    }

    private CompletableFuture<Void> execute(Driver driver, String path, Handler handler) {
        MetricCollector metrics = MetricCollector.create("test");
        return ((PqAsyncHttpClient) driver.client)
                .execute(AsyncExecuteRequest.builder()
                        .request(driver.request(SdkHttpMethod.PUT, path).build())
                        .requestContentPublisher(Driver.ofUnknownLength(subscriber -> {
                            reach(Hook.PUBLISHER);
                            AsyncRequestBody.fromString("hello").subscribe(subscriber);
                        }))
                        .metricCollector(
                                hook == Hook.METRICS ? hooked(MetricCollector.class, metrics, "reportMetric") : metrics)
                        .responseHandler(handler)
                        .build());
    }

    /** The real thing, with the hook in front of one method. */
    private <T> T hooked(Class<T> type, Object real, String method) {
        return type.cast(java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (self, called, arguments) -> {
                    if (called.getName().equals(method)) {
                        reach(hook);
                    }
                    return called.invoke(real, arguments);
                }));
    }

    private class Handler implements SdkAsyncHttpResponseHandler {
        @Override
        public void onHeaders(SdkHttpResponse response) {
            reach(Hook.HEADERS);
        }

        @Override
        public void onStream(Publisher<ByteBuffer> body) {
            body.subscribe(new SimpleSubscriber(bytes -> reach(Hook.BODY)) {
                @Override
                public void onSubscribe(Subscription subscription) {
                    reach(Hook.SUBSCRIBE);
                    super.onSubscribe(subscription);
                }

                @Override
                public void onComplete() {
                    reach(Hook.END);
                }
            });
        }

        @Override
        public void onError(Throwable failure) {
            reach(Hook.ERROR_AFTER_TIMEOUT);
        }
    }
}
