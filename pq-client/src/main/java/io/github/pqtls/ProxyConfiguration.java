package io.github.pqtls;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An HTTP proxy. TLS runs end to end through a CONNECT tunnel, so the preference holds there too. Immutable. */
public final class ProxyConfiguration {
    private final @Nullable String host;
    private final @Nullable Integer port;
    private final @Nullable String scheme;
    private final @Nullable String username;
    private final @Nullable String password;
    private final @Nullable Set<String> nonProxyHosts;
    private final @Nullable Boolean useSystemPropertyValues;
    private final @Nullable Boolean useEnvironmentVariableValues;
    private final @Nullable Boolean useHttpProxyForHttps;

    private ProxyConfiguration(Builder builder) {
        this.host = builder.host;
        this.port = builder.port;
        this.scheme = builder.scheme;
        this.username = builder.username;
        this.password = builder.password;
        this.nonProxyHosts = builder.nonProxyHosts;
        this.useSystemPropertyValues = builder.useSystemPropertyValues;
        this.useEnvironmentVariableValues = builder.useEnvironmentVariableValues;
        this.useHttpProxyForHttps = builder.useHttpProxyForHttps;
    }

    /** Starts a configuration. */
    public static Builder builder() {
        return new Builder();
    }

    /** The value of {@link Builder#host}, or null if unset. */
    public @Nullable String host() {
        return host;
    }

    /** The value of {@link Builder#port}, or null if unset. */
    public @Nullable Integer port() {
        return port;
    }

    /** The value of {@link Builder#scheme}, or null if unset. */
    public @Nullable String scheme() {
        return scheme;
    }

    /** The value of {@link Builder#username}, or null if unset. */
    public @Nullable String username() {
        return username;
    }

    /** The value of {@link Builder#password}, or null if unset. */
    public @Nullable String password() {
        return password;
    }

    /** The value of {@link Builder#nonProxyHosts}, or null if unset. */
    public @Nullable Set<String> nonProxyHosts() {
        return nonProxyHosts;
    }

    /** The value of {@link Builder#useSystemPropertyValues}, or null if unset. */
    public @Nullable Boolean useSystemPropertyValues() {
        return useSystemPropertyValues;
    }

    /** The value of {@link Builder#useEnvironmentVariableValues}, or null if unset. */
    public @Nullable Boolean useEnvironmentVariableValues() {
        return useEnvironmentVariableValues;
    }

    /** The value of {@link Builder#useHttpProxyForHttps}, or null if unset. */
    public @Nullable Boolean useHttpProxyForHttps() {
        return useHttpProxyForHttps;
    }

    /** Builds a {@link ProxyConfiguration}. {@code null} means unset. The client's {@code build()} checks the values. */
    public static final class Builder {
        private @Nullable String host;
        private @Nullable Integer port;
        private @Nullable String scheme;
        private @Nullable String username;
        private @Nullable String password;
        private @Nullable Set<String> nonProxyHosts;
        private @Nullable Boolean useSystemPropertyValues;
        private @Nullable Boolean useEnvironmentVariableValues;
        private @Nullable Boolean useHttpProxyForHttps;

        private Builder() {}

        /** The proxy's host name or address. Default: from system properties, then environment variables. */
        public Builder host(@Nullable String host) {
            this.host = host;
            return this;
        }

        /** The proxy's port. Default: 80, or 443 for {@code https}. */
        public Builder port(@Nullable Integer port) {
            this.port = port;
            return this;
        }

        /**
         * How to reach the proxy itself: {@code http}, the default, or {@code https}. A proxy's own TLS is classical, and
         * is checked against the client's trust; the tunnel inside it obeys the preference.
         */
        public Builder scheme(@Nullable String scheme) {
            this.scheme = scheme;
            return this;
        }

        /** The user for Basic authentication. Default: from system properties, then environment variables. */
        public Builder username(@Nullable String username) {
            this.username = username;
            return this;
        }

        /** The password for Basic authentication. */
        public Builder password(@Nullable String password) {
            this.password = password;
            return this;
        }

        /**
         * Hosts to reach directly: a name, {@code *.suffix}, {@code *}, an address or a CIDR range, all but the last
         * with an optional port. Default: from {@code http.nonProxyHosts}, then {@code NO_PROXY}.
         */
        public Builder nonProxyHosts(@Nullable Set<String> nonProxyHosts) {
            this.nonProxyHosts = nonProxyHosts == null ? null : Set.copyOf(nonProxyHosts);
            return this;
        }

        /** Whether to read {@code https.proxyHost} and its relatives. Default: true. */
        public Builder useSystemPropertyValues(@Nullable Boolean useSystemPropertyValues) {
            this.useSystemPropertyValues = useSystemPropertyValues;
            return this;
        }

        /** Whether to read {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}. Default: true. */
        public Builder useEnvironmentVariableValues(@Nullable Boolean useEnvironmentVariableValues) {
            this.useEnvironmentVariableValues = useEnvironmentVariableValues;
            return this;
        }

        /**
         * Whether {@code http.proxyHost} and {@code HTTP_PROXY} apply to https endpoints too, ahead of their https
         * relatives, as they do in the SDK's own clients. Default: no, with one warning where that leaves an endpoint
         * without a proxy. Setting it to false silences the warning.
         */
        public Builder useHttpProxyForHttps(@Nullable Boolean useHttpProxyForHttps) {
            this.useHttpProxyForHttps = useHttpProxyForHttps;
            return this;
        }

        /** The finished configuration. */
        public ProxyConfiguration build() {
            return new ProxyConfiguration(this);
        }
    }
}
