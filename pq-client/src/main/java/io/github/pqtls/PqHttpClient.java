package io.github.pqtls;

import io.github.pqtls.internal.client.SyncCall;
import io.github.pqtls.internal.client.Transport;
import io.github.pqtls.internal.config.ClientOptions;
import io.github.pqtls.internal.guard.ClientName;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.utils.AttributeMap;

/**
 * A blocking HTTP client for any AWS SDK v2 service client. By default it sends requests over hybrid post-quantum TLS or
 * not at all.
 *
 * <pre>{@code
 * KmsClient kms = KmsClient.builder().httpClientBuilder(PqHttpClient.builder()).build();
 * }</pre>
 */
public final class PqHttpClient implements SdkHttpClient, PqClient {
    private final Transport transport;

    private PqHttpClient(Transport transport) {
        this.transport = transport;
    }

    /** A client with the default options. */
    public static PqHttpClient create() {
        return builder().build();
    }

    /** Starts a client. Pass the builder to {@code httpClientBuilder(...)} to let the SDK build and close it. */
    public static Builder builder() {
        return new Builder(new ClientOptions());
    }

    @Override
    public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
        return new SyncCall(transport, request);
    }

    @Override
    public String clientName() {
        return ClientName.OURS;
    }

    @Override
    public TlsEngine engine() {
        return transport.engine();
    }

    @Override
    public CompletableFuture<Void> warmUp(URI endpoint, int connections) {
        return transport.warmUp(endpoint, connections);
    }

    @Override
    public PqStats stats() {
        return transport.stats();
    }

    @Override
    public void close() {
        transport.close();
    }

    /** Builds a {@link PqHttpClient}. {@link PqClientBuilder} describes the options. */
    public static final class Builder extends PqClientBuilder<Builder> implements SdkHttpClient.Builder<Builder> {
        Builder(ClientOptions options) {
            super(options);
        }

        /** Throws {@link IllegalArgumentException} if the options are invalid, or no engine can honour them. */
        @Override
        public PqHttpClient build() {
            return buildWithDefaults(AttributeMap.empty());
        }

        @Override
        public PqHttpClient buildWithDefaults(AttributeMap serviceDefaults) {
            // A service asks for HTTP/2 whichever client it builds, and has no blocking operation that needs it.
            options.protocol = Protocol.HTTP1_1;
            return new PqHttpClient(Transport.open(options, serviceDefaults, true));
        }

        @Override
        Builder self() {
            return this;
        }
    }
}
