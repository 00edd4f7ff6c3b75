package io.github.pqtls.spring.internal;

import io.github.pqtls.internal.config.SettingsSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.config.ConfigDataEnvironmentPostProcessor;
import org.springframework.boot.context.config.ConfigDataLocation;
import org.springframework.boot.context.config.ConfigDataLocationResolver;
import org.springframework.boot.context.config.ConfigDataLocationResolverContext;
import org.springframework.boot.context.config.ConfigDataResource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.Ordered;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;

/**
 * Makes the settings hold for the secrets that {@code spring.config.import} loads. Boot fetches those in the middle of
 * reading its files, before it has looked at any profile's. So this first reads the local files into a copy of the
 * environment, as a resolver that takes every remote import for itself and finds nothing there.
 */
public final class Preview implements ConfigDataLocationResolver<ConfigDataResource>, Ordered {
    /** A prefix of one letter is a drive. */
    private static final Pattern REMOTE =
            Pattern.compile("(?is)(?!(?:file|classpath\\*?|jar|configtree|env|base64):)[a-z][a-z0-9+.*-]+:.*");

    private record Starting(ConfigurableEnvironment environment, Set<String> additionalProfiles) {}

    /** A stack, because Spring Cloud starts its bootstrap application within the start of the main one. */
    private static final ThreadLocal<Deque<Starting>> STARTING = ThreadLocal.withInitial(ArrayDeque::new);

    private static final ThreadLocal<Boolean> PREVIEWING = ThreadLocal.withInitial(() -> false);

    private final boolean previewing = PREVIEWING.get();

    /**
     * Boot makes its resolvers just before it reads the files. An EnvironmentPostProcessor could run at that moment too,
     * but Boot 3 and 4 have it in different packages.
     */
    public Preview() {
        Starting starting = previewing ? null : STARTING.get().poll();
        if (starting != null) {
            SettingsSource.use(new SpringSettings(read(starting), null));
        }
    }

    static void expect(ConfigurableEnvironment environment, Set<String> additionalProfiles) {
        STARTING.get().push(new Starting(environment, additionalProfiles));
    }

    @Override
    public boolean isResolvable(ConfigDataLocationResolverContext context, ConfigDataLocation location) {
        return previewing && REMOTE.matcher(location.getValue()).matches();
    }

    @Override
    public List<ConfigDataResource> resolve(ConfigDataLocationResolverContext context, ConfigDataLocation location) {
        return List.of();
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    private static Supplier<Environment> read(Starting starting) {
        PREVIEWING.set(true);
        try {
            ConfigurableEnvironment copy = copy(starting);
            ConfigDataEnvironmentPostProcessor.applyTo(copy);
            SdkChoice.review(copy);
            return () -> copy;
        } catch (RuntimeException e) {
            // Boot is about to meet the same fault, and reports it better. No client may be built meanwhile.
            return () -> {
                throw new IllegalStateException("The pqtls.* settings cannot be read before the imports load.", e);
            };
        } finally {
            PREVIEWING.remove();
        }
    }

    private static ConfigurableEnvironment copy(Starting starting) {
        ConfigurableEnvironment original = starting.environment;
        ConfigurableEnvironment copy = new AbstractEnvironment() {
            // As in Boot's own environment, the profiles' properties are for the files' reader to resolve.
            @Override
            protected @Nullable String doGetActiveProfilesProperty() {
                return null;
            }

            @Override
            protected @Nullable String doGetDefaultProfilesProperty() {
                return null;
            }
        };
        copy.setConversionService(original.getConversionService());
        copy.setActiveProfiles(original.getActiveProfiles());
        copy.setDefaultProfiles(original.getDefaultProfiles());
        starting.additionalProfiles.forEach(copy::addActiveProfile);
        copy.getPropertySources()
                .addLast(new MapPropertySource("pqtlsPreview", Map.of("spring.config.on-not-found", "ignore")));
        for (PropertySource<?> source : original.getPropertySources()) {
            if (!ConfigurationPropertySources.isAttachedConfigurationPropertySource(source)) {
                copy.getPropertySources().addLast(source);
            }
        }
        ConfigurationPropertySources.attach(copy);
        return copy;
    }
}
