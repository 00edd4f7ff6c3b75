package io.github.pqtls.internal.http;

import java.nio.charset.StandardCharsets;
import software.amazon.awssdk.http.SdkHttpResponse;

/** An engine's HTTP/1.1 connection. It carries one request at a time. No method blocks or throws. */
public interface Wire {
    String CLOSED_BY_PEER = "the server, or something on the way to it, closed the connection";
    String UPGRADED = "the server switched protocols, which this client does not support";

    /** A response header's text: UTF-8 where it is valid as such, else Latin-1, so that no byte is lost. */
    static String headerText(byte[] value) {
        String text = new String(value, StandardCharsets.UTF_8);
        return text.indexOf(0xFFFD) < 0 ? text : new String(value, StandardCharsets.ISO_8859_1);
    }

    /** Prepares a request. Nothing is sent before the stream's first write. */
    Stream open(RequestHead head, Listener listener);

    boolean isOpen();

    void close();

    /** One request. Calls made after its response has ended do nothing. */
    interface Stream {
        /** Sends body bytes, after the head if this is the first write. The next waits for {@link Listener#onWritten}. */
        void write(byte[] bytes, boolean last);

        /** Lets this many more body bytes arrive. At first, {@code Limits.RESPONSE_WINDOW_BYTES} may. */
        void widenWindow(int bytes);
    }

    /** Events of one request, on an I/O thread. */
    interface Listener {
        void onWritten();

        /** Request bytes left this machine, although no write has ended. */
        void onProgress();

        void onContinue();

        /** Returns whether the rest of the request body, if any, will still be written. */
        boolean onHeaders(SdkHttpResponse response);

        void onBody(byte[] bytes);

        /** The response is whole. The connection is reusable only if the request was whole too. */
        void onComplete(boolean reusable);

        /** A ProtocolException means that the server did answer, in a way that this client rejects. */
        void onFailure(Throwable cause);
    }
}
