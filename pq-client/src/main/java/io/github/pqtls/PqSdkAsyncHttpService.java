package io.github.pqtls;

import io.github.pqtls.internal.config.SettingsSource;
import software.amazon.awssdk.http.async.SdkAsyncHttpService;

/**
 * Makes {@link PqAsyncHttpClient} the client of a whole application, with no change to its code. Name this class in the system
 * property {@code software.amazon.awssdk.http.async.service.impl}, and set options with {@code pqtls.*} properties or
 * {@code PQTLS_*} variables. Those never affect a client that code builds.
 */
public final class PqSdkAsyncHttpService implements SdkAsyncHttpService {
    /** Called by the SDK. */
    public PqSdkAsyncHttpService() {}

    /** Throws {@link IllegalArgumentException} for a property or variable with an unknown name or value. */
    @Override
    public PqAsyncHttpClient.Builder createAsyncHttpClientFactory() {
        return new PqAsyncHttpClient.Builder(SettingsSource.current().clientOptions());
    }
}
