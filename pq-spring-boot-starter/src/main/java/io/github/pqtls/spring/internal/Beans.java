package io.github.pqtls.spring.internal;

import io.github.pqtls.internal.config.SettingsSource;
import io.github.pqtls.jsse.PqSslContext;
import io.github.pqtls.micrometer.PqMeterBinder;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** The starter's beans. None is a {@code @Configuration}, so that a component scan does not find them too early. */
@Import(Beans.UnlessDisabled.class)
public final class Beans {
    /** Also when the starter is turned off, since code that asks for it could not start otherwise. */
    @Bean
    @Lazy
    @ConditionalOnMissingBean
    PqSslContext pqSslContext() {
        return InvalidSettingException.from(
                SslContexts.builder(SettingsSource.current().clientOptions())::build);
    }

    static final class Enabled implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata bean) {
            return BoundSettings.enabled(context.getEnvironment());
        }
    }

    @Conditional(Enabled.class)
    @Import({Meters.class, Actuator.class, Boot3Health.class, Boot4Health.class, S3Transfers.class, VaultCheck.class})
    static final class UnlessDisabled {
        @Bean
        SettingsCheck pqtlsSettingsCheck() {
            return new SettingsCheck();
        }

        @Bean(BundleUpdates.BEAN)
        BundleUpdates pqtlsBundleUpdates(ObjectProvider<SslBundles> bundles, ApplicationContext context) {
            return new BundleUpdates(bundles, context);
        }

        @Bean
        WarmUp pqtlsWarmUp(ListableBeanFactory beans, Environment environment) {
            return new WarmUp(beans, environment);
        }
    }

    @ConditionalOnClass(name = "io.micrometer.core.instrument.binder.MeterBinder")
    static final class Meters {
        @Bean
        @ConditionalOnMissingBean
        PqMeterBinder pqtlsMeterBinder() {
            return new PqMeterBinder();
        }
    }

    @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
    static final class Actuator {
        @Bean
        @ConditionalOnAvailableEndpoint
        EvidenceEndpoint pqtlsEndpoint() {
            return new EvidenceEndpoint();
        }
    }
}
