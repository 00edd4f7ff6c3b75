package io.github.pqtls.bench.client;

import io.github.pqtls.PqClient;
import io.github.pqtls.bench.server.Address;
import io.github.pqtls.internal.guard.PqTlsGuard;
import io.github.pqtls.internal.guard.SdkClients;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.SdkClient;
import software.amazon.awssdk.core.client.config.SdkClientOption;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.model.DataKeySpec;
import software.amazon.awssdk.services.kms.model.GenerateDataKeyRequest;
import software.amazon.awssdk.utils.SdkAutoCloseable;
import software.amazon.awssdk.utils.ThreadFactoryBuilder;

/** A real KMS client that calls {@code GenerateDataKey}. */
public final class Caller implements AutoCloseable {
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .threadNamePrefix("caller")
            .daemonThreads(true)
            .build());

    private final GenerateDataKeyRequest keeping;
    private final GenerateDataKeyRequest closing;
    private final Address address;
    private final ClientSettings settings;
    private final SdkAutoCloseable http;
    private final SdkClient kms;

    public Caller(Contender who, Address address, ClientSettings settings) {
        this(
                who.api() == Api.SYNC
                        ? HttpClients.sync(who, address.caFile(), settings)
                        : HttpClients.async(who, address.caFile(), settings),
                address,
                settings,
                who.client().ours());
    }

    /** A stock client loses the guard, since its users do not have our jar. */
    private Caller(SdkAutoCloseable http, Address address, ClientSettings settings, boolean guarded) {
        this.http = http;
        this.address = address;
        this.settings = settings;
        keeping = GenerateDataKeyRequest.builder()
                .keyId(address.keyId())
                .keySpec(DataKeySpec.AES_256)
                .build();
        closing = keeping.toBuilder()
                .overrideConfiguration(c -> c.putHeader("Connection", "close"))
                .build();
        kms = http instanceof SdkHttpClient sync
                ? configure(KmsClient.builder(), address, settings)
                        .httpClient(sync)
                        .build()
                : configure(KmsAsyncClient.builder(), address, settings)
                        .httpClient((SdkAsyncHttpClient) http)
                        .build();
        if (!guarded) {
            dropGuard(kms);
        }
    }

    static void dropGuard(SdkClient client) {
        Objects.requireNonNull(SdkClients.configuration(client))
                .option(SdkClientOption.EXECUTION_INTERCEPTORS)
                .removeIf(PqTlsGuard.class::isInstance);
    }

    /** Another KMS client on the same connections, without the guard. Closing either closes them. */
    public Caller withoutGuard() {
        return new Caller(http, address, settings, false);
    }

    static <B extends AwsClientBuilder<B, ?>> B configure(B builder, Address address, ClientSettings settings) {
        return builder.endpointOverride(address.uri())
                .region(settings.region)
                .credentialsProvider(settings.credentials)
                .overrideConfiguration(c -> {
                    c.retryStrategy(
                            settings.retries
                                    ? AwsRetryStrategy.standardRetryStrategy()
                                    : AwsRetryStrategy.doNotRetry());
                    if (settings.budget != null) {
                        c.addExecutionInterceptor(settings.budget);
                    }
                });
    }

    /** Calls and waits. With {@code thenClose}, the request asks the server to close its connection. */
    public void call(boolean thenClose) {
        GenerateDataKeyRequest request = thenClose ? closing : keeping;
        if (kms instanceof KmsClient sync) {
            sync.generateDataKey(request);
        } else {
            ((KmsAsyncClient) kms).generateDataKey(request).join();
        }
    }

    /** Calls without waiting. A sync client's call gets a thread. */
    public CompletableFuture<?> start() {
        return kms instanceof KmsAsyncClient async
                ? async.generateDataKey(keeping)
                : CompletableFuture.runAsync(() -> call(false), THREADS);
    }

    /** Calls again after each answer, until the count is used up. A sync client keeps one thread for all its calls. */
    public CompletableFuture<Void> keepCalling(AtomicInteger left) {
        if (kms instanceof KmsClient) {
            return CompletableFuture.runAsync(
                    () -> {
                        while (left.getAndDecrement() > 0) {
                            call(false);
                        }
                    },
                    THREADS);
        }
        return left.getAndDecrement() <= 0
                ? CompletableFuture.completedFuture(null)
                : start().thenCompose(answer -> keepCalling(left));
    }

    /** Empty for a stock client. */
    public Optional<PqClient> pqClient() {
        return http instanceof PqClient ours ? Optional.of(ours) : Optional.empty();
    }

    @Override
    public void close() {
        kms.close();
        http.close();
    }
}
