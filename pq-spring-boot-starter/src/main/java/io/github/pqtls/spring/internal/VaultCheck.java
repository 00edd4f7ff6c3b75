package io.github.pqtls.spring.internal;

import java.util.List;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.util.ClassUtils;

/** Warns of a Vault client that the application made itself, since neither the guard nor the evidence can see its calls. */
@ConditionalOnClass(name = "org.springframework.vault.core.VaultOperations")
public final class VaultCheck implements SmartInitializingSingleton {
    private final ListableBeanFactory beans;

    VaultCheck(ListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public void afterSingletonsInstantiated() {
        check("org.springframework.vault.core.VaultOperations", VaultBeans.BLOCKING);
        check("org.springframework.vault.core.ReactiveVaultOperations", VaultBeans.REACTIVE);
    }

    private void check(String operations, String client) {
        List<String> users = namesOf(operations);
        if (!users.isEmpty() && namesOf(client).stream().noneMatch(this::isOurs)) {
            LoggerFactory.getLogger(VaultCheck.class)
                    .warn(
                            "The Vault beans {} have an HTTP client that the application made, so pq-tls has not changed it. Unless "
                                    + "that client uses the PqSslContext bean, its traffic is not protected and is not in the evidence.",
                            users);
        }
    }

    private boolean isOurs(String name) {
        return beans.getBean(name).getClass().getPackageName().equals(VaultCheck.class.getPackageName());
    }

    private List<String> namesOf(String type) {
        return VaultBeans.isPresent(type)
                ? List.of(beans.getBeanNamesForType(
                        ClassUtils.resolveClassName(type, VaultCheck.class.getClassLoader()), true, false))
                : List.of();
    }
}
