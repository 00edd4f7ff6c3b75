package io.github.pqtls.spring.internal;

import io.github.pqtls.PqSdkAsyncHttpService;
import io.github.pqtls.PqSdkHttpService;
import io.github.pqtls.internal.config.SettingsSource;
import io.github.pqtls.internal.evidence.ProcessSetup;
import java.util.List;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationContextInitializedEvent;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.boot.context.event.ApplicationStartingEvent;
import org.springframework.boot.context.event.SpringApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.Ordered;
import software.amazon.awssdk.core.SdkSystemSetting;

/** Points the SDK at our clients, and our clients at Spring's settings, before anything can build one. */
public final class Startup implements ApplicationListener<SpringApplicationEvent>, Ordered {
    @Override
    public void onApplicationEvent(SpringApplicationEvent event) {
        if (event instanceof ApplicationStartingEvent) {
            chooseUnlessChosen(SdkSystemSetting.SYNC_HTTP_SERVICE_IMPL, PqSdkHttpService.class);
            chooseUnlessChosen(SdkSystemSetting.ASYNC_HTTP_SERVICE_IMPL, PqSdkAsyncHttpService.class);
        } else if (event instanceof ApplicationEnvironmentPreparedEvent prepared) {
            SettingsSource.use(new SpringSettings(prepared::getEnvironment, null));
            Preview.expect(
                    prepared.getEnvironment(), event.getSpringApplication().getAdditionalProfiles());
        } else if (event instanceof ApplicationContextInitializedEvent initialized) {
            useFinalSettings(initialized.getApplicationContext());
        }
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    /** A user who set the SDK's property has named another client, and the guard will say so. */
    private static void chooseUnlessChosen(SdkSystemSetting setting, Class<?> service) {
        if (setting.getStringValue().isEmpty()) {
            System.setProperty(setting.property(), service.getName());
        }
    }

    private static void useFinalSettings(ConfigurableApplicationContext context) {
        List<String> late = SettingsSource.current() instanceof SpringSettings early
                ? early.outdatedBy(context.getEnvironment())
                : List.of();
        if (!late.isEmpty()) {
            LoggerFactory.getLogger(Startup.class)
                    .warn(
                            "{} came too late for the SDK clients that load spring.config.import, which keep the earlier values. "
                                    + "Put these settings in a local file, a system property or a variable.",
                            late);
        }
        SettingsSource.use(new SpringSettings(context::getEnvironment, context));
        ProcessSetup.refresh();
    }
}
