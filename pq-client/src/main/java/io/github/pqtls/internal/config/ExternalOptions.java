package io.github.pqtls.internal.config;

import io.github.pqtls.ProxyConfiguration;
import io.github.pqtls.internal.pool.Tuning;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads options from {@code pqtls.*} properties and {@code PQTLS_*} variables. A property beats a variable. */
public final class ExternalOptions {
    private static final Pattern OURS = Pattern.compile("(?is)\\s*pqtls[._](.*)");

    private record Option(String name, BiConsumer<ClientOptions, String> setter) {
        String variable() {
            return name.replaceAll("([A-Z])", "_$1").toUpperCase(Locale.ROOT);
        }
    }

    private static final List<Option> OPTIONS = List.of(
            new Option("cipherPreference", (o, text) -> o.cipherPreference = Values.preference(text)),
            new Option("hostPreferences", ExternalOptions::setHostPreferences),
            new Option("engine", (o, text) -> o.engine = Values.engine(text)),
            new Option("trustedCertificates", (o, text) -> o.trustedCertificates = Path.of(text)),
            new Option("trustedCertificatesPassword", (o, text) -> o.trustedCertificatesPassword = text.toCharArray()),
            new Option(
                    "useHttpProxyForHttps",
                    (o, text) -> o.proxyConfiguration = ProxyConfiguration.builder()
                            .useHttpProxyForHttps(Values.choice(text, "true", "false"))
                            .build()),
            new Option("tuner", (o, text) -> o.tuner = Values.choice(text, "auto", "off") ? tuner() : null),
            new Option("sessionResumption", (o, text) -> o.sessionResumption = Values.choice(text, "true", "false")),
            new Option("maxConcurrency", (o, text) -> o.maxConcurrency = Values.count(text)),
            new Option("minIdleConnections", (o, text) -> o.minIdleConnections = Values.count(text)),
            new Option("connectionMaxIdleTime", (o, text) -> o.connectionMaxIdleTime = Values.duration(text)),
            new Option("connectionTimeToLive", (o, text) -> o.connectionTimeToLive = Values.duration(text)),
            new Option("connectionTimeout", (o, text) -> o.connectionTimeout = Values.duration(text)),
            new Option(
                    "connectionAcquisitionTimeout",
                    (o, text) -> o.connectionAcquisitionTimeout = Values.duration(text)),
            new Option("tlsNegotiationTimeout", (o, text) -> o.tlsNegotiationTimeout = Values.duration(text)),
            new Option("readTimeout", (o, text) -> o.readTimeout = Values.duration(text)),
            new Option("writeTimeout", (o, text) -> o.writeTimeout = Values.duration(text)));

    private record Setting(String key, String value) {}

    private ExternalOptions() {}

    public static ClientOptions read(Properties properties, Map<String, String> variables) {
        Map<String, String> byName = new HashMap<>();
        properties.stringPropertyNames().forEach(name -> byName.put(name, properties.getProperty(name, "")));
        Map<Option, Setting> settings = find(variables, option -> "PQTLS_" + option.variable());
        settings.putAll(find(byName, option -> "pqtls." + option.name));
        ClientOptions options = new ClientOptions();
        settings.forEach((option, setting) -> {
            try {
                option.setter.accept(options, setting.value);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(setting.key + ": " + e.getMessage(), e);
            }
        });
        return options;
    }

    private static Map<Option, Setting> find(Map<String, String> source, Function<Option, String> spelling) {
        Map<Option, Setting> found = new LinkedHashMap<>();
        new TreeMap<>(source).forEach((key, text) -> {
            Matcher ours = OURS.matcher(key);
            if (!ours.matches()) {
                return;
            }
            Option option = OPTIONS.stream()
                    .filter(known -> Values.fold(known.name).equals(Values.fold(ours.group(1))))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("Unknown setting " + key.strip() + ". Valid names: "
                            + OPTIONS.stream().map(spelling).collect(Collectors.joining(", ")) + "."));
            // Env files and unit files often leave a value's quotes in place.
            String value = text.strip().replaceAll("(?s)^([\"'])(.*)\\1$", "$2").strip();
            Setting earlier = value.isEmpty() ? null : found.put(option, new Setting(key.strip(), value));
            if (earlier != null && !earlier.value.equals(value)) {
                throw new IllegalArgumentException(
                        earlier.key + " and " + key.strip() + " are one setting with two values. Remove one of them.");
            }
        });
        return found;
    }

    private static void setHostPreferences(ClientOptions options, String rules) {
        for (String rule : rules.split("[,;\\n]", -1)) {
            String[] parts = rule.split("=", -1);
            if (parts.length == 2) {
                options.hostPreferences.add(Map.entry(parts[0], Values.preference(parts[1])));
            } else if (!rule.isBlank()) {
                throw new IllegalArgumentException("\"" + rule.strip() + "\" is not a rule. Write pattern=preference, "
                        + "with commas between rules and + between groups, as in kms.*=require, *=prefer.");
            }
        }
    }

    private static Tuning tuner() {
        return ServiceLoader.load(Tuning.class, Tuning.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "The tuner is not on the class path. Add the dependency io.github.pqtls:pq-tuning."));
    }
}
