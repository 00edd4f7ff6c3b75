package io.github.pqtls.spring.internal;

import io.github.pqtls.internal.config.SettingsSource;
import io.github.pqtls.internal.evidence.ProcessSetup;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationContextInitializedEvent;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.boot.context.event.ApplicationFailedEvent;
import org.springframework.boot.context.event.ApplicationStartingEvent;
import org.springframework.boot.context.event.SpringApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;

/** Points the SDK and Spring Vault at our clients, and our clients at Spring's settings, before anything can build one. */
public final class Startup implements ApplicationListener<SpringApplicationEvent>, Ordered {
    @Override
    public void onApplicationEvent(SpringApplicationEvent event) {
        if (event instanceof ApplicationStartingEvent) {
            SdkChoice.make();
        } else if (event instanceof ApplicationEnvironmentPreparedEvent prepared
                && !isRefresh(prepared.getEnvironment())) {
            SettingsSource.use(new SpringSettings(prepared::getEnvironment, null));
            Preview.expect(
                    prepared.getEnvironment(), event.getSpringApplication().getAdditionalProfiles());
        } else if (event instanceof ApplicationContextInitializedEvent initialized) {
            ConfigurableApplicationContext context = initialized.getApplicationContext();
            // Not a bean, because Spring Cloud's bootstrap application has none of ours and reads from Vault too.
            context.getBeanFactory().addBeanPostProcessor(new VaultBeans(context.getBeanFactory()));
            if (!isRefresh(context.getEnvironment())) {
                useFinalSettings(context);
            }
        } else if (event instanceof ApplicationFailedEvent) {
            EarlyClients.forget();
        }
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    /** Spring Cloud refreshes by starting a throwaway application, which sees only part of the settings. */
    private static boolean isRefresh(ConfigurableEnvironment environment) {
        return environment.getPropertySources().contains("refreshArgs");
    }

    /** After Spring Cloud's bootstrap application, the main one's files are still to come. */
    static boolean isBootstrap(Environment environment) {
        return environment instanceof ConfigurableEnvironment known
                && known.getPropertySources().contains("bootstrap");
    }

    private static void useFinalSettings(ConfigurableApplicationContext context) {
        if (!isBootstrap(context.getEnvironment())) {
            SdkChoice.review(context.getEnvironment());
            FollowedBundle.adoptEarlyOnes(context);
            if (BoundSettings.enabled(context.getEnvironment())) {
                EarlyClients.check(context.getEnvironment());
            } else {
                EarlyClients.forget();
                LoggerFactory.getLogger(Startup.class)
                        .warn("{} is false, so the starter enforces and records nothing.", BoundSettings.ENABLED);
            }
        }

        SettingsSource.use(new SpringSettings(context::getEnvironment, context));
        ProcessSetup.refresh();
    }
}
