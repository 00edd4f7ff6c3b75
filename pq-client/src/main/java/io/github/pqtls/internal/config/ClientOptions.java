package io.github.pqtls.internal.config;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.Handshake;
import io.github.pqtls.PoolTuner;
import io.github.pqtls.ProxyConfiguration;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.pool.PoolSettings;
import io.github.pqtls.internal.pool.Tuning;
import io.github.pqtls.internal.text.Dialect;
import io.github.pqtls.internal.tls.ClientIdentity;
import io.github.pqtls.internal.tls.Trust;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.http.TlsKeyManagersProvider;
import software.amazon.awssdk.http.TlsTrustManagersProvider;
import software.amazon.awssdk.utils.AttributeMap;

/** A builder's values as the user gave them, unchecked. Null is unset. */
public final class ClientOptions {
    /** Long enough to mean "never", and short enough that sums of nanoseconds cannot overflow. */
    private static final Duration LONGEST = Duration.ofDays(3650);

    public final List<Map.Entry<String, CipherPreference>> hostPreferences = new ArrayList<>();
    public Dialect dialect = Dialect.JAVA;
    public @Nullable CipherPreference cipherPreference;
    public @Nullable TlsEngine engine;
    public @Nullable Path trustedCertificates;
    public char @Nullable [] trustedCertificatesPassword;
    public @Nullable TlsTrustManagersProvider tlsTrustManagersProvider;
    public @Nullable TlsKeyManagersProvider tlsKeyManagersProvider;
    public @Nullable Consumer<Handshake> handshakeListener;
    public @Nullable PoolTuner tuner;
    public @Nullable Protocol protocol;
    public @Nullable Boolean sessionResumption;
    public @Nullable Integer maxConcurrency;
    public @Nullable Integer minIdleConnections;
    public @Nullable Duration connectionMaxIdleTime;
    public @Nullable Duration connectionTimeToLive;
    public @Nullable Duration connectionTimeout;
    public @Nullable Duration connectionAcquisitionTimeout;
    public @Nullable Duration tlsNegotiationTimeout;
    public @Nullable Duration readTimeout;
    public @Nullable Duration writeTimeout;
    public @Nullable ProxyConfiguration proxyConfiguration;

    /** Fills in defaults and checks every value. */
    public Settings resolve(AttributeMap serviceDefaults) {
        AttributeMap defaults = serviceDefaults.merge(SdkHttpConfigurationOption.GLOBAL_HTTP_DEFAULTS);
        check(
                !Boolean.TRUE.equals(defaults.get(SdkHttpConfigurationOption.TRUST_ALL_CERTIFICATES)),
                "TRUST_ALL_CERTIFICATES is not supported: certificates are always verified. "
                        + "Name the server's CA with trustedCertificates(...).");
        check(
                tuner == null || tuner instanceof Tuning,
                "The tuner is not one of pq-tuning's. Pass PqTuning.auto() to tuner(...).");
        return new Settings(
                preferences(),
                engine,
                trust(defaults).in(dialect),
                identity(defaults),
                sessionResumption,
                Objects.requireNonNullElse(protocol, defaults.get(SdkHttpConfigurationOption.PROTOCOL))
                        == Protocol.HTTP2,
                pool(defaults),
                timeouts(defaults),
                new ProxyRules(proxyConfiguration, System::getProperty, System::getenv),
                (Tuning) tuner,
                handshakeListener);
    }

    public HostPreferences preferences() {
        return new HostPreferences(
                hostPreferences,
                Objects.requireNonNullElse(cipherPreference, CipherPreference.requirePostQuantum()),
                dialect);
    }

    private Trust trust(AttributeMap defaults) {
        if (trustedCertificates != null) {
            check(
                    tlsTrustManagersProvider == null,
                    "Both trustedCertificates and tlsTrustManagersProvider are set. Keep one of them.");
            return Trust.fromFile(trustedCertificates, trustedCertificatesPassword);
        }
        TlsTrustManagersProvider provider = tlsTrustManagersProvider != null
                ? tlsTrustManagersProvider
                : defaults.get(SdkHttpConfigurationOption.TLS_TRUST_MANAGERS_PROVIDER);
        return provider == null
                ? Trust.fromJvm()
                : Trust.fromManagers(provider.trustManagers(), "tlsTrustManagersProvider");
    }

