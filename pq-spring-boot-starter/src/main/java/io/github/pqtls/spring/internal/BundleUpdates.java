package io.github.pqtls.spring.internal;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;

/** Hears from Spring when the bundle in {@code pqtls.ssl-bundle} is replaced, on disk or by code. */
public final class BundleUpdates implements SmartInitializingSingleton {
    static final String BEAN = "pqtlsBundleUpdates";

    private final ObjectProvider<SslBundles> bundles;
    private final Environment environment;
    private volatile @Nullable SslBundle latest;

    BundleUpdates(ObjectProvider<SslBundles> bundles, Environment environment) {
        this.bundles = bundles;
        this.environment = environment;
    }

    /** Null until there has been an update. It creates no bean, since a client may be built before that is safe. */
    static @Nullable SslBundle latestIn(@Nullable ConfigurableApplicationContext context) {
        return context != null
                        && context.isActive()
                        && context.getBeanFactory().getSingleton(BEAN) instanceof BundleUpdates updates
                ? updates.latest
                : null;
    }

    @Override
    public void afterSingletonsInstantiated() {
        String name = new BoundSettings(environment).get(BoundSettings.SSL_BUNDLE);
        SslBundles registry = name == null ? null : bundles.getIfUnique();
        if (name != null && registry != null && registry.getBundleNames().contains(name)) {
            registry.addBundleUpdateHandler(name, bundle -> {
                latest = bundle;
                FollowedBundle.reloadAll(name);
            });
        }
    }
}
