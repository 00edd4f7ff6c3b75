package io.github.pqtls.spring.internal;

import io.github.pqtls.internal.config.ClientOptions;
import io.github.pqtls.internal.config.ExternalOptions;
import io.github.pqtls.internal.config.ProcessOptions;
import io.github.pqtls.internal.config.SettingsSource;
import io.github.pqtls.tuning.PqTuning;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;
import software.amazon.awssdk.utils.AttributeMap;

/** The process's settings, read from Spring's environment each time that the SDK builds a client. */
final class SpringSettings extends SettingsSource {
    /** One for all clients, so that one call explains them all. */
    static final PqTuning TUNER = PqTuning.auto();

    private final Supplier<Environment> environment;
    private final @Nullable ConfigurableApplicationContext context;
    private volatile @Nullable BoundSettings givenToAClient;

    SpringSettings(Supplier<Environment> environment, @Nullable ConfigurableApplicationContext context) {
        this.environment = environment;
        this.context = context;
    }

    @Override
    public ProcessOptions processOptions() {
        return InvalidSettingException.from(
                () -> ProcessOptions.read(new BoundSettings(environment.get()).forTheClient()));
    }

    @Override
    public ClientOptions clientOptions() {
        Environment now = environment.get();
        BoundSettings settings = new BoundSettings(now);
        ClientOptions options = InvalidSettingException.from(() -> ExternalOptions.read(settings.forTheClient()));
        if (options.tuner != null) {
            options.tuner = TUNER;
        }
        if (String.valueOf(options.trustedCertificates).matches("(?s)(classpath|file):.*")) {
            throw new InvalidSettingException(
                    "pqtls.trusted-certificates takes a plain path. For a resource, define an SSL "
                            + "bundle and name it in pqtls.ssl-bundle.");
        }
        String bundle = settings.get(BoundSettings.SSL_BUNDLE);
        if (bundle != null) {
            SslBundleSetting.apply(bundle, now, context, options);
        }
        InvalidSettingException.from(() -> options.resolve(AttributeMap.empty()));
        givenToAClient = settings;
        return options;
    }

    /** The settings that a client was built with from this source, and that the given environment has otherwise. */
    List<String> outdatedBy(Environment later) {
        BoundSettings used = givenToAClient;
        return used == null ? List.of() : used.differencesFrom(new BoundSettings(later));
    }
}
