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
            SslBundle next = completed(given, last);
            FollowedBundle.update(context, name, next);
            latest = next;
            if ((hasKey(next) && !hasKey(last)) || (hasCas(next) && !hasCas(last))) {
                // A client's engine and its other sources of keys and CAs were settled when it was built.
                LoggerFactory.getLogger(BundleUpdates.class)
                        .warn(
                                "The SSL bundle \"{}\" has gained a store, which existing clients do not use. Restart the application.",
                                name);
            }
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(BundleUpdates.class)
                    .warn(
                            "The SSL bundle \"{}\" has changed and cannot be loaded: {}. Its last keys and CAs stay in use.",
                            name,
                            Text.reason(e));
        }
    }

    /** An update of one store alone must neither drop the client's key nor hand the trust over to the JVM's CAs. */
    private static SslBundle completed(SslBundle given, SslBundle last) {
        SslBundle keys = hasKey(last) && !hasKey(given) ? last : given;
        SslBundle cas = hasCas(last) && !hasCas(given) ? last : given;
        SslStoreBundle stores = keys.getStores();
        return keys.equals(cas)
                ? keys
                : SslBundle.of(
                        SslStoreBundle.of(
                                stores.getKeyStore(),
                                stores.getKeyStorePassword(),
                                cas.getStores().getTrustStore()),
                        keys.getKey());
    }

    private static boolean hasKey(SslBundle bundle) {
        return bundle.getStores().getKeyStore() != null;
    }

    private static boolean hasCas(SslBundle bundle) {
        return bundle.getStores().getTrustStore() != null;
    }
}
