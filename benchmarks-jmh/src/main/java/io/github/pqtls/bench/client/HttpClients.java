package io.github.pqtls.bench.client;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.NamedGroup;
import io.github.pqtls.PqAsyncHttpClient;
import io.github.pqtls.PqClientBuilder;
import io.github.pqtls.PqHttpClient;
import io.netty.handler.ssl.SslProvider;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.http.crt.AwsCrtAsyncHttpClient;
import software.amazon.awssdk.http.crt.AwsCrtHttpClient;
import software.amazon.awssdk.http.crt.ConnectionHealthConfiguration;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.http.nio.netty.SdkEventLoopGroup;

/** Builds each contender's HTTP client, with the same trust and the same settings. */
final class HttpClients {
    // Some stock builders take no null for these.
    private static final Duration SDK_IDLE_TIME = requireNonNull(SdkHttpConfigurationOption.GLOBAL_HTTP_DEFAULTS.get(
            SdkHttpConfigurationOption.CONNECTION_MAX_IDLE_TIMEOUT));

    private static final Duration SDK_READ_TIMEOUT = requireNonNull(
            SdkHttpConfigurationOption.GLOBAL_HTTP_DEFAULTS.get(SdkHttpConfigurationOption.READ_TIMEOUT));

    /** The SDK's default loops. Left to itself, it would spend two seconds stopping them after each trial. */
    private static final SdkEventLoopGroup NETTY_LOOPS =
            SdkEventLoopGroup.builder().build();

    static {
        // Before any client can load Netty's BoringSSL.
        StockTls.setNettyGroups();
    }

    private HttpClients() {}

    static SdkHttpClient sync(Contender who, @Nullable Path caFile, ClientSettings settings) {
        if (who.client().ours()) {
            return ours(PqHttpClient.builder(), who, caFile, settings).build();
        }
        if (who.client() == Client.STOCK_CRT) {
            return StockTls.withTrustStore(
                    caFile,
                    AwsCrtHttpClient.builder()
                                    .useTrustStoreSystemProperties(true)
                                    .connectionHealthConfiguration(health(settings))
                                    .postQuantumTlsEnabled(who.group().postQuantum())
                                    .maxConcurrency(settings.maxConcurrency)
                                    .connectionMaxIdleTime(
                                            Objects.requireNonNullElse(settings.maxIdleTime, SDK_IDLE_TIME))::build);
        }
        if (who.client() != Client.APACHE5) {
            throw new IllegalArgumentException(who.client() + " has no sync API.");
        }
        return Apache5HttpClient.builder()
                .tlsTrustManagersProvider(() -> StockTls.trustManagers(caFile))
                .maxConnections(settings.maxConcurrency)
                .socketTimeout(settings.readTimeout)
                .connectionMaxIdleTime(settings.maxIdleTime)
                .build();
    }

    static SdkAsyncHttpClient async(Contender who, @Nullable Path caFile, ClientSettings settings) {
        if (who.client().ours()) {
            return ours(PqAsyncHttpClient.builder().protocol(settings.protocol), who, caFile, settings)
                    .build();
        }
        if (who.client() == Client.STOCK_CRT) {
            return StockTls.withTrustStore(
                    caFile,
                    AwsCrtAsyncHttpClient.builder()
                                    .useTrustStoreSystemProperties(true)
                                    .connectionHealthConfiguration(health(settings))
                                    .postQuantumTlsEnabled(who.group().postQuantum())
                                    .maxConcurrency(settings.maxConcurrency)
                                    .connectionMaxIdleTime(
                                            Objects.requireNonNullElse(settings.maxIdleTime, SDK_IDLE_TIME))::build);
        }
        if (who.client() == Client.APACHE5) {
            throw new IllegalArgumentException(who.client() + " has no async API.");
        }
        return NettyNioAsyncHttpClient.builder()
                .protocol(settings.protocol)
                .eventLoopGroup(NETTY_LOOPS)
                .readTimeout(Objects.requireNonNullElse(settings.readTimeout, SDK_READ_TIMEOUT))
                .sslProvider(who.client() == Client.NETTY ? SslProvider.JDK : SslProvider.OPENSSL)
                .tlsTrustManagersProvider(() -> StockTls.trustManagers(caFile))
                .maxConcurrency(settings.maxConcurrency)
                .connectionMaxIdleTime(settings.maxIdleTime)
                .build();
    }

    private static @Nullable ConnectionHealthConfiguration health(ClientSettings settings) {
        return settings.readTimeout == null
                ? null
                : ConnectionHealthConfiguration.builder()
                        .minimumThroughputInBps(1L)
                        .minimumThroughputTimeout(settings.readTimeout)
                        .build();
    }

    private static <B extends PqClientBuilder<B>> B ours(
            B builder, Contender who, @Nullable Path caFile, ClientSettings settings) {
        return builder.engine(who.client().engine)
                .cipherPreference(preference(who))
                .trustedCertificates(caFile)
                .sessionResumption(settings.resumption)
                .maxConcurrency(settings.maxConcurrency)
                .connectionMaxIdleTime(settings.maxIdleTime)
                .readTimeout(settings.readTimeout)
                .handshakeListener(settings.listener)
                .tuner(settings.tuner);
    }

    private static CipherPreference preference(Contender who) {
        if (who.client() == Client.PQ_CRT && who.group() == NamedGroup.X25519) {
            // Only the CRT's hybrid offer lists X25519.
            return CipherPreference.preferPostQuantum();
        }
        if (who.client().onCrt() || who.group() == NamedGroup.X25519_MLKEM768) {
            return who.group().postQuantum() ? CipherPreference.requirePostQuantum() : CipherPreference.classical();
        }
        return CipherPreference.builder().groups(who.group()).build();
    }
}
