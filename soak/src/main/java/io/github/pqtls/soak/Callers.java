package io.github.pqtls.soak;

import io.github.pqtls.PqAsyncHttpClient;
import io.github.pqtls.PqClientBuilder;
import io.github.pqtls.PqHttpClient;
import io.github.pqtls.PqStats;
import io.github.pqtls.ProxyConfiguration;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.tuning.PqTuning;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.crt.CrtResource;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.model.EncryptRequest;
import software.amazon.awssdk.services.kms.model.EncryptResponse;

/** The client's JVM: half the threads call a blocking client, which has no HTTP/2, and half an asynchronous one, both with the tuner. */
final class Callers {
    private static final int SLOW_CALLBACK_ONE_IN = 500;
    private static final int SLOW_LISTENER_ONE_IN = 20;

    private final KmsClient sync;
    private final KmsAsyncClient async;

    private Callers(KmsClient sync, KmsAsyncClient async) {
        this.sync = sync;
        this.async = async;
    }

    /** The arguments are the engine, the URL, the CA file and the number of calls. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Checks checks = new Checks();
        URI uri = URI.create(arguments[1]);
        boolean http2 = Boolean.getBoolean("http2");
        try (PqHttpClient syncHttp = options(PqHttpClient.builder(), arguments).build();
                PqAsyncHttpClient asyncHttp = options(PqAsyncHttpClient.builder(), arguments)
                        .protocol(http2 ? Protocol.HTTP2 : Protocol.HTTP1_1)
                        .build();
                KmsClient sync =
                        local(KmsClient.builder(), uri).httpClient(syncHttp).build();
                KmsAsyncClient async = local(KmsAsyncClient.builder(), uri)
                        .httpClient(asyncHttp)
                        .build()) {
            Callers callers = new Callers(sync, async);
            new Load(Integer.parseInt(arguments[3]), (id, thread) -> callers.call(id, !http2 && thread % 2 == 0))
                    .run(checks);
            Thread.sleep(1000);
            for (PqStats stats : List.of(syncHttp.stats(), asyncHttp.stats())) {
                checks.check(stats.leasedConnections() + stats.pendingRequests() == 0, stats.toString());
            }
        }
        List<String> left = nativeResourcesLeft();
        checks.check(
                left.isEmpty(),
                left.size() + " CRT resources are left after close" + (left.isEmpty() ? "" : ": " + left));
        System.exit(checks.passed() ? 0 : 1);
    }

    private String call(int id, boolean blocking) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        SdkBytes mark = SdkBytes.fromUtf8String("call " + id + " ".repeat(random.nextInt(2000)));
        EncryptRequest.Builder request = EncryptRequest.builder().keyId("soak").plaintext(mark);
        boolean cancel = random.nextInt(Load.CANCEL_ONE_IN) == 0;
        try {
            EncryptResponse response;
            if (blocking) {
                if (cancel) {
                    request.overrideConfiguration(o -> o.apiCallTimeout(Duration.ofMillis(1 + random.nextInt(5))));
                }
                response = sync.encrypt(request.build());
            } else {
                CompletableFuture<EncryptResponse> future = async.encrypt(request.build());
                if (cancel) {
                    Thread.sleep(random.nextInt(3));
                    future.cancel(true);
                }
                response = future.get();
            }
            return mark.equals(response.ciphertextBlob()) ? "answered" : "MIXED UP";
        } catch (CancellationException | ApiCallTimeoutException e) {
            return "cancelled";
        } catch (ExecutionException | InterruptedException | SdkException e) {
            Throwable failure = e instanceof ExecutionException ? Objects.requireNonNullElse(e.getCause(), e) : e;
            return failure.getClass().getSimpleName();
        } finally {
            // The SDK's timeout can interrupt a thread just after its call has ended.
            Thread.interrupted();
        }
    }

    /** s2n-tls may hold a connection that failed for up to 30 s. */
    private static List<String> nativeResourcesLeft() throws InterruptedException {
        List<String> left = new ArrayList<>();
        for (int i = 0; i < 400 && (i == 0 || !left.isEmpty()); i++) {
            Thread.sleep(100);
            left.clear();
            CrtResource.collectNativeResource(resource -> left.add(resource.canonicalName));
        }
        return left;
    }

    /** Now and then blocks the thread that the client gave to a callback, for up to 200 ms. */
    private static void dawdle(int oneIn) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        if (random.nextInt(oneIn) == 0) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(random.nextInt(200)));
        }
    }

    private static <B extends PqClientBuilder<B>> B options(B builder, String[] arguments) {
        return builder.engine(TlsEngine.valueOf(arguments[0]))
                .trustedCertificates(Path.of(arguments[2]))
                .proxyConfiguration(
                        ProxyConfiguration.builder().nonProxyHosts(Set.of("*")).build())
                .readTimeout(Duration.ofSeconds(1))
                .handshakeListener(handshake -> dawdle(SLOW_LISTENER_ONE_IN))
                .tuner(PqTuning.auto());
    }

    private static <B extends AwsClientBuilder<B, ?>> B local(B builder, URI uri) {
        return builder.region(Region.US_EAST_1)
                .endpointOverride(uri)
                .overrideConfiguration(o -> o.addExecutionInterceptor(new ExecutionInterceptor() {
                    @Override
                    public void afterTransmission(Context.AfterTransmission context, ExecutionAttributes attributes) {
                        dawdle(SLOW_CALLBACK_ONE_IN);
                    }
                }))
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("soak", "soak")));
    }
}
