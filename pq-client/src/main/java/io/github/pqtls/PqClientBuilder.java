package io.github.pqtls;

import io.github.pqtls.internal.config.ClientOptions;
import io.github.pqtls.internal.evidence.GuardPresence;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.TlsKeyManagersProvider;
import software.amazon.awssdk.http.TlsTrustManagersProvider;

/**
 * The options of both clients. {@code null} means unset. An explicit value beats the tuner's, then the service's
 * default, then the SDK's default that is stated here. Values are checked in {@code build()}.
 *
 * @param <B> the concrete builder
 */
public abstract sealed class PqClientBuilder<B extends PqClientBuilder<B>>
        permits PqHttpClient.Builder, PqAsyncHttpClient.Builder {
    final ClientOptions options;

    PqClientBuilder(ClientOptions options) {
        GuardPresence.requireRewritten();
        this.options = options;
    }

    abstract B self();

    /** What is accepted from servers. Default: {@link CipherPreference#requirePostQuantum()}. */
    public B cipherPreference(@Nullable CipherPreference cipherPreference) {
        options.cipherPreference = cipherPreference;
        return self();
    }

    /**
     * A preference for the hosts that match a pattern, such as {@code kms.*.amazonaws.com}. {@code *} stands for any
     * characters, dots included; case does not matter. The first matching pattern wins, and other hosts get {@link
     * #cipherPreference(CipherPreference)}.
     */
    public B cipherPreference(String hostPattern, CipherPreference cipherPreference) {
        options.hostPreferences.add(Map.entry(hostPattern, cipherPreference));
        return self();
    }

    /**
     * The TLS library. Default: the CRT, or with a tuner BoringSSL, if it loads and can honour the options; the
     * others are tried, under the same preference, for a server that it cannot reach. A named engine is the only one
     * used, and fails in {@code build()} if it cannot honour the options.
     */
    public B engine(@Nullable TlsEngine engine) {
        options.engine = engine;
        return self();
    }

    /**
     * A file of CA certificates to trust instead of the JVM's trust store, which is the default: PEM, a PEM bundle,
     * DER, or a trust store that opens without a password. Up to 16 MiB.
     */
    public B trustedCertificates(@Nullable Path trustedCertificates) {
        return trustedCertificates(trustedCertificates, null);
    }

    /** The same for a JKS or PKCS#12 trust store with a password. Only this client trusts it. */
    public B trustedCertificates(@Nullable Path trustStore, char @Nullable [] password) {
        options.trustedCertificatesPassword = password == null ? null : password.clone();
        options.trustedCertificates = trustStore;
        return self();
    }

    /**
     * Your own check of certificate chains, instead of {@link #trustedCertificates}. The host name is verified
     * whatever it decides. The CRT engine cannot call it.
     */
    public B tlsTrustManagersProvider(@Nullable TlsTrustManagersProvider tlsTrustManagersProvider) {
        options.tlsTrustManagersProvider = tlsTrustManagersProvider;
        return self();
    }

    /**
     * The client certificate for mutual TLS. The provider is asked once, and its key manager at each full handshake. Default:
     * the {@code javax.net.ssl.keyStore} properties, if set.
     */
    public B tlsKeyManagersProvider(@Nullable TlsKeyManagersProvider tlsKeyManagersProvider) {
        options.tlsKeyManagersProvider = tlsKeyManagersProvider;
        return self();
    }

    /**
     * Called for each accepted handshake, before its connection carries a request. It runs on the thread that opened
     * the connection, and may be called for several at once. If it blocks, that connection waits for it, up to the
     * {@link #tlsNegotiationTimeout}. Whatever it throws is logged, and breaks nothing.
     */
    public B handshakeListener(@Nullable Consumer<Handshake> handshakeListener) {
        options.handshakeListener = handshakeListener;
        return self();
    }

    /** Lets the pools tune themselves: {@code PqTuning.auto()}. Options set here still win. Default: none. */
    public B tuner(@Nullable PoolTuner tuner) {
        options.tuner = tuner;
        return self();
    }

    /**
     * Whether to resume TLS 1.3 sessions. It saves the certificate check, and repeats the key exchange. BoringSSL
     * and the JDK can. Default: off, unless a tuner turns it on.
     */
    public B sessionResumption(@Nullable Boolean sessionResumption) {
        options.sessionResumption = sessionResumption;
        return self();
    }

    /** The most requests in flight to one endpoint; others wait. Default: 50. */
    public B maxConcurrency(@Nullable Integer maxConcurrency) {
        options.maxConcurrency = maxConcurrency;
        return self();
    }

    /**
     * The connections, busy or not, kept open to each endpoint that was called or warmed up within the
     * last hour. They are replaced before they expire. Default: 0.
     */
    public B minIdleConnections(@Nullable Integer minIdleConnections) {
        options.minIdleConnections = minIdleConnections;
        return self();
    }

    /** How long a connection may stay unused before it is closed. Default: 60 s. */
    public B connectionMaxIdleTime(@Nullable Duration connectionMaxIdleTime) {
        options.connectionMaxIdleTime = connectionMaxIdleTime;
        return self();
    }

    /**
     * The age after which a connection takes no new request, so that traffic follows DNS. Each connection's is cut by
     * up to 25% at random, and one that is in use is replaced beforehand. Default: zero, which is no limit.
     */
    public B connectionTimeToLive(@Nullable Duration connectionTimeToLive) {
        options.connectionTimeToLive = connectionTimeToLive;
        return self();
    }

    /** How long a TCP connection to one address may take, and likewise a proxy's answer. Default: 2 s. */
    public B connectionTimeout(@Nullable Duration connectionTimeout) {
        options.connectionTimeout = connectionTimeout;
        return self();
    }

    /** How long a request may wait for a connection, free or new. Default: 10 s. */
    public B connectionAcquisitionTimeout(@Nullable Duration connectionAcquisitionTimeout) {
        options.connectionAcquisitionTimeout = connectionAcquisitionTimeout;
        return self();
    }

    /** How long a TLS handshake may take. Default: 5 s. */
    public B tlsNegotiationTimeout(@Nullable Duration tlsNegotiationTimeout) {
        options.tlsNegotiationTimeout = tlsNegotiationTimeout;
        return self();
    }

    /** How long the server may stay silent while a response is due. Zero is no limit. Default: 30 s. */
    public B readTimeout(@Nullable Duration readTimeout) {
        options.readTimeout = readTimeout;
        return self();
    }

    /** How long the server may take no bytes of a request. Zero is no limit. Default: 30 s. */
    public B writeTimeout(@Nullable Duration writeTimeout) {
        options.writeTimeout = writeTimeout;
        return self();
    }

    /** The HTTP proxy. Default: the one that system properties or environment variables name, if any. */
    public B proxyConfiguration(@Nullable ProxyConfiguration proxyConfiguration) {
        options.proxyConfiguration = proxyConfiguration;
        return self();
    }
}
