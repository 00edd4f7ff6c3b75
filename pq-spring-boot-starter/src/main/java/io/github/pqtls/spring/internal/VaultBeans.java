package io.github.pqtls.spring.internal;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.cloud.vault.config.VaultProperties;
import org.springframework.util.ClassUtils;
import org.springframework.vault.config.AbstractVaultConfiguration;

/**
 * Puts our HTTP client in place of those that Spring's own configurations make for Vault. One that the application
 * makes is left alone, since it may have settings that cannot be seen from here.
 */
final class VaultBeans implements BeanPostProcessor {
    static final String BLOCKING = "org.springframework.vault.config.AbstractVaultConfiguration$ClientFactoryWrapper";
    static final String REACTIVE =
            "org.springframework.cloud.vault.config.VaultReactiveAutoConfiguration$ClientHttpConnectorWrapper";

    private final ConfigurableListableBeanFactory beans;

    VaultBeans(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    static boolean isPresent(String className) {
        return ClassUtils.isPresent(className, VaultBeans.class.getClassLoader());
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        String type = bean.getClass().getName();
        boolean reactive = type.equals(REACTIVE);
        String configuration = reactive || type.equals(BLOCKING) ? springsConfiguration(beans, name) : null;
        // A subclass of the reactive configuration can make the connector in a method of its own.
        if (configuration == null
                || (reactive && !isSprings(beans.getBean(configuration).getClass()))
                || !SpringSettings.coverVault()) {
            return bean;
        }
        return Clients.make(beans, configuration, reactive);
    }

    /** The name of the configuration bean, if the method that makes this bean is one of Spring's own. */
    static @Nullable String springsConfiguration(ConfigurableListableBeanFactory beans, String name) {
        return beans.containsBeanDefinition(name)
                        && beans.getMergedBeanDefinition(name) instanceof RootBeanDefinition definition
                        && definition.getResolvedFactoryMethod() != null
                        && isSprings(definition.getResolvedFactoryMethod().getDeclaringClass())
                ? definition.getFactoryBeanName()
                : null;
    }

    private static boolean isSprings(Class<?> type) {
        return type.getName().startsWith("org.springframework.");
    }

    /** Apart, so that nothing of Vault's is loaded in an application that lacks it. */
    private static final class Clients {
        static Object make(ConfigurableListableBeanFactory beans, String configuration, boolean reactive) {
            VaultHttp http = beans.getBean(configuration) instanceof AbstractVaultConfiguration own
                    ? new VaultHttp(
                            own.clientOptions().getConnectionTimeout(),
                            own.clientOptions().getReadTimeout(),
                            own.sslConfiguration())
                    : new VaultHttp(beans.getBean(VaultProperties.class));
            return reactive ? ReactiveVault.over(http) : http.blocking();
        }
    }
}
