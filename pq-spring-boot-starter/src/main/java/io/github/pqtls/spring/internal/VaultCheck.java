package io.github.pqtls.spring.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.util.ClassUtils;

/** Warns of a Vault client that the application made itself, since neither the guard nor the evidence can see its calls. */
@ConditionalOnClass(name = "org.springframework.vault.core.VaultOperations")
public final class VaultCheck implements SmartInitializingSingleton {
    private final ConfigurableListableBeanFactory beans;

    VaultCheck(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public void afterSingletonsInstantiated() {
        List<String> unseen = new ArrayList<>();
        // Spring Cloud's bootstrap context is a parent, and has no check of its own.
        for (BeanFactory level = beans;
                level instanceof ConfigurableListableBeanFactory factory;
                level = factory.getParentBeanFactory()) {
            unseen.addAll(unseen(factory, VaultBeans.BLOCKING, "core.VaultOperations", "client.VaultClient"));
            unseen.addAll(
                    unseen(factory, VaultBeans.REACTIVE, "core.ReactiveVaultOperations", "client.ReactiveVaultClient"));
        }
        if (!unseen.isEmpty() && SpringSettings.coverVault()) {
            LoggerFactory.getLogger(VaultCheck.class)
                    .warn(
                            "The Vault beans {} may have an HTTP client that pq-tls did not make. Unless that client uses the PqSslContext bean, "
                                    + "its calls are not protected and are not in the evidence. That includes the login, if it goes through that client.",
                            unseen);
        }
    }

    /** The beans of these types that the application made, or all of them if Spring's HTTP client is not ours. */
    private static List<String> unseen(ConfigurableListableBeanFactory factory, String client, String... types) {
        boolean clientIsOurs = VaultBeans.isPresent(client)
                && BeanFactoryUtils.beansOfTypeIncludingAncestors(factory, load(client), true, false).values().stream()
                        .anyMatch(bean -> bean.getClass().getPackageName().equals(VaultCheck.class.getPackageName()));
        // What loaded an import is a bean with no definition.
        return Stream.of(types)
                .map(type -> "org.springframework.vault." + type)
                .filter(VaultBeans::isPresent)
                .flatMap(type -> Stream.of(factory.getBeanNamesForType(load(type), true, false)))
                .filter(name -> !clientIsOurs
                        || (factory.containsBeanDefinition(name)
                                && VaultBeans.springsConfiguration(factory, name) == null))
                .toList();
    }

    private static Class<?> load(String type) {
        return ClassUtils.resolveClassName(type, VaultCheck.class.getClassLoader());
    }
}
