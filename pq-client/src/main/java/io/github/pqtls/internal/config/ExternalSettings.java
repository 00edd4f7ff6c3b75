package io.github.pqtls.internal.config;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The {@code pqtls.*} properties and {@code PQTLS_*} variables, still as text. A property beats a variable. */
public final class ExternalSettings {
    public static final List<String> NAMES = List.of(
            "cipherPreference",
            "hostPreferences",
            "engine",
            "trustedCertificates",
            "trustedCertificatesPassword",
            "useHttpProxyForHttps",
            "tuner",
            "sessionResumption",
            "maxConcurrency",
            "minIdleConnections",
            "connectionMaxIdleTime",
            "connectionTimeToLive",
            "connectionTimeout",
            "connectionAcquisitionTimeout",
            "tlsNegotiationTimeout",
            "readTimeout",
            "writeTimeout",
            "guard",
            "evidenceFile",
            "evidenceInterval",
            "jmx");

    /** Only the Spring Boot starter reads these. */
    public static final List<String> STARTER_NAMES = List.of(
            "enabled", "ssl-bundle", "ssl-bundle-trust", "vault.enabled", "warm-up.connections", "warm-up.services");

    private static final String PREFIX = "pqtls.";

    private static final Pattern INDEXED = Pattern.compile("(.*)[\\[_](\\d{1,9})[]_]?");

    private record Setting(String key, String value) {}

    private final Map<String, Setting> byName = new HashMap<>();
    private final Map<String, String> conflicts = new TreeMap<>();
    private @Nullable String unknown;
    private boolean namedToTheSdk;

    public ExternalSettings(Map<String, String> properties, Map<String, String> variables) {
        add(variables, true);
        add(properties, false);
    }

    public static ExternalSettings ofThisJvm() {
        return new ExternalSettings(systemProperties(), System.getenv());
    }

    /** The agent starts before Spring, and so must not take the starter's names for mistakes. */
    public static ExternalSettings ofThisJvmForTheAgent() {
        return new ExternalSettings(asWithoutSpring(systemProperties()), asWithoutSpring(System.getenv()));
    }

    /** Leaves out the starter's own names, and joins a list that Spring takes as one setting for each index. */
    static Map<String, String> asWithoutSpring(Map<String, String> source) {
        Map<String, String> rest = new HashMap<>();
        Map<String, TreeMap<Integer, String>> lists = new HashMap<>();
        source.forEach((key, value) -> {
            Matcher indexed = INDEXED.matcher(key);
            if (isOurs(key) && indexed.matches()) {
                String name = NAMES.stream()
                        .filter(known -> spells(indexed.group(1), known))
                        .map(known -> PREFIX + known)
                        .findFirst()
                        .orElse(indexed.group(1));
                lists.computeIfAbsent(name, unused -> new TreeMap<>()).put(Integer.valueOf(indexed.group(2)), value);
            } else {
                rest.put(key, value);
            }
        });
        lists.forEach((name, items) -> rest.putIfAbsent(name, String.join(",", items.values())));
        rest.keySet().removeIf(key -> isOurs(key) && STARTER_NAMES.stream().anyMatch(name -> spells(key, name)));
        return rest;
    }

    private static Map<String, String> systemProperties() {
        Map<String, String> properties = new HashMap<>();
        for (String key : System.getProperties().stringPropertyNames()) {
            properties.put(key, System.getProperty(key, ""));
        }
        return properties;
    }

    public static boolean isOurs(String key) {
        String bare = key.strip();
        return bare.regionMatches(true, 0, PREFIX, 0, PREFIX.length())
                || bare.regionMatches(true, 0, "pqtls_", 0, PREFIX.length());
    }

    /** Whether a key of ours is some spelling of this name. */
    public static boolean spells(String key, String name) {
        return Values.fold(key).equals(Values.fold(PREFIX + name));
    }

    /** Whether anything asks for pq-tls: one of our settings, or one of the SDK's two that names our client. */
    boolean inUse() {
        return !byName.isEmpty() || unknown != null || namedToTheSdk;
    }

    /** Some settings as properties, for the agent to read again. */
    Map<String, String> text(List<String> names) {
        Map<String, String> properties = new HashMap<>();
        for (String name : names) {
            Setting setting = byName.get(name);
            if (setting != null) {
                properties.put(PREFIX + name, setting.value);
            }
        }
        return properties;
    }

    void rejectUnknownNames() {
        if (unknown != null) {
            throw new IllegalArgumentException(unknown);
        }
    }

    /** Null if it is unset. What the parser throws gets the key in front, as the user spelt it. */
    <T> @Nullable T get(String name, Function<String, @Nullable T> parser) {
        if (conflicts.containsKey(name)) {
            throw new IllegalArgumentException(conflicts.get(name));
        }
        Setting setting = byName.get(name);
        try {
            return setting == null ? null : parser.apply(setting.value);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(Objects.requireNonNull(setting).key + ": " + e.getMessage(), e);
        }
    }

    private void add(Map<String, String> source, boolean variables) {
        Map<String, Setting> found = new HashMap<>();
        for (Map.Entry<String, String> entry : new TreeMap<>(source).entrySet()) {
            namedToTheSdk |= entry.getValue().startsWith("io.github.pqtls.PqSdk");
            if (isOurs(entry.getKey())) {
                add(entry.getKey().strip(), entry.getValue(), variables, found);
            }
        }
        byName.putAll(found);
    }

    private void add(String key, String text, boolean variable, Map<String, Setting> found) {
        String name =
                NAMES.stream().filter(known -> spells(key, known)).findFirst().orElse(null);
        if (name == null) {
            unknown = "Unknown setting " + key + ". Valid names: "
                    + NAMES.stream()
                            .map(known -> variable ? variable(known) : PREFIX + known)
                            .collect(Collectors.joining(", "))
                    + ".";
            return;
        }
        // Env files and unit files often leave a value's quotes in place.
        String value = text.strip().replaceAll("(?s)^([\"'])(.*)\\1$", "$2").strip();
        Setting earlier = value.isEmpty() ? null : found.put(name, new Setting(key, value));
        if (earlier != null && !earlier.value.equals(value)) {
            conflicts.put(name, earlier.key + " and " + key + " are one setting with two values. Remove one of them.");
        }
    }

    private static String variable(String name) {
        return "PQTLS_" + name.replaceAll("([A-Z])", "_$1").toUpperCase(Locale.ROOT);
    }
}
