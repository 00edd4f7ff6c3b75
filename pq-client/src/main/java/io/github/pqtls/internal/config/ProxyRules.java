package io.github.pqtls.internal.config;

import io.github.pqtls.ProxyConfiguration;
import io.github.pqtls.internal.Endpoint;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which proxy, if any, leads to an endpoint: the builder's, else the system properties', else the environment's. */
public final class ProxyRules {
    private static final Pattern URL = Pattern.compile(
            "(?:(https?)://)?(?:([^:]*)(?::(.*))?@)?(\\[[0-9a-f:.]+]|[\\w.-]+)(?::(\\d+))?/?",
            Pattern.CASE_INSENSITIVE);

    private final Function<String, @Nullable String> properties;
    private final Function<String, @Nullable String> variables;
    private final @Nullable Proxy forHttps;
    private final @Nullable Proxy forHttp;
    private final List<HostPattern> direct;

    public ProxyRules(
            @Nullable ProxyConfiguration configured,
            Function<String, @Nullable String> properties,
            Function<String, @Nullable String> variables) {
        ProxyConfiguration config =
                configured != null ? configured : ProxyConfiguration.builder().build();
        this.properties = Boolean.FALSE.equals(config.useSystemPropertyValues()) ? name -> null : properties;
        this.variables = Boolean.FALSE.equals(config.useEnvironmentVariableValues()) ? name -> null : variables;
        if (config.password() != null && config.username() == null) {
            throw new IllegalArgumentException("proxyConfiguration has a password but no username. Set both.");
        }
        if (config.host() == null && (config.port() != null || config.scheme() != null)) {
            throw new IllegalArgumentException("proxyConfiguration has a port or scheme but no host. Set the host.");
        }
        this.forHttps = find(config, "https");
        this.forHttp = find(config, "http");
        this.direct = directHosts(config.nonProxyHosts());
    }

    public @Nullable Proxy forEndpoint(Endpoint endpoint) {
        if (direct.stream().anyMatch(pattern -> pattern.matches(endpoint.serverName()))) {
            return null;
        }
        return endpoint.tls() ? forHttps : forHttp;
    }

    private @Nullable Proxy find(ProxyConfiguration config, String scheme) {
        String host = config.host();
        if (host != null) {
            Endpoint at = endpoint("proxyConfiguration", config.scheme(), host, Objects.toString(config.port(), null));
            return Proxy.of(at, config.username(), config.password());
        }
        Proxy found = fromProperties(scheme);
        if (found == null) {
            found = fromVariable(scheme + "_proxy");
        }
        return found == null || config.username() == null
                ? found
                : Proxy.of(found.endpoint(), config.username(), config.password());
    }

    private @Nullable Proxy fromProperties(String scheme) {
        String host = property(scheme + ".proxyHost");
        if (host == null) {
            return null;
        }
        return Proxy.of(
                endpoint(scheme + ".proxyHost and .proxyPort", null, host, property(scheme + ".proxyPort")),
                property(scheme + ".proxyUser"),
                property(scheme + ".proxyPassword"));
    }

    private @Nullable Proxy fromVariable(String name) {
        String value = variable(name);
        if (value == null) {
            return null;
        }
        String source = name.toUpperCase(Locale.ROOT);
        Matcher url = URL.matcher(value);
        if (!url.matches() || (url.group(1) == null && value.contains("://"))) {
            // The value is not quoted, since it may hold a password.
            throw new IllegalArgumentException(source + " is not an HTTP proxy's URL. Write it as "
                    + "http://[user:password@]host:port, or set useEnvironmentVariableValues(false).");
        }
        return Proxy.of(
                endpoint(source, url.group(1), url.group(4), url.group(5)), decode(url.group(2)), decode(url.group(3)));
    }

    private static Endpoint endpoint(String source, @Nullable String scheme, String host, @Nullable String port) {
        int number = port != null && port.matches("\\d{1,5}") ? Integer.parseInt(port) : -1;
        if (port != null && (number < 1 || number > 65535)) {
            throw new IllegalArgumentException(source + ": the port " + port + " is not between 1 and 65535.");
        }
        if (scheme != null && !scheme.matches("(?i)https?")) {
            throw new IllegalArgumentException(source + ": the scheme \"" + scheme + "\" is not http or https.");
        }
        if (host.contains("*") || !HostPattern.of(host).wellFormed()) {
            throw new IllegalArgumentException(
                    source + ": the host is not valid. Give a name or an address, with no scheme, user or port.");
        }
        return Endpoint.of(Objects.requireNonNullElse(scheme, "http"), host.strip(), number);
    }

    private List<HostPattern> directHosts(@Nullable Collection<String> configured) {
        if (configured != null) {
            return configured.stream().map(HostPattern::of).toList();
        }
        String listed = property("http.nonProxyHosts");
        if (listed != null) {
            return entries(listed).map(HostPattern::of).toList();
        }
        // As in curl, an entry of NO_PROXY covers its subdomains too.
        return entries(Objects.requireNonNullElse(variable("no_proxy"), ""))
                .map(entry -> HostPattern.of(entry.replaceFirst("^\\.", "")))
                .flatMap(pattern -> Stream.of(pattern, HostPattern.of("*." + pattern.glob())))
                .toList();
    }

    private static Stream<String> entries(String list) {
        return Stream.of(list.split("[|,\\s]+")).filter(entry -> !entry.isEmpty());
    }

    private @Nullable String property(String name) {
        return blankToNull(properties.apply(name));
    }

    private @Nullable String variable(String name) {
        String lower = blankToNull(variables.apply(name));
        return lower != null ? lower : blankToNull(variables.apply(name.toUpperCase(Locale.ROOT)));
    }

    private static @Nullable String blankToNull(@Nullable String value) {
        return value == null || value.isBlank() ? null : value.strip();
    }

    private static @Nullable String decode(@Nullable String userInfo) {
        if (userInfo == null) {
            return null;
        }
        // URLDecoder is meant for forms: keep a plus sign, and a percent sign that starts no escape.
        String escaped = userInfo.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B");
        return URLDecoder.decode(escaped, StandardCharsets.UTF_8);
    }
}
