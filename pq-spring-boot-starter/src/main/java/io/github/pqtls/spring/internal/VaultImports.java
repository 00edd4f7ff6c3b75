package io.github.pqtls.spring.internal;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.springframework.boot.context.config.ConfigDataLocation;
import org.springframework.boot.context.config.ConfigDataLocationResolver;
import org.springframework.boot.context.config.ConfigDataLocationResolverContext;
import org.springframework.boot.context.config.ConfigDataResource;
import org.springframework.cloud.vault.config.VaultProperties;
import org.springframework.cloud.vault.config.VaultReactiveAutoConfiguration;
import org.springframework.core.Ordered;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.vault.config.AbstractVaultConfiguration;

/**
 * Gives Spring Cloud Vault our HTTP client before it loads a {@code vault://} import. This resolves nothing, but as a
 * resolver it sees each import first, also on a refresh.
 */
public final class VaultImports implements ConfigDataLocationResolver<ConfigDataResource>, Ordered {
    @Override
    public boolean isResolvable(ConfigDataLocationResolverContext context, ConfigDataLocation location) {
        if (location.hasPrefix("vault:")
                && VaultBeans.isPresent("org.springframework.cloud.vault.config.VaultProperties")
                && SpringSettings.coverVault()) {
            try {
                Registry.of(context).registerClients();
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(
                        "pq-tls cannot protect vault:// imports on this Spring Boot. Use Boot 3.5 or 4.", e);
            }
        }
        return false;
    }

    @Override
    public List<ConfigDataResource> resolve(ConfigDataLocationResolverContext context, ConfigDataLocation location) {
        return List.of();
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE + 1;
    }

    /** Boot's bootstrap registry, through reflection because Boot 3 and 4 have it in different packages. */
    private record Registry(Class<?> type, Object instance) {
        static Registry of(ConfigDataLocationResolverContext context) throws ReflectiveOperationException {
            Method getter = ConfigDataLocationResolverContext.class.getMethod("getBootstrapContext");
            return new Registry(getter.getReturnType(), getter.invoke(context));
        }

        void registerClients() throws ReflectiveOperationException {
            Supplier<VaultHttp> http = SingletonSupplier.of(() -> new VaultHttp(get(VaultProperties.class)))::obtain;
            registerIfAbsent(
                    AbstractVaultConfiguration.ClientFactoryWrapper.class,
                    () -> http.get().blocking());
            if (VaultBeans.isPresent("org.springframework.web.reactive.function.client.WebClient")) {
                registerIfAbsent(
                        VaultReactiveAutoConfiguration.ClientHttpConnectorWrapper.class,
                        () -> ReactiveVault.over(http.get()));
            }
        }

        private void registerIfAbsent(Class<?> key, Supplier<Object> value) throws ReflectiveOperationException {
            Class<?> supplier = Class.forName(
                    type.getPackageName() + ".BootstrapRegistry$InstanceSupplier", true, type.getClassLoader());
            type.getMethod("registerIfAbsent", Class.class, supplier)
                    .invoke(
                            instance,
                            key,
                            supplier.getMethod("from", Supplier.class).invoke(null, value));
        }

        private <T> T get(Class<T> key) {
            Method get = Objects.requireNonNull(ReflectionUtils.findMethod(type, "get", Class.class));
            return key.cast(Objects.requireNonNull(ReflectionUtils.invokeMethod(get, instance, key)));
        }
    }
}
