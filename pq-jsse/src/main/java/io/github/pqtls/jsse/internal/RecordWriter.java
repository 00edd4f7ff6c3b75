package io.github.pqtls.jsse.internal;

import io.github.pqtls.internal.tls.Session;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;

/** Encrypts and sends a socket's records. One thread at a time may use it. */
final class RecordWriter {
    static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    /** Most calls and handshakes fit this size. */
    static final int SMALL = 4096;

    private final Socket socket;
    private final SSLEngine engine;
    private ByteBuffer record = ByteBuffer.allocate(SMALL);

    RecordWriter(Socket socket, SSLEngine engine) {
        this.socket = socket;
        this.engine = engine;
    }

    void write(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            SSLEngineResult result = send(bytes);
            if (result.bytesConsumed() + result.bytesProduced() == 0) {
                throw new SocketException("The TLS connection is closed.");
            }
        }
    }

    /** Sends all that the engine has to say of its own accord. */
    void sendQueued() throws IOException {
        SSLEngineResult result;
        do {
            result = send(NOTHING);
        } while (result.bytesProduced() > 0);
    }

    /** Sends what the engine makes of these bytes, which is at most one record of them. */
    SSLEngineResult send(ByteBuffer bytes) throws IOException {
        SSLEngineResult result = engine.wrap(bytes, record.clear());
        if (result.getStatus() == SSLEngineResult.Status.BUFFER_OVERFLOW) {
            record = ByteBuffer.allocate(Session.LARGEST_RECORD);
            result = engine.wrap(bytes, record);
        }
        if (record.position() > 0) {
            OutputStream out = socket.getOutputStream();
            out.write(record.array(), 0, record.position());
            // A socket of the application's own may buffer.
            out.flush();
        }
        return result;
    }
}
