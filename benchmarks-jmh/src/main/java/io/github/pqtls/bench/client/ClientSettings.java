package io.github.pqtls.bench.client;

import io.github.pqtls.Handshake;
import io.github.pqtls.PoolTuner;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.regions.Region;

/** What a trial sets on a client. Null leaves the client's default. */
public final class ClientSettings {
    public @Nullable Integer maxConcurrency;
    public @Nullable Duration maxIdleTime;

    /** For pq-tls's asynchronous client and the SDK's Netty client. */
    public Protocol protocol = Protocol.HTTP1_1;

    /** The stock CRT client has its like only as a least throughput, over two seconds or more. */
    public @Nullable Duration readTimeout;

    // These three reach only pq-tls.
    public @Nullable Boolean resumption;
    public @Nullable PoolTuner tuner;
    public @Nullable Consumer<Handshake> listener;

    /** Off, so that a failure ends a trial instead of hiding in its times. */
    public boolean retries;

    public Region region = Region.US_EAST_1;
    public AwsCredentialsProvider credentials =
            StaticCredentialsProvider.create(AwsBasicCredentials.create("bench", "bench"));
    public @Nullable CallBudget budget;

    /** Settings under which a connection outlasts the other contenders' turns. */
    public static ClientSettings keepingConnections() {
        ClientSettings settings = new ClientSettings();
        settings.maxIdleTime = Duration.ofMinutes(30);
        return settings;
    }
}
