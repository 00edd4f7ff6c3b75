package io.github.pqtls.testkit;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One request and its answer, valid until the handler returns. Reads and writes block, with back-pressure. Once the
 * client has gone, the streams throw {@code IOException} and the methods that write throw {@code UncheckedIOException}.
 */
public interface TestExchange {
    /** The request method. */
    String method();

    /** The request target as it was sent, not decoded. */
    String target();

    /** The first value of a header, decoded as UTF-8. The name's case does not matter. */
    Optional<String> header(String name);

    /** A header's values, one for each line that carried it, decoded as UTF-8. */
    List<String> headers(String name);

    /**
     * The request body without its chunk framing. The first read sends {@code 100 Continue} if the client expects it.
     * What the handler leaves unread is discarded when it returns.
     */
    InputStream body();

    /** The connection as it is now; its request count includes this request. */
    ServerConnection connection();

    /**
     * Sends a whole response and sets its {@code Content-Length}. HEAD gets no body, and keeps a length given in the
     * headers. The header {@code Connection: close} closes the connection afterwards.
     */
    void respond(int status, Map<String, String> headers, byte[] body);

    /**
     * Sends a response's head and returns its body, chunked unless the headers give a {@code Content-Length}.
     * {@code flush()} sends what was written and {@code close()} ends the response. Ending it short of its length
     * closes the connection.
     */
    OutputStream respondStreaming(int status, Map<String, String> headers);

    /**
     * Sends bytes straight into the TLS stream: a 1xx, a truncated or malformed response, or a whole one, after which
     * the connection stays usable.
     */
    void writeRaw(byte[] bytes);

    /** Closes the connection in order, after what was written. */
    void closeConnection();

    /** Aborts the connection with a TCP RST, after giving what was written up to two seconds to leave. */
    void resetConnection();

    /**
     * Stalls until the client goes away or the endpoint closes. It reads no body, so an upload stalls too; a client
     * that leaves behind more than 256 KiB of unread body goes unnoticed.
     */
    void awaitDisconnect();

    /** Reads the body and answers with the built-in AWS services. */
    void serveAws();
}
