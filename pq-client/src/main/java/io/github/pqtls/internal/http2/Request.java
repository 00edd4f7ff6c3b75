package io.github.pqtls.internal.http2;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.pqtls.internal.http.RequestHead;
import io.github.pqtls.internal.http.Wire;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import shaded.pqtls.io.netty.handler.codec.http2.DefaultHttp2Headers;
import shaded.pqtls.io.netty.handler.codec.http2.Http2Headers;
import shaded.pqtls.io.netty.util.AsciiString;
import software.amazon.awssdk.http.SdkHttpResponse;

/** One request and its response, on a stream of their own. Its state belongs to the trunk's strand. */
final class Request implements Wire.Stream, Codec.Receiver {
    /** HTTP/2 forbids these (RFC 9113, section 8.2.2). */
    private static final Set<String> OF_HTTP_1 =
            Set.of("connection", "keep-alive", "proxy-connection", "transfer-encoding", "upgrade");

    private final Trunk trunk;
    private final RequestHead head;
    private final Wire.Listener listener;
    private final boolean batched;

    private int id;
    private boolean sentAll;
    private boolean answered;
    private boolean owesBody;
    private boolean done;

    Request(Trunk trunk, RequestHead head, Wire.Listener listener, boolean batched) {
        this.trunk = trunk;
        this.head = head;
        this.listener = listener;
        this.batched = batched;
    }

    @Override
    public void write(byte[] bytes, boolean last) {
        trunk.submit(batched, this::onEnded, codec -> {
            if (!done) {
                boolean first = id == 0;
                id = first ? codec.open(this) : id;
                codec.write(id, first ? headers() : null, bytes, last, () -> {
                    sentAll = last;
                    trunk.whenSent(listener::onWritten);
                });
            }
        });
    }

    @Override
    public void widenWindow(int bytes) {
        trunk.submit(false, this::onEnded, codec -> {
            if (!done) {
                codec.widenWindow(id, bytes);
            }
        });
    }

    /** For when its caller has given up. Any thread may call this. */
    void cancel() {
        trunk.submit(false, closed -> {}, codec -> {
            done = true;
            codec.forget(id);
        });
    }

    @Override
    public void onHeaders(Http2Headers headers, boolean last) {
        // What comes after the response's own headers are trailers, which the SDK has no use for.
        if (!answered && !done) {
            String status = String.valueOf(headers.status());
            if (!status.matches("[1-9]\\d\\d") || (last && status.startsWith("1"))) {
                onEnded(new ProtocolException("the response has no valid status"));
            } else if (!status.startsWith("1")) {
                answer(Integer.parseInt(status), headers);
            } else if (status.equals("100")) {
                listener.onContinue();
            }
        }
        if (last) {
            complete();
        }
    }

    @Override
    public void onData(byte[] bytes, boolean last) {
        if (!answered) {
            onEnded(new ProtocolException("the response has a body before its headers"));
        } else if (!done && bytes.length > 0) {
            owesBody = false;
            listener.onBody(bytes);
        }
        if (last) {
            complete();
        }
    }

    @Override
    public void onEnded(IOException why) {
        if (!done) {
            done = true;
            listener.onFailure(why);
        }
    }

    private void answer(int status, Http2Headers headers) {
        answered = true;
        // Netty checks a body against its length, unless there is none at all.
        owesBody = !head.answeredWithoutBody(status) && headers.getLong("content-length", 0) > 0;
        SdkHttpResponse.Builder response = SdkHttpResponse.builder().statusCode(status);
        for (Map.Entry<CharSequence, CharSequence> header : headers) {
            if (header.getKey().charAt(0) != ':') {
                response.appendHeader(
                        header.getKey().toString(),
                        Wire.headerText(AsciiString.of(header.getValue()).toByteArray()));
            }
        }
        listener.onHeaders(response.build());
    }

    private void complete() {
        if (owesBody) {
            onEnded(new ProtocolException("the response ended without the body that its Content-Length promised"));
        } else if (!done) {
            done = true;
            if (!sentAll) {
                // Before the listener lends the lane again, so that the server never sees one stream too many.
                cancel();
            }
            listener.onComplete(true);
        }
    }

    private Http2Headers headers() {
        Http2Headers headers = new DefaultHttp2Headers(false)
                .method(head.method().name())
                .scheme(head.endpoint().tls() ? "https" : "http")
                .path(bytesOf(head.target()));
        for (RequestHead.Header header : head.headers()) {
            String name = header.name().toLowerCase(Locale.ROOT);
            if (name.equals("host")) {
                headers.authority(bytesOf(header.value()));
            } else if (!OF_HTTP_1.contains(name)
                    && (!name.equals("te") || header.value().equals("trailers"))) {
                headers.add(name, bytesOf(header.value()));
            }
        }
        return headers;
    }

    /** As UTF-8, which is what the SDK signs. */
    private static AsciiString bytesOf(String text) {
        return new AsciiString(text.getBytes(UTF_8), false);
    }
}
