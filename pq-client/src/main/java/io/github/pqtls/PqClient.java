package io.github.pqtls;

import java.net.URI;
import java.util.concurrent.CompletableFuture;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/** What {@link PqHttpClient} and {@link PqAsyncHttpClient} offer beyond the SDK's interfaces. Thread-safe. */
public sealed interface PqClient extends SdkAutoCloseable permits PqHttpClient, PqAsyncHttpClient {
    /**
     * The engine that was named, or else the first of the automatic choice. Another stands in for an endpoint that
     * this one cannot reach, and {@link Handshake#engine()} tells which served.
     */
    TlsEngine engine();

    /**
     * Opens connections until the endpoint has this many. It makes handshakes only, and sends no request. They close
     * after the idle time like any others; {@code minIdleConnections} keeps them.
     *
     * @return completes when they are ready; fails with the first failure, such as a {@link PqPolicyException}, or
     *     after the acquisition timeout
     * @throws IllegalArgumentException if the URI has no host, or the number is negative or above
     *     {@code maxConcurrency}
     */
    CompletableFuture<Void> warmUp(URI endpoint, int connections);

    /** What has been negotiated and refused so far, and the state of the pools. */
    PqStats stats();

    /** Closes every connection. Calls in flight fail. It does not block, and may be called again. */
    @Override
    void close();
}
