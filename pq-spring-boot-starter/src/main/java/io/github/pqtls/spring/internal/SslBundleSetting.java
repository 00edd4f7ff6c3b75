package io.github.pqtls.spring.internal;

import io.github.pqtls.internal.concurrent.Failures;
import io.github.pqtls.internal.config.ClientOptions;
import io.github.pqtls.internal.engine.Engines;
import io.github.pqtls.internal.engine.Trait;
import io.github.pqtls.internal.text.Text;
import java.io.UncheckedIOException;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.ssl.PropertiesSslBundle;
import org.springframework.boot.autoconfigure.ssl.SslBundleProperties;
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
            FollowedBundle.Cas cas,
            Environment environment,
            @Nullable ConfigurableApplicationContext context,
            ClientOptions options) {
        try {
            SslBundle bundle = find(name, environment, context);
            boolean trusts = cas != FollowedBundle.Cas.JVM && bundle.getStores().getTrustStore() != null;
            if (trusts && options.trustedCertificates != null) {
                throw new InvalidSettingException(
                        "Both pqtls.trusted-certificates and the trust store of the SSL bundle \"" + name
                                + "\" are set. Keep one of them, or set " + BoundSettings.SSL_BUNDLE_TRUST + "=jvm.");
            }
            FollowedBundle followed =
                    new FollowedBundle(name, cas, bundle, Startup.isBootstrap(environment) ? null : context);
            if (trusts) {
                TrustManager[] managers = {followed.new Authorities()};
                options.tlsTrustManagersProvider = () -> managers;
            }
            if (bundle.getStores().getKeyStore() != null) {
                // An engine that cannot follow a bundle still serves one that is not watched.
                boolean fixed = options.engine != null
                        && !Engines.of(options.engine).has(Trait.SSL_ENGINE)
                        && !isWatched(name, environment);
                KeyManager[] managers =
                        fixed ? bundle.getManagers().getKeyManagers() : new KeyManager[] {followed.new Keys()};
                options.tlsKeyManagersProvider = () -> managers;
            }
        } catch (IllegalStateException | UncheckedIOException e) {
            throw Failures.withCause(
                    new InvalidSettingException("The SSL bundle \"" + name + "\" cannot be loaded: " + Text.reason(e)
                            + ". Check its files and passwords."),
                    e);
        }
    }

    static boolean isWatched(String name, Environment environment) {
        SslProperties.Bundles configured = configured(environment);
        return Stream.<SslBundleProperties>of(
                        configured.getPem().get(name), configured.getJks().get(name))
                .anyMatch(bundle -> bundle != null && bundle.isReloadOnUpdate());
    }

    private static SslProperties.Bundles configured(Environment environment) {
        return Binder.get(environment)
                .bindOrCreate("spring.ssl", SslProperties.class)
                .getBundle();
    }

    /** Properties come first, since there are no beans yet while the secrets load. */
    private static SslBundle find(
            String name, Environment environment, @Nullable ConfigurableApplicationContext context) {
        SslBundle updated = BundleUpdates.latestIn(context);
        if (updated != null) {
            return updated;
        }
        SslProperties.Bundles configured = configured(environment);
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
