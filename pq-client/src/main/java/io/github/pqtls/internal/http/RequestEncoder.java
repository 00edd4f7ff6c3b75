package io.github.pqtls.internal.http;

import io.github.pqtls.internal.config.Proxy;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Frames a request. Netty's encoder would turn header text beyond Latin-1 into question marks, after it was signed. */
final class RequestEncoder {
    private RequestEncoder() {}

    static ByteBuffer encode(RequestHead head, @Nullable Proxy forwardProxy, boolean first, byte[] body, boolean last) {
        if (!first && head.length() != RequestHead.CHUNKED) {
            return ByteBuffer.wrap(body);
        }
        StringBuilder before = new StringBuilder(first ? 1024 : 16);
        if (first) {
            appendHead(before, head, forwardProxy);
        }
        String after = "";
        if (head.length() == RequestHead.CHUNKED) {
            if (body.length > 0) {
                before.append(Integer.toHexString(body.length)).append("\r\n");
                after = "\r\n";
            }
            after += last ? "0\r\n\r\n" : "";
        }
        byte[] prefix = before.toString().getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(prefix.length + body.length + after.length())
                .put(prefix)
                .put(body)
                .put(after.getBytes(StandardCharsets.US_ASCII))
                .flip();
    }

    private static void appendHead(StringBuilder text, RequestHead head, @Nullable Proxy forwardProxy) {
        text.append(head.method().name()).append(' ');
        if (forwardProxy != null) {
            text.append(head.endpoint());
        }
        text.append(head.target()).append(" HTTP/1.1\r\n");
        for (RequestHead.Header header : head.headers()) {
            text.append(header.name()).append(": ").append(header.value()).append("\r\n");
        }
        if (forwardProxy != null && forwardProxy.authorization() != null) {
            text.append("Proxy-Authorization: ")
                    .append(forwardProxy.authorization())
                    .append("\r\n");
        }
        text.append("\r\n");
    }
}
