package io.github.pqtls.internal.crt;

import io.github.pqtls.internal.engine.CrtDescriptor;
import io.github.pqtls.internal.http.RequestHead;
import io.github.pqtls.internal.http.UnreadableResponseException;
import io.github.pqtls.internal.http.Wire;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.crt.CRT;
import software.amazon.awssdk.crt.http.HttpHeader;
import software.amazon.awssdk.crt.http.HttpRequest;
import software.amazon.awssdk.crt.http.HttpRequestBodyStream;
import software.amazon.awssdk.crt.http.HttpStream;
import software.amazon.awssdk.crt.http.HttpStreamResponseHandler;
import software.amazon.awssdk.http.SdkHttpResponse;

/** One request on a {@link CrtWire}. The response's fields belong to the CRT's thread. */
final class CrtStream implements Wire.Stream, HttpStreamResponseHandler, Bridge.Observer {
    private static final int TRAILERS = 2;
    /** Time for the CRT to report headers that it has whole, before they are taken to be endless. */
    private static final long HEADER_GRACE = TimeUnit.SECONDS.toNanos(2);

    private static final long UNKNOWN = -1;

    private final CrtWire wire;
    private final RequestHead head;
    private final Wire.Listener listener;
    private final Batches responseBody;

    /** Null before the first write and after the CRT has finished. Guarded by the bridge's lock. */
    private @Nullable HttpStream stream;

    private boolean started;
    private volatile boolean uploaded;
    private volatile boolean answered;
    private boolean keepAlive;
    /** Counted only where the CRT will not report the end of the response. */
    private long bodyLeft = UNKNOWN;

    CrtStream(CrtWire wire, RequestHead head, Wire.Listener listener) {
        this.wire = wire;
        this.head = head;
        this.listener = listener;
        this.responseBody = new Batches(listener::onBody, wire.bridge.clock);
    }

    @Override
    public void write(byte[] bytes, boolean last) {
        boolean reportNow;
        try {
            synchronized (wire.bridge.lock) {
                reportNow = writeLocked(bytes, last);
            }
        } catch (IOException | RuntimeException e) {
            listener.onFailure(wire.bridge.explain(new IOException(Wire.CLOSED_BY_PEER)));
            return;
        }
        if (reportNow) {
            listener.onWritten();
        }
    }

    /** Returns true if the CRT will not report this write's end. */
    private boolean writeLocked(byte[] bytes, boolean last) throws IOException {
        if (!started) {
            started = true;
            boolean whole = last && head.length() != RequestHead.CHUNKED;
            activate(whole ? bytes : null);
            if (whole) {
                return true;
            }
        }
        if (bytes.length == 0 && !last) {
            return true;
        }
        try {
            if (stream != null) {
                // An empty array would be framed as the last chunk, and then be followed by another.
                stream.writeData(bytes.length == 0 ? null : bytes, last, code -> onWriteDone(code, last));
            }
        } catch (RuntimeException ended) {
            // The stream has just ended, and onResponseComplete is about to say how.
        }
        return false;
    }

    private void activate(byte @Nullable [] wholeBody) throws IOException {
        if (!wire.isOpen()) {
            throw new IOException(Wire.CLOSED_BY_PEER);
        }
        List<RequestHead.Header> given = head.headers();
        HttpHeader[] headers = new HttpHeader[given.size()];
        for (int i = 0; i < headers.length; i++) {
            headers[i] = new HttpHeader(given.get(i).name(), given.get(i).value());
        }
        uploaded = wholeBody != null && wholeBody.length == 0;
        HttpRequestBodyStream body = wholeBody == null || uploaded ? null : new WholeBody(ByteBuffer.wrap(wholeBody));
        HttpRequest request = new HttpRequest(head.method().name(), head.target(), headers, body);
        HttpStream made = wire.connection.makeRequest(request, this, wholeBody == null);
        wire.bridge.observe(this);
        // This throws if the connection closed in the last microseconds, which the bridge makes very rare. The stream
        // is then left unclosed on purpose: aws-crt 0.50.0 has freed its JNI reference, and would free it again.
        made.activate();
        stream = made;
        wire.active = this;
    }

    private void onWriteDone(int code, boolean last) {
        if (code == CRT.AWS_CRT_SUCCESS) {
            uploaded = last;
            listener.onWritten();
        }
    }

    @Override
    public void widenWindow(int bytes) {
        synchronized (wire.bridge.lock) {
            if (stream != null) {
                stream.incrementWindow(bytes);
            }
        }
    }

    /** Called under the bridge's lock. */
    void cancel() {
        if (stream != null) {
            stream.cancel();
        }
    }

    @Override
    public void onProgress() {
        listener.onProgress();
    }

    @Override
    public void onFarAhead() {
        if (!answered) {
            wire.bridge.after(HEADER_GRACE, () -> {
                if (!answered) {
                    listener.onFailure(new ProtocolException(Wire.HEADERS_TOO_LARGE));
                }
            });
        }
    }

