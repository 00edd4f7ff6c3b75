package io.github.pqtls.internal.guard;

import io.github.pqtls.internal.config.ExternalSettings;
import io.github.pqtls.internal.config.ProcessOptions;
import io.github.pqtls.internal.config.SettingsSource;
import io.github.pqtls.internal.text.Warnings;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;

/** Only Spring Boot loads this, once its logging works. It tells of settings that nothing reads without the starter. */
public final class SpringCheck implements ApplicationContextInitializer<ConfigurableApplicationContext> {
    private static final Set<String> READ_WITHOUT_STARTER = Set.of(
            StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME,
            StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME);

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        Warnings.logHeld();
        ConfigurableEnvironment environment = context.getEnvironment();
        Set<String> unread = SettingsSource.replaced() ? Set.of() : unread(environment);
        if (unread.isEmpty()) {
            return;
        }
        String problem = "Spring's configuration has " + unread + ", but nothing reads them there, so they enforce "
                + "nothing, and any imported secret has been fetched without them. Add the dependency io.github.pqtls:pq-spring-boot-starter.";
        boolean enforced = SettingsSource.current().processOptions().guard() == ProcessOptions.Guard.REFUSE;
        for (String key : unread) {
            if (!enforced
                    && ExternalSettings.spells(key, "guard")
                    && "refuse".equalsIgnoreCase(environment.getProperty(key))) {
                throw new IllegalStateException(problem);
            }
        }
        LoggerFactory.getLogger(SpringCheck.class).warn(problem);
    }

    private static Set<String> unread(ConfigurableEnvironment environment) {
        Set<String> keys = new TreeSet<>();
        for (PropertySource<?> source : environment.getPropertySources()) {
            if (source instanceof EnumerablePropertySource<?> listed
                    && !READ_WITHOUT_STARTER.contains(source.getName())) {
                Arrays.stream(listed.getPropertyNames())
                        .filter(ExternalSettings::isOurs)
                        .forEach(keys::add);
            }
        }
        return keys;
    }
}
