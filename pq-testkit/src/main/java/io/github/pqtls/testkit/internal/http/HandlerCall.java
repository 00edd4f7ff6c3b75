package io.github.pqtls.testkit.internal.http;

import static io.github.pqtls.testkit.internal.log.EndpointLog.LOG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.pqtls.testkit.ServerConnection;
import io.github.pqtls.testkit.TestExchange;
import io.github.pqtls.testkit.TestHandler;
import io.github.pqtls.testkit.internal.aws.AwsResponse;
import io.github.pqtls.testkit.internal.aws.AwsServices;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import shaded.pqtls.io.netty.buffer.ByteBuf;
import shaded.pqtls.io.netty.handler.codec.http.HttpMethod;
import shaded.pqtls.io.netty.handler.codec.http.HttpRequest;
import shaded.pqtls.io.netty.handler.codec.http.HttpUtil;

/** A request for a {@link TestHandler}, which sees it as an exchange on a worker thread. */
final class HandlerCall implements Call, TestExchange {
    private final HttpConnection http;
    private final HttpRequest request;
    private final RequestBody body;
    private final Outflow outflow;
    private volatile boolean lastCall;
    private volatile boolean continueOwed;
    private volatile boolean responded;
    private volatile boolean wroteRaw;
    private volatile @Nullable ResponseBody stream;

    private HandlerCall(HttpConnection http, HttpRequest request, boolean lastCall) {
        this.http = http;
        this.request = request;
        this.lastCall = lastCall;
        this.continueOwed = HttpUtil.is100ContinueExpected(request);
        this.outflow = new Outflow(http.connection);
        this.body = new RequestBody(http.connection, this::sendContinueIfOwed);
    }

    static Call start(HttpConnection http, HttpRequest request, boolean lastCall, TestHandler handler) {
        HandlerCall call = new HandlerCall(http, request, lastCall);
        http.afterServiceTime(() -> http.workers.execute(() -> call.run(handler)));
        return call;
    }

    @Override
    public void content(ByteBuf bytes, boolean last) {
        body.add(bytes, last);
    }

    @Override
    public void disconnected() {
        outflow.disconnected();
        body.disconnected();
    }

    private void run(TestHandler handler) {
        try {
            handler.handle(this);
            ResponseBody streamed = stream;
            if (streamed != null) {
                streamed.close();
                if (streamed.isShort()) {
                    closeConnection();
                }
            } else if (!responded && !wroteRaw && !outflow.isDisconnected()) {
                throw new IllegalStateException("The handler returned without answering");
            }
        } catch (Throwable e) {
            fail(e);
        } finally {
            http.connection.execute(() -> {
                body.discard();
                if (continueOwed && responded && !body.isComplete()) {
                    // The client may or may not send the body, so no next request can be told from it.
                    http.close();
                }
                http.answered(lastCall);
            });
        }
    }

    private void fail(Throwable error) {
        if (outflow.isDisconnected()) {
            return;
        }
        LOG.log(Level.WARNING, "The test handler failed", error);
        if (responded || wroteRaw) {
            closeConnection();
        } else {
            try {
                respond(500, Responses.PLAIN_TEXT, ("The test handler failed: " + error).getBytes(UTF_8));
            } catch (UncheckedIOException gone) {
                closeConnection();
            }
        }
    }

    private void sendContinueIfOwed() {
        if (continueOwed && !responded) {
            continueOwed = false;
            try {
                outflow.send(Responses.proceed());
            } catch (IOException gone) {
                body.disconnected();
            }
        }
    }

    @Override
    public String method() {
        return request.method().name();
    }

    @Override
    public String target() {
        return request.uri();
    }

    @Override
    public Optional<String> header(String name) {
        return headers(name).stream().findFirst();
    }

    @Override
    public List<String> headers(String name) {
        // Netty makes one char of each byte.
        return request.headers().getAll(name).stream()
                .map(value -> new String(value.getBytes(ISO_8859_1), UTF_8))
                .toList();
    }

    @Override
    public InputStream body() {
        return body;
    }

    @Override
    public ServerConnection connection() {
        return http.connection.snapshot();
    }

    @Override
    public void respond(int status, Map<String, String> headers, byte[] content) {
        begin(Responses.whole(request, status, headers, content, closesAfter(headers)));
    }

    @Override
    public OutputStream respondStreaming(int status, Map<String, String> headers) {
        Map<String, String> all = Responses.copy(headers);
        String length = all.get(Responses.CONTENT_LENGTH);
        if (length == null && Responses.allowsBody(status)) {
            all.put("Transfer-Encoding", "chunked");
        }
        ResponseBody streamed = new ResponseBody(
                outflow,
                length == null ? ResponseBody.CHUNKED : Long.parseUnsignedLong(length),
                request.method().equals(HttpMethod.HEAD) || !Responses.allowsBody(status));
        begin(Responses.head(status, all, closesAfter(headers)));
        stream = streamed;
        return streamed;
    }

    private boolean closesAfter(Map<String, String> headers) {
        if ("close".equalsIgnoreCase(Responses.copy(headers).get("Connection"))
                || (continueOwed && !body.isComplete())) {
            lastCall = true;
        }
        return lastCall;
    }

    private void begin(byte[] response) {
        if (responded) {
            throw new IllegalStateException("This request has already been answered");
        }
        responded = true;
        send(response);
    }

    @Override
    public void writeRaw(byte[] bytes) {
        wroteRaw = true;
        flushStream();
        send(bytes.clone());
    }

    private void send(byte[] bytes) {
        try {
            outflow.send(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void flushStream() {
        ResponseBody streamed = stream;
        try {
            if (streamed != null) {
                streamed.flush();
            }
        } catch (IOException gone) {
            outflow.disconnected();
        }
    }

    @Override
    public void closeConnection() {
        flushStream();
        outflow.disconnected();
        http.connection.execute(http::close);
    }

    @Override
    public void resetConnection() {
        flushStream();
        outflow.awaitSent(Duration.ofSeconds(2));
        outflow.disconnected();
        http.connection.reset();
    }

    @Override
    public void awaitDisconnect() {
        flushStream();
        outflow.awaitDisconnect();
    }

    @Override
    public void serveAws() {
        try {
            AwsResponse response =
                    http.services.serve(AwsCall.toAws(request, body.readNBytes(AwsServices.MAX_BODY + 1)));
            respond(response.status(), response.headers(), response.body().getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
