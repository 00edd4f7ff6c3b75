package io.github.pqtls.spring.internal;

import io.github.pqtls.internal.config.ClientOptions;
import io.github.pqtls.internal.config.SettingsSource;
import io.github.pqtls.jsse.PqSslContext;
import java.net.Authenticator;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.function.Consumer;
import javax.net.ssl.SSLParameters;
import org.springframework.cloud.vault.config.VaultProperties;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.vault.config.AbstractVaultConfiguration;
import org.springframework.vault.support.SslConfiguration;

/** The HTTP client that Spring Vault gets in place of its own: the JDK's, on a PqSslContext. */
final class VaultHttp {
    private final Duration readTimeout;
    private final HttpClient client;

    /** Marks the wrapper as ours. */
    static final class Blocking extends AbstractVaultConfiguration.ClientFactoryWrapper {
        Blocking(ClientHttpRequestFactory factory) {
            super(factory);
        }
    }

    VaultHttp(VaultProperties properties) {
        this(
                Duration.ofMillis(properties.getConnectionTimeout()),
                Duration.ofMillis(properties.getReadTimeout()),
                VaultStores.of(properties.getSsl()));
    }

    VaultHttp(Duration connectionTimeout, Duration readTimeout, SslConfiguration ssl) {
        ClientOptions options = SettingsSource.current().clientOptions();
        this.readTimeout = readTimeout;
        PqSslContext.Builder tls = SslContexts.builder(options);
        VaultStores.apply(ssl, tls);
        SSLParameters parameters = new SSLParameters();
        if (!ssl.getEnabledProtocols().isEmpty()) {
            parameters.setProtocols(ssl.getEnabledProtocols().toArray(String[]::new));
        }
        if (!ssl.getEnabledCipherSuites().isEmpty()) {
            parameters.setCipherSuites(ssl.getEnabledCipherSuites().toArray(String[]::new));
        }
        HttpClient.Builder builder = HttpClient.newBuilder()
                .sslContext(InvalidSettingException.from(tls::build).sslContext())
                .sslParameters(parameters)
                // Like Spring's usual clients. Some proxies reject the upgrade to HTTP/2 that an http:// call would ask
                // for.
                .version(HttpClient.Version.HTTP_1_1)
                // A standby Vault redirects to the active one. Spring takes a redirect that was not followed for a
                // success.
                .followRedirects(HttpClient.Redirect.ALWAYS)
                .cookieHandler(new PlainCalls(options.preferences()));
        if (connectionTimeout.compareTo(Duration.ZERO) > 0) {
            builder.connectTimeout(connectionTimeout);
        }
        if (Authenticator.getDefault() != null) {
            builder.authenticator(Authenticator.getDefault());
        }
        this.client = builder.build();
    }

    Blocking blocking() {
        JdkClientHttpRequestFactory factory = new JdkClientHttpRequestFactory(client);
        limitReads(factory::setReadTimeout);
        return new Blocking(factory);
    }

    HttpClient client() {
        return client;
    }

    /** Zero means no limit. */
    void limitReads(Consumer<Duration> setter) {
        if (readTimeout.compareTo(Duration.ZERO) > 0) {
            setter.accept(readTimeout);
        }
    }
}
