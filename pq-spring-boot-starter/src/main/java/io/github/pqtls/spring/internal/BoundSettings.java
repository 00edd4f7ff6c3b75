package io.github.pqtls.spring.internal;

import io.github.pqtls.internal.config.ExternalSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;

/** The {@code pqtls.*} values in a Spring environment, as text for the client's own parsers. */
final class BoundSettings {
    static final String SSL_BUNDLE = "pqtls.ssl-bundle";
    static final String SSL_BUNDLE_TRUST = "pqtls.ssl-bundle-trust";
    static final String ENABLED = "pqtls.enabled";
    static final String WARM_UP_CONNECTIONS = "pqtls.warm-up.connections";
    static final String WARM_UP_SERVICES = "pqtls.warm-up.services";

    private static final String VAULT_ENABLED = "pqtls.vault.enabled";
    private static final List<String> STARTER_NAMES =
            ExternalSettings.STARTER_NAMES.stream().map(name -> "pqtls." + name).toList();

    static final List<String> NAMES = Stream.concat(
                    ExternalSettings.NAMES.stream()
                            .map(name ->
                                    "pqtls." + name.replaceAll("([A-Z])", "-$1").toLowerCase(Locale.ROOT)),
                    STARTER_NAMES.stream())
            .toList();

    private static final Set<String> LISTS =
            Set.of("pqtls.cipher-preference", "pqtls.host-preferences", WARM_UP_SERVICES);

    /** YAML reads a bare {@code off} as false. */
    private static final Set<String> MAY_BE_OFF = Set.of("pqtls.guard", "pqtls.tuner");

    private static final ConfigurationPropertyName PREFIX = ConfigurationPropertyName.of("pqtls");

    private final Map<String, String> values = new TreeMap<>();

    /** Throws an InvalidSettingException for a name that is not one of ours. */
    BoundSettings(Environment environment) {
        Binder binder = Binder.get(environment);
        Map<String, ConfigurationPropertyName> spellings = spellings(environment);
        for (String name : NAMES) {
            ConfigurationPropertyName spelling = spellings.getOrDefault(name, ConfigurationPropertyName.of(name));
            String value = LISTS.contains(name)
                    ? String.join(
                            ",",
                            binder.bind(spelling, Bindable.listOf(String.class)).orElse(List.of()))
                    : binder.bind(spelling, Bindable.of(String.class)).orElse("");
            if (!value.isBlank()) {
                values.put(name, MAY_BE_OFF.contains(name) && value.equals("false") ? "off" : value);
            }
        }
        requireOneOf(ENABLED, "true", "false");
        requireOneOf(VAULT_ENABLED, "true", "false");
        requireOneOf(SSL_BUNDLE_TRUST, "bundle", "jvm", "both");
        // With this there is always a setting, so the guard warns by default.
        values.putIfAbsent("pqtls.tuner", "auto");
    }

    @Nullable
    String get(String name) {
        String value = values.get(name);
        return value == null ? null : value.strip();
    }

    /** It looks at no other setting, so that none can stop an application that has turned the starter off. */
    static boolean enabled(Environment environment) {
        return !"false".equalsIgnoreCase(environment.getProperty(ENABLED, "").strip());
    }

    FollowedBundle.Cas bundleCas() {
        return FollowedBundle.Cas.valueOf(
                Objects.requireNonNullElse(get(SSL_BUNDLE_TRUST), "bundle").toUpperCase(Locale.ROOT));
    }

    private void requireOneOf(String name, String... valid) {
        String value = get(name);
        if (value != null && Stream.of(valid).noneMatch(value::equalsIgnoreCase)) {
            throw new InvalidSettingException(
                    name + " is \"" + value + "\". Valid values: " + String.join(", ", valid) + ".");
        }
    }

    boolean coversVault() {
        return !"false".equalsIgnoreCase(get(VAULT_ENABLED));
    }

    ExternalSettings forTheClient() {
        Map<String, String> properties = new HashMap<>(values);
        STARTER_NAMES.forEach(properties::remove);
        return new ExternalSettings(properties, Map.of());
    }

    /** Leaves out what takes effect whenever it arrives. */
    List<String> clientDifferencesFrom(BoundSettings other) {
        return NAMES.stream()
                .filter(name -> !name.matches("pqtls.(guard|jmx|evidence-.*|warm-up.*)"))
                .filter(name -> !Objects.equals(get(name), other.get(name)))
                .toList();
    }

    /** How the source that ranks highest spells each name. Every spelling that works without Spring must work here. */
    private static Map<String, ConfigurationPropertyName> spellings(Environment environment) {
        Map<String, ConfigurationPropertyName> spellings = new HashMap<>();
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (source instanceof IterableConfigurationPropertySource listed) {
                listed.stream().filter(BoundSettings::isOurs).forEach(found -> {
                    int last = found.getNumberOfElements() - 1;
                    ConfigurationPropertyName spelling = found.isNumericIndex(last) ? found.chop(last) : found;
                    String name = known(spelling.toString());
                    if (found.isNumericIndex(last) && !LISTS.contains(name)) {
                        throw new InvalidSettingException(name + " is given as a list. Give it one value.");
                    }
                    spellings.putIfAbsent(name, spelling);
                });
            }
        }
        return spellings;
    }

    /** Spring reads the property PQTLS_GUARD as one word. */
    private static boolean isOurs(ConfigurationPropertyName found) {
        String key = found.toString();
        return PREFIX.isAncestorOf(found)
                || (key.startsWith("pqtls")
                        && ExternalSettings.NAMES.stream().anyMatch(name -> ExternalSettings.spells(key, name)));
    }

    private static String known(String key) {
        for (String name : NAMES) {
            if (ExternalSettings.spells(key, name.substring("pqtls.".length()))) {
                return name;
            }
        }
        if (key.replaceAll("[.-]", "").startsWith("pqtlshostpreferences")) {
            throw new InvalidSettingException(
                    "pqtls.host-preferences is given as a map, whose keys lose their * and their "
                            + "order. Write a list of pattern=preference rules, as in [\"kms.*=require\", \"*=prefer\"].");
        }
        throw new InvalidSettingException(
                "Unknown setting " + key + ". Valid names: " + String.join(", ", NAMES) + ".");
    }
}
