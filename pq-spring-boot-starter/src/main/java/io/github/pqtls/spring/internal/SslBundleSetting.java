package io.github.pqtls.spring.internal;

import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.config.ClientOptions;
import io.github.pqtls.internal.text.Text;
import java.io.UncheckedIOException;
import javax.net.ssl.KeyManager;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.ssl.PropertiesSslBundle;
import org.springframework.boot.autoconfigure.ssl.SslProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;

/** Takes the trusted certificates and the client's key from an SSL bundle. The preference decides all the rest. */
final class SslBundleSetting {
    private SslBundleSetting() {}

    static void apply(
            String name,
            Environment environment,
            @Nullable ConfigurableApplicationContext context,
            ClientOptions options) {
        try {
            SslBundle bundle = find(name, environment, context);
            if (bundle.getStores().getTrustStore() != null) {
                if (options.trustedCertificates != null) {
                    throw new InvalidSettingException(
                            "Both pqtls.trusted-certificates and the trust store of the SSL bundle \"" + name
                                    + "\" are set. Keep one of them.");
                }
                TrustManager[] managers = bundle.getManagers().getTrustManagers();
                options.tlsTrustManagersProvider = () -> managers;
            }
            if (bundle.getStores().getKeyStore() != null) {
                KeyManager[] managers = bundle.getManagers().getKeyManagers();
                options.tlsKeyManagersProvider = () -> managers;
            }
        } catch (IllegalStateException | UncheckedIOException e) {
            throw Failures.withCause(
                    new InvalidSettingException("The SSL bundle \"" + name + "\" cannot be loaded: " + Text.reason(e)
                            + ". Check its files and passwords."),
                    e);
        }
    }

    /** Properties come first, since there are no beans yet while the secrets load. */
    private static SslBundle find(
            String name, Environment environment, @Nullable ConfigurableApplicationContext context) {
        SslProperties.Bundles configured = Binder.get(environment)
                .bindOrCreate("spring.ssl", SslProperties.class)
                .getBundle();
        if (configured.getPem().containsKey(name)) {
            return PropertiesSslBundle.get(configured.getPem().get(name));
        }
        if (configured.getJks().containsKey(name)) {
            return PropertiesSslBundle.get(configured.getJks().get(name));
        }
        SslBundles registered = context == null || !context.isActive()
                ? null
                : context.getBeanProvider(SslBundles.class).getIfUnique();
        if (registered != null && registered.getBundleNames().contains(name)) {
            return registered.getBundle(name);
        }
        throw new InvalidSettingException(
                "pqtls.ssl-bundle: there is no bundle \"" + name + "\". Define it under "
                        + "spring.ssl.bundle.pem or spring.ssl.bundle.jks. One that code registers cannot serve spring.config.import.");
    }
}
