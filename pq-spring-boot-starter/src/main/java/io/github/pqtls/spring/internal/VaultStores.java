package io.github.pqtls.spring.internal;

import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.text.Text;
import io.github.pqtls.jsse.PqSslContext;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Collections;
import java.util.Objects;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.pem.PemContent;
import org.springframework.cloud.vault.config.VaultProperties;
import org.springframework.core.io.Resource;
import org.springframework.util.StringUtils;
import org.springframework.vault.support.SslConfiguration;
import org.springframework.vault.support.SslConfiguration.KeyStoreConfiguration;

/** Reads the key store and trust store that Spring Vault was given. Its own code for that is not public. */
final class VaultStores {
    private VaultStores() {}

    static SslConfiguration of(VaultProperties.Ssl ssl) {
        return new SslConfiguration(
                store(ssl.getKeyStore(), ssl.getKeyStorePassword(), ssl.getKeyStoreType()),
                store(ssl.getTrustStore(), ssl.getTrustStorePassword(), ssl.getTrustStoreType()),
                ssl.getEnabledProtocols(),
                ssl.getEnabledCipherSuites());
    }

    /** A store that is given to Vault takes the place of the one in the {@code pqtls.*} settings. */
    static void apply(SslConfiguration ssl, PqSslContext.Builder tls) {
        try {
            if (ssl.getTrustStoreConfiguration().isPresent()) {
                TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
                trust.init(load(ssl.getTrustStoreConfiguration()));
                tls.trustedCertificates(null).trustManagers(trust.getTrustManagers());
            }
            if (ssl.getKeyStoreConfiguration().isPresent()) {
                tls.keyManagers(keyManagers(ssl.getKeyStoreConfiguration(), ssl.getKeyConfiguration()));
            }
        } catch (IOException | GeneralSecurityException e) {
            throw Failures.withCause(
                    new InvalidSettingException("Vault's key store or trust store cannot be loaded: " + Text.reason(e)
                            + ". Check the files, types and passwords, which are under spring.cloud.vault.ssl."),
                    e);
        }
    }

    private static KeyStoreConfiguration store(
            @Nullable Resource file, @Nullable String password, @Nullable String type) {
        if (file == null) {
            return KeyStoreConfiguration.unconfigured();
        }
        KeyStoreConfiguration store = password == null || password.isBlank()
                ? KeyStoreConfiguration.of(file)
                : KeyStoreConfiguration.of(file, password.toCharArray());
        return type == null || type.isBlank() ? store : store.withStoreType(type);
    }

    private static KeyManager[] keyManagers(KeyStoreConfiguration from, SslConfiguration.KeyConfiguration key)
            throws IOException, GeneralSecurityException {
        KeyStore store = load(from);
        for (String alias : Collections.list(store.aliases())) {
            if (StringUtils.hasText(key.getKeyAlias()) && !alias.equalsIgnoreCase(key.getKeyAlias())) {
                store.deleteEntry(alias);
            }
        }
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(
                store,
                Objects.requireNonNullElse(
                        key.getKeyPassword(), Objects.requireNonNullElse(from.getStorePassword(), new char[0])));
        return keys.getKeyManagers();
    }

    private static KeyStore load(KeyStoreConfiguration from) throws IOException, GeneralSecurityException {
        boolean pem = SslConfiguration.PEM_KEYSTORE_TYPE.equalsIgnoreCase(from.getStoreType());
        KeyStore store = KeyStore.getInstance(
                pem || !StringUtils.hasText(from.getStoreType()) ? KeyStore.getDefaultType() : from.getStoreType());
        try (InputStream in = from.getResource().getInputStream()) {
            store.load(pem ? null : in, from.getStorePassword());
            if (pem) {
                for (X509Certificate certificate : PemContent.load(in).getCertificates()) {
                    store.setCertificateEntry("ca" + store.size(), certificate);
                }
            }
        }
        return store;
    }
}