    @Override
    public void onResponseHeaders(HttpStream source, int statusOfLastHeader, int block, HttpHeader[] headers) {
        // The argument is stale for a response with no headers, such as a bare 100 Continue.
        int status = source.getResponseStatusCode();
        wire.bridge.reported();
        if (status == 100) {
            listener.onContinue();
        } else if (status == 101) {
            listener.onFailure(new ProtocolException(Wire.UPGRADED));
        } else if (status >= 200 && block != TRAILERS && !answered) {
            answered = true;
            SdkHttpResponse.Builder builder = SdkHttpResponse.builder().statusCode(status);
            long size = 0;
            for (HttpHeader header : headers) {
                size += header.getNameBytes().length + header.getValueBytes().length + 2;
                builder.appendHeader(header.getName(), Wire.headerText(header.getValueBytes()));
            }
            if (size > Wire.RESPONSE_HEADER_BYTES) {
                listener.onFailure(new ProtocolException(Wire.HEADERS_TOO_LARGE));
            } else {
                onResponse(builder.build());
            }
        }
    }

    private void onResponse(SdkHttpResponse response) {
        boolean bodiless = head.answeredWithoutBody(response.statusCode());
        boolean chunked = has(response, "Transfer-Encoding", "chunked");
        String length = response.firstMatchingHeader("Content-Length").orElse(null);
        if (!bodiless && !chunked && length == null) {
            // The CRT would report an empty body, and the real one would be lost without a sign.
            listener.onFailure(unreadable("has neither Content-Length nor chunks"));
            return;
        }
        keepAlive = !has(response, "Connection", "close");
        wire.keptAlive = keepAlive;
        boolean keepWriting = listener.onHeaders(response);
        if (uploaded) {
            return;
        }
        // The CRT ends no stream before its upload, unless the connection closes, and this one may never finish.
        keepAlive &= keepWriting;
        if (bodiless || (length != null && !chunked)) {
            bodyLeft = bodiless || length == null ? 0 : Long.parseLong(length);
            countBody(0);
        } else if (!keepWriting) {
            wire.bridge.endUpload();
        }
    }

    private static boolean has(SdkHttpResponse response, String header, String token) {
        for (String value : response.matchingHeaders(header)) {
            if (value.toLowerCase(Locale.ROOT).contains(token)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public int onResponseBody(HttpStream source, byte[] bytes) {
        wire.bridge.reported();
        responseBody.add(bytes);
        countBody(bytes.length);
        return 0;
    }

    private void countBody(int bytes) {
        if (bodyLeft != UNKNOWN) {
            bodyLeft -= bytes;
            if (bodyLeft == 0 && !(uploaded && keepAlive)) {
                responseBody.flush();
                listener.onComplete(false);
            }
        }
    }

    @Override
    public void onResponseComplete(HttpStream source, int code) {
        synchronized (wire.bridge.lock) {
            stream = null;
            wire.active = null;
            wire.bridge.observe(null);
        }
        try {
            responseBody.flush();
            if (code == CRT.AWS_CRT_SUCCESS && answered) {
                listener.onComplete(keepAlive && wire.isOpen());
            } else if (!answered && CRT.awsErrorName(code).equals("AWS_ERROR_HTTP_PROTOCOL_ERROR")) {
                listener.onFailure(
                        unreadable("is not valid HTTP/1.1, or has a folded header or a status line with no reason"));
            } else {
                listener.onFailure(wire.bridge.explain(new IOException(describe(code))));
            }
        } finally {
            // Last, so that the caller does not wait for it. Nothing else can reach the stream by now.
            source.close();
        }
    }

    private static IOException unreadable(String why) {
        return new UnreadableResponseException("the response " + why + ", which the CRT engine cannot read. "
                + CrtDescriptor.useAnother() + " for this server");
    }

    private static String describe(int code) {
        String name = CRT.awsErrorName(code);
        if (name.endsWith("_CLOSED")) {
            return Wire.CLOSED_BY_PEER;
        }
        if (name.equals("AWS_ERROR_INVALID_STATE")) {
            return "the server sent bytes that were not asked for (" + name + ")";
        }
        return (name.equals("AWS_IO_TLS_ERROR_READ_FAILURE")
                        ? "s2n-tls read an alert or a damaged record"
                        : CRT.awsErrorString(code))
                + " (" + name + ")";
    }

    /** A body that is all there is pulled by the CRT as it writes the head, so both share one TLS record. */
    private final class WholeBody implements HttpRequestBodyStream {
        private final ByteBuffer left;

        WholeBody(ByteBuffer bytes) {
            this.left = bytes;
        }

        @Override
        public boolean sendRequestBody(ByteBuffer out) {
            int size = Math.min(out.remaining(), left.remaining());
            out.put(left.slice(left.position(), size));
            left.position(left.position() + size);
            uploaded = !left.hasRemaining();
            return uploaded;
        }

        @Override
        public long getLength() {
            return left.limit();
        }
    }
}
