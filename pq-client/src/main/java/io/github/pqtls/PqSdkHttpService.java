package io.github.pqtls;

import io.github.pqtls.internal.config.SettingsSource;
import software.amazon.awssdk.http.SdkHttpService;

/**
 * Makes {@link PqHttpClient} the client of a whole application, with no change to its code. Name this class in the system
 * property {@code software.amazon.awssdk.http.service.impl}, and set options with {@code pqtls.*} properties or
 * {@code PQTLS_*} variables. Those never affect a client that code builds.
 */
public final class PqSdkHttpService implements SdkHttpService {
    /** Called by the SDK. */
    public PqSdkHttpService() {}

    /** Throws {@link IllegalArgumentException} for a property or variable with an unknown name or value. */
    @Override
    public PqHttpClient.Builder createHttpClientBuilder() {
        return new PqHttpClient.Builder(SettingsSource.current().clientOptions());
    }
}
