package io.github.pqtls.spring.internal;

import io.github.pqtls.internal.config.SettingsSource;
import org.springframework.beans.factory.SmartInitializingSingleton;

/** Fails the start for an invalid setting, even if the first SDK client is built much later. */
public final class SettingsCheck implements SmartInitializingSingleton {
    @Override
    public void afterSingletonsInstantiated() {
        var unused = SettingsSource.current().clientOptions();
    }
}
