package io.github.pqtls.internal.guard;

import io.github.pqtls.internal.evidence.Escape;
import java.lang.reflect.Field;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkClient;
import software.amazon.awssdk.core.client.config.SdkClientConfiguration;
import software.amazon.awssdk.core.client.config.SdkClientOption;

/**
 * Finds the HTTP client of an SDK client. The SDK shows its name only in the User-Agent header, which an application
 * can add to or replace. So this reads the private configuration that every generated client holds.
 */
public final class SdkClients {
    private SdkClients() {}

    /** Null if it is no generated client, or if the SDK has changed. */
    public static @Nullable SdkClientConfiguration configuration(SdkClient client) {
        try {
            Field field = client.getClass().getDeclaredField("clientConfiguration");
            field.setAccessible(true);
            return (SdkClientConfiguration) field.get(client);
        } catch (ReflectiveOperationException | RuntimeException e) {
            return null;
        }
    }

    static String httpClientName(@Nullable SdkClient client, boolean async) {
        SdkClientConfiguration configuration = client == null ? null : configuration(client);
        if (configuration == null) {
            return Escape.UNKNOWN;
        }
        String name = async
                ? configuration.option(SdkClientOption.ASYNC_HTTP_CLIENT).clientName()
                : configuration.option(SdkClientOption.SYNC_HTTP_CLIENT).clientName();
        return Objects.requireNonNullElse(name, Escape.UNKNOWN);
    }
}
