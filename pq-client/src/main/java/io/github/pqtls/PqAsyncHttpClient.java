package io.github.pqtls;

import io.github.pqtls.internal.client.AsyncCall;
import io.github.pqtls.internal.client.Transport;
import io.github.pqtls.internal.config.ClientOptions;
import io.github.pqtls.internal.guard.ClientName;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.utils.AttributeMap;

/**
 * An asynchronous HTTP client for any AWS SDK v2 service client. By default it sends requests over hybrid post-quantum TLS or
 * not at all.
 *
 * <pre>{@code
 * KmsAsyncClient kms = KmsAsyncClient.builder().httpClientBuilder(PqAsyncHttpClient.builder()).build();
 * }</pre>
 */
public final class PqAsyncHttpClient implements SdkAsyncHttpClient, PqClient {
    private final Transport transport;

    private PqAsyncHttpClient(Transport transport) {
        this.transport = transport;
    }

    /** A client with the default options. */
    public static PqAsyncHttpClient create() {
        return builder().build();
    }

    /** Starts a client. Pass the builder to {@code httpClientBuilder(...)} to let the SDK build and close it. */
    public static Builder builder() {
        return new Builder(new ClientOptions());
    }

    @Override
    public CompletableFuture<Void> execute(AsyncExecuteRequest request) {
        return AsyncCall.start(transport, request);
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

    /** Builds a {@link PqAsyncHttpClient}. {@link PqClientBuilder} describes the options. */
    public static final class Builder extends PqClientBuilder<Builder> implements SdkAsyncHttpClient.Builder<Builder> {
        Builder(ClientOptions options) {
            super(options);
        }

        /**
         * The version of HTTP. Default: what the service's client asks for if it is given this builder, as those of Kinesis
         * and Transcribe ask for HTTP/2, and otherwise HTTP/1.1.
         */
        public Builder protocol(@Nullable Protocol protocol) {
            options.protocol = protocol;
            return this;
        }

        /** Throws {@link IllegalArgumentException} if the options are invalid, or no engine can honour them. */
        @Override
        public PqAsyncHttpClient build() {
            return buildWithDefaults(AttributeMap.empty());
        }

        @Override
        public PqAsyncHttpClient buildWithDefaults(AttributeMap serviceDefaults) {
            return new PqAsyncHttpClient(Transport.open(options, serviceDefaults, false));
        }

        @Override
        Builder self() {
            return this;
        }
    }
}
