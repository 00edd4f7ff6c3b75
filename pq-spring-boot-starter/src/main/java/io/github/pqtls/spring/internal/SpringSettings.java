package io.github.pqtls.spring.internal;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.internal.agent.Agent;
import io.github.pqtls.internal.config.ClientOptions;
import io.github.pqtls.internal.config.ExternalOptions;
import io.github.pqtls.internal.config.ExternalSettings;
import io.github.pqtls.internal.config.ProcessOptions;
import io.github.pqtls.internal.config.SettingsSource;
import io.github.pqtls.internal.text.Dialect;
import io.github.pqtls.tuning.PqTuning;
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

    /** There is no context while the imports load. */
    SpringSettings(Supplier<Environment> environment, @Nullable ConfigurableApplicationContext context) {
        this.environment = environment;
        this.context = context;
    }

    @Override
    public ProcessOptions processOptions() {
        return noting(() -> {
            if (BoundSettings.enabled(environment.get())) {
                return ProcessOptions.read(new BoundSettings(environment.get()).forTheClient());
            }
            // The agent was asked for on the command line, and keeps the settings that it was given there.
            return Agent.isPresent()
                    ? ProcessOptions.readAll(ExternalSettings.ofThisJvmForTheAgent())
                    : ProcessOptions.INERT;
        });
    }

    @Override
    public ClientOptions clientOptions() {
        return noting(this::read);
    }

    /** Whether Spring Vault is to get our HTTP client. */
    static boolean coverVault() {
        return !(SettingsSource.current() instanceof SpringSettings settings)
                || settings.noting(() -> BoundSettings.enabled(settings.environment.get())
                        && new BoundSettings(settings.environment.get()).coversVault());
    }

    private <T> T noting(Supplier<T> reading) {
        try {
            return InvalidSettingException.from(reading);
        } catch (RuntimeException e) {
            if (context == null) {
                EarlyClients.failed(e);
            }
            throw e;
        }
    }

    private ClientOptions read() {
        Environment now = environment.get();
        BoundSettings settings = new BoundSettings(now);
        ClientOptions options = ExternalOptions.read(settings.forTheClient());
        options.dialect = Dialect.SPRING;
        if (!BoundSettings.enabled(now)) {
            // For the PqSslContext bean, and for an SDK that has no other client or had chosen ours already.
            options.cipherPreference = CipherPreference.preferPostQuantum();
            options.hostPreferences.clear();
        }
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
            SslBundleSetting.apply(bundle, settings.bundleCas(), now, context, options);
        }
        var unused = options.resolve(AttributeMap.empty());
        if (context == null || Startup.isBootstrap(now)) {
            EarlyClients.used(settings);
        }
        return options;
    }
}
