package io.github.pqtls.internal.http;

import io.github.pqtls.internal.pool.CloseReason;
import java.nio.charset.StandardCharsets;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpResponse;

/**
 * Carries one request at a time: an HTTP/1.1 connection, or one stream's place on an HTTP/2 connection. No method throws,
 * and only one blocks.
 */
public interface Wire {
    int RESPONSE_HEADER_BYTES = 64 * 1024;
    String HEADERS_TOO_LARGE = "the response's headers are over the limit of " + RESPONSE_HEADER_BYTES / 1024 + " KiB";

    /** Response bytes that may wait for a slow reader. Beyond them the socket is not read. */
    int RESPONSE_WINDOW_BYTES = 1024 * 1024;

    /** Request bytes that are handed to an engine at a time. */
    int REQUEST_CHUNK_BYTES = 64 * 1024;

    String CLOSED_BY_PEER = "the server, or something on the way to it, closed the connection";
    String UPGRADED = "the server switched protocols, which this client does not support";

    /** A response header's text: UTF-8 where it is valid as such, else Latin-1, so that no byte is lost. */
    static String headerText(byte[] value) {
        String text = new String(value, StandardCharsets.UTF_8);
        return text.indexOf(0xFFFD) < 0 ? text : new String(value, StandardCharsets.ISO_8859_1);
    }

    /**
     * Prepares a request. Nothing is sent before the stream's first write.
     *
     * @param busy whether so many requests are in flight that sending them in batches beats sending each at once
     */
    Stream open(RequestHead head, Listener listener, boolean busy);

    boolean isOpen();

    /** Like {@link #isOpen}, but looks at the socket if nobody else has been watching it. */
    default boolean checkOpen() {
        return isOpen();
    }

    /** Runs the action once the socket has closed, even if that has happened already. */
    void onClose(Runnable action);

    /** Runs the action if the server sends stray bytes, which this engine cannot always keep out of the next response. */
    default void onStrayBytes(Runnable action) {}

    void close();

    default void close(CloseReason reason) {
        close();
    }

    /** Null unless it shares its connection with other wires. */
    default @Nullable Shared shared() {
        return null;
    }

    /** A connection that has several wires. It outlives each of them. */
    interface Shared {
        /** Null if it is full, or takes no requests. */
        @Nullable
        Wire newWire();

        /** Once this is false, it stays so. */
        boolean takesRequests();

        void retireAt(long time);
    }

    /** One request. Calls made after its response has ended do nothing. */
    interface Stream {
        /** Sends body bytes, after the head if this is the first write. The next waits for {@link Listener#onWritten}. */
        void write(byte[] bytes, boolean last);

        /** Lets this many more body bytes arrive. At first, {@code RESPONSE_WINDOW_BYTES} may. */
        void widenWindow(int bytes);

        /**
         * Blocks for the next bytes of the response, and gives their events to the listener on this thread. Closing the
         * wire or an interrupt ends the wait. Returns false, at once, if this thread cannot do the reading.
         *
         * @param stillWaiting asked once no other thread can deliver an event; if it says no, nothing is read
         */
        default boolean readHere(BooleanSupplier stillWaiting) {
            return false;
        }

        /** Makes sure that the request goes on although its caller does no I/O. */
        default void readInBackground() {}
    }

    /** Events of one request, on any thread, one at a time. None may block. */
    interface Listener {
        void onWritten();

        /** Bytes moved, although that may complete neither a write nor a part of the response. */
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
