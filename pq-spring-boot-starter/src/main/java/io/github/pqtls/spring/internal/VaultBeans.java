package io.github.pqtls.spring.internal;

import java.lang.reflect.Method;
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
        if ((type.equals(BLOCKING) || type.equals(REACTIVE))
                && beans.containsBeanDefinition(name)
                && beans.getMergedBeanDefinition(name) instanceof RootBeanDefinition definition) {
            Method maker = definition.getResolvedFactoryMethod();
            String configuration = definition.getFactoryBeanName();
            if (maker != null
                    && configuration != null
                    && maker.getDeclaringClass().getName().startsWith("org.springframework.")) {
                return Clients.make(beans, configuration, type.equals(REACTIVE));
            }
        }
        return bean;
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
