package io.github.pqtls.interop;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.PqAsyncHttpClient;
import io.github.pqtls.PqClientBuilder;
import io.github.pqtls.PqHttpClient;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.engine.Engines;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;

/** SDK clients for a peer on loopback. */
final class Sdk {
    /** Those that are post-quantum on this JDK. */
    static List<TlsEngine> engines() {
        return Engines.fitting(CipherPreference.requirePostQuantum()).stream()
                .map(Engine::name)
                .toList();
    }

    enum Style {
        SYNC,
        ASYNC
    }

    private Sdk() {}

    /** With no retries, which would hide a fault of the HTTP client. */
    static <B extends AwsClientBuilder<B, ?>> B at(URI endpoint, B builder) {
        return builder.endpointOverride(endpoint)
                .region(Region.US_EAST_1)
                .fipsEnabled(false)
                .dualstackEnabled(false)
                .defaultsMode(DefaultsMode.LEGACY)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")))
                .overrideConfiguration(c -> c.retryStrategy(AwsRetryStrategy.doNotRetry()));
    }

    /** Makes KMS calls, one after another, on a new client. */
    static void call(Style style, URI endpoint, Path ca, int calls, Consumer<PqClientBuilder<?>> options) {
        if (style == Style.SYNC) {
            PqHttpClient.Builder http = PqHttpClient.builder().trustedCertificates(ca);
            options.accept(http);
            try (KmsClient kms =
                    at(endpoint, KmsClient.builder()).httpClientBuilder(http).build()) {
                for (int i = 0; i < calls; i++) {
                    kms.listKeys();
                }
            }
        } else {
            PqAsyncHttpClient.Builder http = PqAsyncHttpClient.builder().trustedCertificates(ca);
            options.accept(http);
            try (KmsAsyncClient kms = at(endpoint, KmsAsyncClient.builder())
                    .httpClientBuilder(http)
                    .build()) {
                for (int i = 0; i < calls; i++) {
                    join(kms.listKeys());
                }
            }
        }
    }

    /** Throws what the synchronous client would. */
    static <T> T join(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
