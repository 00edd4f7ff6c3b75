package io.github.pqtls.support;

import io.github.pqtls.Handshake;
import io.github.pqtls.PqAsyncHttpClient;
import io.github.pqtls.PqClient;
import io.github.pqtls.PqClientBuilder;
import io.github.pqtls.PqHttpClient;
import io.github.pqtls.PqStats;
import io.github.pqtls.testkit.TestEndpoint;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpResponseHandler;
import software.amazon.awssdk.http.async.SdkHttpContentPublisher;
import software.amazon.awssdk.http.async.SimpleSubscriber;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.utils.BinaryUtils;

/** A client of either kind behind one face, so that a test is written once. It uses the public API only. */
public final class Driver implements AutoCloseable {
    public final PqClient client;
    public final List<Handshake> handshakes = new CopyOnWriteArrayList<>();
    private final URI uri;

    @SuppressWarnings("ArrayRecordComponent") // Never compared as a whole.
    public record Reply(SdkHttpResponse head, byte[] body) {
        public String text() {
            return new String(body, StandardCharsets.UTF_8);
        }
    }

    public Driver(Flavor flavor, TestEndpoint server) {
        this(flavor, server, options -> {});
    }

    public Driver(Flavor flavor, TestEndpoint server, Consumer<PqClientBuilder<?>> options) {
        this(flavor, server.uri(), builder -> options.accept(builder.trustedCertificates(server.caFile())));
    }

    public Driver(Flavor flavor, URI uri, Consumer<PqClientBuilder<?>> options) {
        this.uri = uri;
        PqClientBuilder<?> builder = flavor.async ? PqAsyncHttpClient.builder() : PqHttpClient.builder();
        // Generous, because a loaded machine must not fail a test that is not about time.
        builder.engine(flavor.engine)
                .handshakeListener(handshakes::add)
                .connectionTimeout(Duration.ofSeconds(20))
                .tlsNegotiationTimeout(Duration.ofSeconds(30))
                .connectionAcquisitionTimeout(Duration.ofSeconds(60));
        options.accept(builder);
        client = builder instanceof PqHttpClient.Builder sync
                ? sync.build()
                : ((PqAsyncHttpClient.Builder) builder).build();
    }

    public static <B extends AwsClientBuilder<B, ?>> B local(B builder, URI uri) {
        return builder.region(Region.US_EAST_1)
                .endpointOverride(uri)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")));
    }

    public PqStats stats() {
        return client.stats();
    }

    /** GenerateRandom through the real SDK client, with its retries, this many times in a row. */
    public void kms(int times) throws Exception {
        kms(times, configuration -> {});
    }

    public void kms(int times, Consumer<ClientOverrideConfiguration.Builder> overrides) throws Exception {
        if (client instanceof PqHttpClient sync) {
            try (KmsClient kms = local(KmsClient.builder(), uri)
                    .httpClient(sync)
                    .overrideConfiguration(overrides)
                    .build()) {
                for (int i = 0; i < times; i++) {
                    check(kms.generateRandom(r -> r.numberOfBytes(32))
                            .plaintext()
                            .asByteArray());
                }
            }
            return;
        }
        try (KmsAsyncClient kms = local(KmsAsyncClient.builder(), uri)
                .httpClient((PqAsyncHttpClient) client)
                .overrideConfiguration(overrides)
                .build()) {
            for (int i = 0; i < times; i++) {
                check(result(kms.generateRandom(r -> r.numberOfBytes(32)))
                        .plaintext()
                        .asByteArray());
            }
        }
    }

    public SdkHttpRequest.Builder request(SdkHttpMethod method, String path) {
        return SdkHttpRequest.builder().uri(uri).method(method).encodedPath(path);
    }

    public Reply get(String path) throws Exception {
        return result(start(path));
    }

    public CompletableFuture<Reply> start(String path) {
        return start(request(SdkHttpMethod.GET, path), null);
    }

    public Reply send(SdkHttpRequest.Builder request, byte[] body) throws Exception {
        return result(start(request, body));
    }

    /** One attempt, with no SDK retry. The body's length is unknown unless a header gives it. Cancelling aborts it. */
    public CompletableFuture<Reply> start(SdkHttpRequest.Builder request, byte[] body) {
        return client instanceof PqHttpClient sync
                ? startSync(sync, request, body)
                : startAsync(request, body == null ? null : AsyncRequestBody.fromBytes(body));
    }

    public static <T> T result(CompletableFuture<T> future) throws Exception {
        try {
            return future.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof Exception cause ? cause : e;
        }
    }

    public static <T> CompletableFuture<T> onThread(Callable<T> task) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread thread = new Thread(() -> {
            try {
                result.complete(task.call());
            } catch (Throwable e) {
                result.completeExceptionally(e);
            }
        });
        thread.setDaemon(true);
        thread.start();
        return result;
    }

    public static SdkHttpContentPublisher ofUnknownLength(Publisher<ByteBuffer> bytes) {
        return new SdkHttpContentPublisher() {
            @Override
            public Optional<Long> contentLength() {
                return Optional.empty();
            }

            @Override
            public void subscribe(Subscriber<? super ByteBuffer> subscriber) {
                bytes.subscribe(subscriber);
            }
        };
    }

    @Override
    public void close() {
        client.close();
    }

    private static CompletableFuture<Reply> startSync(PqHttpClient sync, SdkHttpRequest.Builder request, byte[] body) {
        ExecutableHttpRequest call = sync.prepareRequest(HttpExecuteRequest.builder()
                .request(request.build())
                .contentStreamProvider(body == null ? null : () -> new ByteArrayInputStream(body))
                .build());
        CompletableFuture<Reply> reply = onThread(() -> {
            HttpExecuteResponse response = call.call();
            try (InputStream in =
                    response.responseBody().map(InputStream.class::cast).orElse(InputStream.nullInputStream())) {
                return new Reply(response.httpResponse(), in.readAllBytes());
            }
        });
        var unused = reply.whenComplete((done, failure) -> call.abort());
        return reply;
    }

    public CompletableFuture<Reply> startAsync(SdkHttpRequest.Builder request, Publisher<ByteBuffer> body) {
        Collector collector = new Collector();
        CompletableFuture<Void> call = ((PqAsyncHttpClient) client)
                .execute(AsyncExecuteRequest.builder()
                        .request(request.build())
                        .requestContentPublisher(body == null ? null : ofUnknownLength(body))
                        .responseHandler(collector)
                        .build());
        CompletableFuture<Reply> reply =
                call.thenApply(done -> new Reply(collector.head, collector.body.toByteArray()));
        var unused = reply.whenComplete((done, failure) -> call.cancel(false));
        return reply;
    }

    private static void check(byte[] random) {
        if (random.length != 32) {
            throw new AssertionError("Got " + random.length + " random bytes, not 32");
        }
    }

    private static final class Collector implements SdkAsyncHttpResponseHandler {
        final ByteArrayOutputStream body = new ByteArrayOutputStream();
        volatile SdkHttpResponse head;

        @Override
        public void onHeaders(SdkHttpResponse response) {
            head = response;
        }

        @Override
        public void onStream(Publisher<ByteBuffer> stream) {
            stream.subscribe(new SimpleSubscriber(bytes -> body.writeBytes(BinaryUtils.copyBytesFrom(bytes))));
        }

        @Override
        public void onError(Throwable error) {}
    }
}
