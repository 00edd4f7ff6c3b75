package io.github.pqtls.spring.internal;

import io.github.pqtls.internal.text.Text;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.ssl.SslStoreBundle;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;

/** Hears from Spring when the bundle in {@code pqtls.ssl-bundle} is replaced, on disk or by code. */
public final class BundleUpdates implements SmartInitializingSingleton {
    static final String BEAN = "pqtlsBundleUpdates";

    private final ObjectProvider<SslBundles> bundles;
    private final ApplicationContext context;
    private volatile @Nullable SslBundle latest;

    BundleUpdates(ObjectProvider<SslBundles> bundles, ApplicationContext context) {
        this.bundles = bundles;
        this.context = context;
    }

    /** The last good one, or null if the properties still describe it. It creates no bean, since a client may be built before that is safe. */
    static @Nullable SslBundle latestIn(@Nullable ConfigurableApplicationContext context) {
        return context != null
                        && context.isActive()
                        && context.getBeanFactory().getSingleton(BEAN) instanceof BundleUpdates updates
                ? updates.latest
                : null;
    }

    @Override
    public void afterSingletonsInstantiated() {
        String name = new BoundSettings(context.getEnvironment()).get(BoundSettings.SSL_BUNDLE);
        SslBundles registry = name == null ? null : bundles.getIfUnique();
        if (name != null && registry != null && registry.getBundleNames().contains(name)) {
            // Loaded now, since Spring reads the files only when it is first asked.
            SslBundle first = registry.getBundle(name);
            var unused = first.getStores().getTrustStore();
            unused = first.getStores().getKeyStore();
            if (SslBundleSetting.isWatched(name, context.getEnvironment())) {
                // A client that is built later must not read files that are half replaced.
                latest = first;
            }
            registry.addBundleUpdateHandler(
                    name, bundle -> update(name, Objects.requireNonNullElse(latest, first), bundle));
        }
    }

    private synchronized void update(String name, SslBundle last, SslBundle given) {
        try {
            SslStoreBundle stores = given.getStores();
            // An update of the key alone must not hand the trust over to the JVM's CAs.
            SslBundle next = stores.getTrustStore() == null && last.getStores().getTrustStore() != null
                    ? SslBundle.of(
                            SslStoreBundle.of(
                                    stores.getKeyStore(),
                                    stores.getKeyStorePassword(),
                                    last.getStores().getTrustStore()),
                            given.getKey())
                    : given;
            FollowedBundle.update(context, name, next);
            latest = next;
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(BundleUpdates.class)
                    .warn(
                            "The SSL bundle \"{}\" has changed and cannot be loaded: {}. Its last keys and CAs stay in use.",
                            name,
                            Text.reason(e));
        }
    }
}
