package io.github.pqtls.spring.internal;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.PqPolicyException;
import io.github.pqtls.internal.Endpoint;
import io.github.pqtls.internal.Warnings;
import io.github.pqtls.internal.config.ClientOptions;
import io.github.pqtls.internal.config.HostPreferences;
import io.github.pqtls.internal.config.SettingsSource;
import io.github.pqtls.internal.evidence.ProcessRecord;
import io.github.pqtls.internal.tls.Explanations;
import io.github.pqtls.jsse.PqSslContext;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.net.ssl.SSLParameters;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.cloud.vault.config.VaultProperties;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.vault.config.AbstractVaultConfiguration;
import org.springframework.vault.support.SslConfiguration;

/** The HTTP client that Spring Vault gets in place of its own: the JDK's, on a PqSslContext. */
final class VaultHttp {
    /** Vault's cloud logins ask the machine's own metadata service for an identity, and that has no TLS. */
    private static final Pattern METADATA =
            Pattern.compile("169\\.254\\.\\d+\\.\\d+|fd00:ec2::254|metadata(\\.google\\.internal)?");

    private static final Logger LOG = LoggerFactory.getLogger(VaultHttp.class);

    private final HostPreferences preferences;
    private final Duration readTimeout;
    private final HttpClient secure;
    private final Supplier<HttpClient> plain;
    private final Set<Endpoint> warned = ConcurrentHashMap.newKeySet();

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
        this.preferences = options.preferences();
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
        HttpClient.Builder client = HttpClient.newBuilder()
                .sslContext(InvalidSettingException.from(tls::build).sslContext())
                .sslParameters(parameters);
        if (connectionTimeout.compareTo(Duration.ZERO) > 0) {
            client.connectTimeout(connectionTimeout);
        }
        // A standby Vault redirects to the active one. NORMAL never goes from https to http.
        this.secure = client.followRedirects(HttpClient.Redirect.NORMAL).build();
        // From http it would go to any other host's http, past the preference.
        this.plain = SingletonSupplier.of(
                () -> client.followRedirects(HttpClient.Redirect.NEVER).build())::obtain;
    }

    Blocking blocking() {
        return new Blocking((uri, method) -> {
            JdkClientHttpRequestFactory factory = new JdkClientHttpRequestFactory(clientFor(uri));
            limitReads(factory::setReadTimeout);
            return factory.createRequest(uri, method);
        });
    }

    /** Zero means no limit. */
    void limitReads(Consumer<Duration> setter) {
        if (readTimeout.compareTo(Duration.ZERO) > 0) {
            setter.accept(readTimeout);
        }
    }

    /** An SSLContext never sees a call to an http:// address, so that is judged and counted here. */
    HttpClient clientFor(URI uri) {
        Endpoint endpoint = Endpoint.of(uri);
        if (endpoint.tls()) {
            return secure;
        }
        if (!METADATA.matcher(endpoint.serverName()).matches()) {
            admitPlain(endpoint);
        }
        return plain.get();
    }

    private void admitPlain(Endpoint endpoint) {
        CipherPreference preference = preferences.forEndpoint(endpoint);
        ProcessRecord.SHARED.preference(endpoint, preference);
        if (preference.requiresPostQuantum()) {
            ProcessRecord.SHARED.refusal(endpoint, preference, "it has no TLS");
            throw new PqPolicyException(Explanations.plaintext(endpoint, preference));
        }
        ProcessRecord.SHARED.request(endpoint, null);
        String warning = Explanations.unprotected(endpoint, preference, null);
        if (warning != null && warned.add(endpoint)) {
            Warnings.log(LOG, warning);
        }
    }
}
