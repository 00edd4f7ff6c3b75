package io.github.pqtls.internal.config;

import io.github.pqtls.ProxyConfiguration;
import io.github.pqtls.internal.address.Endpoint;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Which proxy, if any, leads to an endpoint: the builder's, else the system properties', else the environment's. */
public final class ProxyRules {
    private static final Pattern URL = Pattern.compile(
            "(?:(https?)://)?(?:([^:]*)(?::(.*))?@)?(\\[[0-9a-f:.]+]|[\\w.-]+)(?::(\\d+))?/?",
            Pattern.CASE_INSENSITIVE);

    /** The proxies that this process has warned of. */
    private static final Set<String> PASSED_OVER = ConcurrentHashMap.newKeySet();

    /** Where a proxy is named, and what is said of it. Nothing is checked until the proxy is needed. */
    private record Source(
            String name,
            @Nullable String scheme,
            @Nullable String host,
            @Nullable String port,
            @Nullable String user,
            @Nullable String password) {
        /** Leaves out the credentials. */
        @Override
        public String toString() {
            return host == null || !HostPattern.of(host).wellFormed()
                    ? "in " + name
                    : host + (port == null ? "" : ":" + port) + " from " + name;
        }
    }

    private final Function<String, @Nullable String> properties;
    private final Function<String, @Nullable String> variables;
    private final ProxyConfiguration config;
    private final @Nullable Source forHttps;
    private final @Nullable Source forHttp;
    private final DirectHosts direct;

    public ProxyRules(
            @Nullable ProxyConfiguration configured,
            Function<String, @Nullable String> properties,
            Function<String, @Nullable String> variables) {
        this.config =
                configured != null ? configured : ProxyConfiguration.builder().build();
        this.properties = Boolean.FALSE.equals(config.useSystemPropertyValues()) ? name -> null : properties;
        this.variables = Boolean.FALSE.equals(config.useEnvironmentVariableValues()) ? name -> null : variables;
        if (config.host() == null && (config.port() != null || config.scheme() != null)) {
            throw new IllegalArgumentException("proxyConfiguration has a port or scheme but no host. Set the host.");
        }
        this.forHttp = find("http");
        this.forHttps = forHttp != null && Boolean.TRUE.equals(config.useHttpProxyForHttps()) ? forHttp : find("https");
        this.direct = directHosts();
        if (config.password() != null && config.username() == null && (forHttps == null || forHttps.user == null)) {
            throw new IllegalArgumentException("proxyConfiguration has a password but no username. Set both.");
        }
        // A wrong one fails here if it is sure to be needed, and otherwise in the first call that needs it.
        if (forHttps != null && (direct.isEmpty() || config.host() != null)) {
            var unused = proxy(forHttps);
        }
    }

    /** Throws an IllegalArgumentException if the endpoint's proxy is not valid. */
    public @Nullable Proxy forEndpoint(Endpoint endpoint) {
        Source source = endpoint.tls() ? forHttps : forHttp;
        if (direct.contains(endpoint)) {
            return null;
        }
        if (source == null
                && forHttp != null
                && config.useHttpProxyForHttps() == null
                && PASSED_OVER.add(forHttp.toString())) {
            LoggerFactory.getLogger(ProxyRules.class)
                    .warn(
                            "{} is reached directly. The proxy {} is used for plain HTTP only, whereas the SDK's own clients use it for "
                                    + "https too. To follow them, set ProxyConfiguration's useHttpProxyForHttps(true), or "
                                    + "pqtls.useHttpProxyForHttps=true where the SDK selects this client. False silences this warning.",
                            endpoint,
                            forHttp);
        }
        return source == null ? null : proxy(source);
    }

    private Proxy proxy(Source source) {
        if (source.host == null) {
            // The value is not quoted, since it may hold a password.
            throw new IllegalArgumentException(source.name + " is not an HTTP proxy's URL. Write it as "
                    + "http://[user:password@]host:port, or set useEnvironmentVariableValues(false).");
        }
        Endpoint at = endpoint(source.name, source.scheme, source.host, source.port);
        // The password of another user would not help, and would be given away.
        boolean sameUser = config.username() == null
                || source.user == null
                || config.username().equals(source.user);
        return Proxy.of(
                at,
                config.username() != null ? config.username() : source.user,
                config.password() != null || !sameUser ? config.password() : source.password);
    }

    private @Nullable Source find(String scheme) {
        if (config.host() == null) {
            Source named = fromProperties(scheme);
            return named.host != null ? named : fromVariable(scheme);
        }
        // The SDK takes credentials from the settings for the proxy's own scheme, whichever host they name.
        String own = "https".equalsIgnoreCase(config.scheme()) ? "https" : "http";
        String other = own.equals("https") ? "http" : "https";
        Source credentials = Stream.concat(
                        sources(own),
                        sources(other)
                                .filter(source -> source.host == null || source.host.equalsIgnoreCase(config.host())))
                .filter(source -> source.user != null || source.password != null)
                .findFirst()
                .orElse(new Source("", null, null, null, null, null));
        return new Source(
                "proxyConfiguration",
                config.scheme(),
                config.host(),
                Objects.toString(config.port(), null),
                credentials.user,
                credentials.password);
    }

    private Stream<Source> sources(String scheme) {
        return Stream.concat(Stream.of(fromProperties(scheme)), Stream.ofNullable(fromVariable(scheme)));
    }

    private Source fromProperties(String scheme) {
        return new Source(
                scheme + ".proxyHost and .proxyPort",
                null,
                property(scheme + ".proxyHost"),
                property(scheme + ".proxyPort"),
                property(scheme + ".proxyUser"),
                property(scheme + ".proxyPassword"));
    }

    /** A value that is no HTTP proxy's URL gives a source with no host. */
    private @Nullable Source fromVariable(String scheme) {
        String value = variable(scheme + "_proxy");
        if (value == null) {
            return null;
        }
        String name = scheme.toUpperCase(Locale.ROOT) + "_PROXY";
        Matcher url = URL.matcher(value);
        if (!url.matches() || (url.group(1) == null && value.contains("://"))) {
            return new Source(name, null, null, null, null, null);
        }
        return new Source(name, url.group(1), url.group(4), url.group(5), decode(url.group(2)), decode(url.group(3)));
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

    private DirectHosts directHosts() {
        Set<String> configured = config.nonProxyHosts();
        if (configured != null) {
            return new DirectHosts(configured, false);
        }
        String listed = property("http.nonProxyHosts");
        return listed != null
                ? DirectHosts.listed(listed, false)
                : DirectHosts.listed(Objects.requireNonNullElse(variable("no_proxy"), ""), true);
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
