package io.github.pqtls.internal.client;

import io.github.pqtls.internal.http.Exchange;
import io.github.pqtls.internal.http.RequestHead;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.utils.IoUtils;

/** A blocking call. All that it runs of the user's, such as the request body's stream, runs on the calling thread. */
public final class SyncCall implements ExecutableHttpRequest {
    private final Transport transport;
    private final HttpExecuteRequest request;
    private final Mailbox mailbox = new Mailbox();
    private final Exchange exchange;
    private @Nullable InputStream source;

    public SyncCall(Transport transport, HttpExecuteRequest request) {
        long length = request.contentStreamProvider().isPresent() ? RequestHead.CHUNKED : 0;
        this.transport = transport;
        this.request = request;
        this.exchange = transport.prepare(RequestHead.of(request.httpRequest(), length, false), mailbox);
    }

    @Override
    public HttpExecuteResponse call() throws IOException {
        CallMetrics metrics = new CallMetrics(request.metricCollector(), transport.clock());
        SdkHttpResponse response = null;
        try {
            transport.submit(exchange, metrics);
            while ((response = mailbox.awaitTurn(exchange)) == null) {
                sendMore();
            }
        } catch (InterruptedException e) {
            throw interrupted(exchange);
        } catch (Throwable e) {
            exchange.abort(e);
            throw e;
        } finally {
            metrics.ended();
            closeSource(response);
        }
        HttpExecuteResponse.Builder result = HttpExecuteResponse.builder().response(response);
        if (exchange.head().method() != SdkHttpMethod.HEAD) {
            result.responseBody(AbortableInputStream.create(new ResponseStream(exchange, mailbox), this));
        }
        return result.build();
    }

    @Override
    public void abort() {
        exchange.abort(new InterruptedIOException("The call was aborted."));
    }

    static IOException interrupted(Exchange exchange) {
        IOException failure = new InterruptedIOException("The calling thread was interrupted.");
        exchange.abort(failure);
        Thread.currentThread().interrupt();
        return failure;
    }

    /** The SDK leaves this to its HTTP clients. A stream that can be rewound may be handed out again for a retry. */
    private void closeSource(@Nullable SdkHttpResponse response) {
        InputStream used = source;
        if (used != null
                && (!used.markSupported()
                        || (response != null && response.isSuccessful())
                        || exchange.head().lastAttempt())) {
            IoUtils.closeQuietly(used, null);
        }
    }

    private void sendMore() throws IOException {
        if (source == null) {
            source = request.contentStreamProvider()
                    .map(provider -> provider.newStream())
                    .orElseGet(InputStream::nullInputStream);
        }
        byte[] chunk = new byte[exchange.room()];
        int filled = 0;
        int read;
        // Stops where it would block, so that a slow producer's bytes are not held back.
        do {
            read = source.read(chunk, filled, chunk.length - filled);
            filled += Math.max(read, 0);
        } while (read >= 0 && filled < chunk.length && (filled == 0 || source.available() > 0));
        exchange.send(filled == chunk.length ? chunk : Arrays.copyOf(chunk, filled), read < 0);
    }
}
