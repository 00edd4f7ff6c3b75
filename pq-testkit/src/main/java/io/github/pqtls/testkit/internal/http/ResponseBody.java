package io.github.pqtls.testkit.internal.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Objects;

/** A streamed response body: chunked, or of a declared length. */
final class ResponseBody extends OutputStream {
    static final long CHUNKED = -1;
    private static final int BUFFER = 32 * 1024;

    private final Outflow outflow;
    private final long declared;
    private final boolean suppressed;
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private long written;
    private boolean closed;

    /** A suppressed body, as for HEAD, accepts bytes and sends none. */
    ResponseBody(Outflow outflow, long declared, boolean suppressed) {
        this.outflow = outflow;
        this.declared = declared;
        this.suppressed = suppressed;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        if (closed) {
            throw new IOException("The response has ended");
        }
        if (declared != CHUNKED && written + length > declared) {
            throw new IOException("The body exceeds its Content-Length of " + declared
                    + "; use writeRaw to send a malformed response");
        }
        written += length;
        for (int done = 0; done < length && !suppressed; ) {
            int count = Math.min(length - done, BUFFER - buffer.size());
            buffer.write(bytes, offset + done, count);
            done += count;
            if (buffer.size() == BUFFER || written == declared) {
                flush();
            }
        }
    }

    @Override
    public void flush() throws IOException {
        if (buffer.size() == 0) {
            return;
        }
        byte[] bytes = buffer.toByteArray();
        buffer.reset();
        if (declared == CHUNKED) {
            byte[] size = (Integer.toHexString(bytes.length) + "\r\n").getBytes(US_ASCII);
            bytes = ByteBuffer.allocate(size.length + bytes.length + 2)
                    .put(size)
                    .put(bytes)
                    .put((byte) '\r')
                    .put((byte) '\n')
                    .array();
        }
        outflow.send(bytes);
    }

    @Override
    public void close() throws IOException {
        if (closed) {
            return;
        }
        closed = true;
        flush();
        if (declared == CHUNKED && !suppressed) {
            outflow.send("0\r\n\r\n".getBytes(US_ASCII));
        }
    }

    boolean isShort() {
        return !suppressed && written < declared;
    }
}
