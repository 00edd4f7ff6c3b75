package io.github.pqtls.spring.internal;

import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.config.ClientOptions;
import io.github.pqtls.internal.engine.Engines;
import io.github.pqtls.internal.engine.Trait;
import io.github.pqtls.jsse.PqSslContext;
import io.github.pqtls.jsse.internal.Builders;
import java.util.Objects;
import software.amazon.awssdk.http.SystemPropertyTlsKeyManagersProvider;

/** Gives a PqSslContext those of the {@code pqtls.*} settings that are not about the SDK clients' pools. */
final class SslContexts {
    private SslContexts() {}

    static PqSslContext.Builder builder(ClientOptions options) {
        TlsEngine named = options.engine;
        PqSslContext.Builder builder = PqSslContext.builder()
                .cipherPreference(options.cipherPreference)
                // An engine that is no SSLEngine can serve only the SDK's clients.
                .engine(named != null && Engines.of(named).has(Trait.SSL_ENGINE) ? named : null)
                .sessionResumption(options.sessionResumption)
                .trustedCertificates(options.trustedCertificates, options.trustedCertificatesPassword);
        Builders.dialects.accept(builder, options.dialect);
        options.hostPreferences.forEach(rule -> builder.cipherPreference(rule.getKey(), rule.getValue()));
        if (options.tlsTrustManagersProvider != null) {
            builder.trustManagers(options.tlsTrustManagersProvider.trustManagers());
        }
        // Like the SDK's clients and the JDK's, it falls back on javax.net.ssl.keyStore.
        return builder.keyManagers(Objects.requireNonNullElseGet(
                        options.tlsKeyManagersProvider, SystemPropertyTlsKeyManagersProvider::create)
                .keyManagers());
    }
}
