package io.github.pqtls.testkit.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.pqtls.testkit.internal.aws.AwsRequest;
import io.github.pqtls.testkit.internal.aws.AwsResponse;
import io.github.pqtls.testkit.internal.aws.AwsServices;
import java.io.ByteArrayOutputStream;
import shaded.pqtls.io.netty.buffer.ByteBuf;
import shaded.pqtls.io.netty.buffer.ByteBufUtil;
import shaded.pqtls.io.netty.handler.codec.http.HttpRequest;
import shaded.pqtls.io.netty.handler.codec.http.HttpUtil;

/** A request for the built-in services. It stays on the event loop unless its operation is slow. */
@SuppressWarnings("FutureReturnValueIgnored")
final class AwsCall implements Call {
    private final HttpConnection http;
    private final HttpRequest request;
    private final boolean lastCall;
    private final ByteArrayOutputStream body = new ByteArrayOutputStream(256);

    private AwsCall(HttpConnection http, HttpRequest request, boolean lastCall) {
        this.http = http;
        this.request = request;
        this.lastCall = lastCall;
    }

    static Call start(HttpConnection http, HttpRequest request, boolean lastCall) {
        if (HttpUtil.is100ContinueExpected(request)) {
            http.connection.send(Responses.proceed());
        }
        return new AwsCall(http, request, lastCall);
    }

    static AwsRequest toAws(HttpRequest request, byte[] body) {
        return new AwsRequest(
                request.headers().get("X-Amz-Target", ""), request.headers().get("Authorization", ""), body);
    }

    @Override
    public void content(ByteBuf bytes, boolean last) {
        // Just past the limit is enough for the services to refuse it.
        if (body.size() <= AwsServices.MAX_BODY) {
            body.writeBytes(ByteBufUtil.getBytes(bytes));
        }
        if (last) {
            http.afterServiceTime(this::serve);
        }
    }

    @Override
    public void disconnected() {
        // As with a real service, the operation still takes effect.
    }

    private void serve() {
        AwsRequest aws = toAws(request, body.toByteArray());
        if (http.services.isQuick(aws)) {
            send(http.services.serve(aws));
        } else {
            http.workers.execute(() -> {
                AwsResponse response = http.services.serve(aws);
                http.connection.execute(() -> send(response));
            });
        }
    }

    private void send(AwsResponse response) {
        byte[] bytes = Responses.whole(
                request, response.status(), response.headers(), response.body().getBytes(UTF_8), lastCall);
        http.connection.send(bytes);
        http.answered(false);
    }
}
