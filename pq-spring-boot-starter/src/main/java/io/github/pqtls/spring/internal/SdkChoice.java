package io.github.pqtls.spring.internal;

import io.github.pqtls.PqSdkAsyncHttpService;
import io.github.pqtls.PqSdkHttpService;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.springframework.core.env.Environment;
import software.amazon.awssdk.core.SdkSystemSetting;

/** The SDK's two properties that name its HTTP clients. */
final class SdkChoice {
    private static final Map<SdkSystemSetting, String> OURS = Map.of(
            SdkSystemSetting.SYNC_HTTP_SERVICE_IMPL, PqSdkHttpService.class.getName(),
            SdkSystemSetting.ASYNC_HTTP_SERVICE_IMPL, PqSdkAsyncHttpService.class.getName());

    private static final Set<SdkSystemSetting> SET_BY_US = EnumSet.noneOf(SdkSystemSetting.class);
    private static boolean withdrawn;

    private SdkChoice() {}

    /** Before any setting can be read. A user who set a property has named another client, and the guard will say so. */
    static synchronized void make() {
        withdrawn = false;
        OURS.forEach((setting, service) -> {
            if (setting.getStringValue().isEmpty()) {
                System.setProperty(setting.property(), service);
                SET_BY_US.add(setting);
            }
        });
    }

    /** For the local settings before the imports load, and again for the final ones. */
    static synchronized void review(Environment environment) {
        if (!BoundSettings.enabled(environment)) {
            withdrawn = true;
            SET_BY_US.forEach(setting -> System.clearProperty(setting.property()));
            SET_BY_US.clear();
        } else if (withdrawn) {
            throw new InvalidSettingException(
                    BoundSettings.ENABLED + " was false when the imports loaded, and is true now."
                            + " Give it one value, in a local file, a system property or a variable.");
        }
    }
}
