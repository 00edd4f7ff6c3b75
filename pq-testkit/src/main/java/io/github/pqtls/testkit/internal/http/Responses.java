package io.github.pqtls.testkit.internal.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import shaded.pqtls.io.netty.handler.codec.http.HttpMethod;
import shaded.pqtls.io.netty.handler.codec.http.HttpRequest;
import shaded.pqtls.io.netty.handler.codec.http.HttpResponseStatus;

/** Encodes responses. Netty's encoder would lose track of a connection on which a handler writes raw bytes. */
final class Responses {
    static final String CONTENT_LENGTH = "Content-Length";
    static final Map<String, String> PLAIN_TEXT = Map.of("Content-Type", "text/plain; charset=utf-8");

    private Responses() {}

    static byte[] proceed() {
        return "HTTP/1.1 100 Continue\r\n\r\n".getBytes(US_ASCII);
    }

    /** A modifiable copy whose names match in any case. */
    static Map<String, String> copy(Map<String, String> headers) {
        Map<String, String> copy = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        copy.putAll(headers);
        return copy;
    }

    static boolean allowsBody(int status) {
        return status != 204 && status != 304;
    }

    /** Head and body in one array, so that they leave in one write. */
    static byte[] whole(HttpRequest request, int status, Map<String, String> headers, byte[] body, boolean close) {
        boolean headOnly = request.method().equals(HttpMethod.HEAD);
        Map<String, String> all = copy(headers);
        if (allowsBody(status) && !(headOnly && all.containsKey(CONTENT_LENGTH))) {
            all.put(CONTENT_LENGTH, Integer.toString(body.length));
        }
        byte[] head = head(status, all, close);
        if (headOnly || !allowsBody(status)) {
            return head;
        }
        byte[] whole = Arrays.copyOf(head, head.length + body.length);
        System.arraycopy(body, 0, whole, head.length, body.length);
        return whole;
    }

    static byte[] head(int status, Map<String, String> headers, boolean close) {
        if (status < 200 || status > 999) {
            throw new IllegalArgumentException(
                    "The status must be from 200 to 999, but is " + status + "; use writeRaw for others");
        }
        if (close) {
            headers.put("Connection", "close");
        }
        StringBuilder head = new StringBuilder(192)
                .append("HTTP/1.1 ")
                .append(HttpResponseStatus.valueOf(status))
                .append("\r\n");
        headers.forEach((name, value) ->
                head.append(oneLine(name)).append(": ").append(oneLine(value)).append("\r\n"));
        return head.append("\r\n").toString().getBytes(UTF_8);
    }

    private static String oneLine(String text) {
        if (text.indexOf('\r') >= 0 || text.indexOf('\n') >= 0) {
            throw new IllegalArgumentException(
                    "A response header holds CR or LF; use writeRaw to send a malformed response");
        }
        return text;
    }
}
