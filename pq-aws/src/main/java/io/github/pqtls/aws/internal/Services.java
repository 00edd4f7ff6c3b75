package io.github.pqtls.aws.internal;

import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpService;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.http.async.SdkAsyncHttpService;

/**
 * Gives the SDK our clients where it has no other. A module may list only services that it holds, so these stand in for
 * pq-client's. They find those by name, because pq-client depends on this jar.
 */
public final class Services {
    private Services() {}

    public static final class Blocking implements SdkHttpService {
        @Override
        public SdkHttpClient.Builder<?> createHttpClientBuilder() {
            return create("io.github.pqtls.PqSdkHttpService", SdkHttpService.class)
                    .createHttpClientBuilder();
        }
    }

    public static final class Async implements SdkAsyncHttpService {
        @Override
        public SdkAsyncHttpClient.Builder<?> createAsyncHttpClientFactory() {
            return create("io.github.pqtls.PqSdkAsyncHttpService", SdkAsyncHttpService.class)
                    .createAsyncHttpClientFactory();
        }
    }

    private static <T> T create(String name, Class<T> type) {
        try {
            return Class.forName(name).asSubclass(type).getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(
                    name + " is missing. Add io.github.pqtls:pq-client, and keep all its classes.", e);
        }
    }
}