    private @Nullable ClientIdentity identity(AttributeMap defaults) {
        TlsKeyManagersProvider provider = tlsKeyManagersProvider != null
                ? tlsKeyManagersProvider
                : defaults.get(SdkHttpConfigurationOption.TLS_KEY_MANAGERS_PROVIDER);
        return provider == null ? null : ClientIdentity.from(provider.keyManagers(), "tlsKeyManagersProvider");
    }

    private PoolSettings pool(AttributeMap defaults) {
        int limit =
                Objects.requireNonNullElse(maxConcurrency, defaults.get(SdkHttpConfigurationOption.MAX_CONNECTIONS));
        int minIdle = Objects.requireNonNullElse(minIdleConnections, 0);
        check(limit > 0, "maxConcurrency is " + limit + ". It must be at least 1.");
        check(minIdle >= 0, "minIdleConnections is " + minIdle + ". It must be 0 or more.");
        check(
                minIdle <= limit,
                "minIdleConnections (" + minIdle + ") is above maxConcurrency (" + limit
                        + "). Lower the first or raise the second.");
        long idle = positive(
                "connectionMaxIdleTime",
                connectionMaxIdleTime,
                defaults.get(SdkHttpConfigurationOption.CONNECTION_MAX_IDLE_TIMEOUT));
        long life = zeroOrMore(
                "connectionTimeToLive",
                connectionTimeToLive,
                defaults.get(SdkHttpConfigurationOption.CONNECTION_TIME_TO_LIVE));
        check(
                minIdle == 0 || Math.min(idle, life == 0 ? idle : life) >= PoolSettings.SHORTEST_KEPT_LIFE,
                "minIdleConnections with a connectionMaxIdleTime or connectionTimeToLive under 100 ms would make "
                        + "handshakes without pause. Raise the time, or leave minIdleConnections unset.");
        return new PoolSettings(
                new PoolSettings.Explicit(
                        maxConcurrency != null, minIdleConnections != null, connectionMaxIdleTime != null),
                limit,
                minIdle,
                idle,
                life,
                positive(
                        "connectionAcquisitionTimeout",
                        connectionAcquisitionTimeout,
                        defaults.get(SdkHttpConfigurationOption.CONNECTION_ACQUIRE_TIMEOUT)),
                defaults.get(SdkHttpConfigurationOption.MAX_PENDING_CONNECTION_ACQUIRES));
    }

    private Timeouts timeouts(AttributeMap defaults) {
        return new Timeouts(
                positive(
                        "connectionTimeout",
                        connectionTimeout,
                        defaults.get(SdkHttpConfigurationOption.CONNECTION_TIMEOUT)),
                positive(
                        "tlsNegotiationTimeout",
                        tlsNegotiationTimeout,
                        defaults.get(SdkHttpConfigurationOption.TLS_NEGOTIATION_TIMEOUT)),
                zeroOrMore("readTimeout", readTimeout, defaults.get(SdkHttpConfigurationOption.READ_TIMEOUT)),
                zeroOrMore("writeTimeout", writeTimeout, defaults.get(SdkHttpConfigurationOption.WRITE_TIMEOUT)));
    }

    private static long positive(String name, @Nullable Duration explicit, Duration fallback) {
        Duration value = Objects.requireNonNullElse(explicit, fallback);
        check(value.compareTo(Duration.ZERO) > 0, name + " is " + value + ". It must be above zero.");
        return zeroOrMore(name, value, fallback);
    }

    private static long zeroOrMore(String name, @Nullable Duration explicit, Duration fallback) {
        Duration value = Objects.requireNonNullElse(explicit, fallback);
        check(!value.isNegative(), name + " is " + value + ". It must be above zero, or zero for no limit.");
        return (value.compareTo(LONGEST) > 0 ? LONGEST : value).toNanos();
    }

    private static void check(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }
}
