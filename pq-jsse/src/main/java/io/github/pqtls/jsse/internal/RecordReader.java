package io.github.pqtls.jsse.internal;

import io.github.pqtls.internal.gate.Records;
import io.github.pqtls.internal.tls.Session;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLException;

/** Receives and decrypts a socket's records. One thread at a time may use it, and a timeout loses no byte. */
final class RecordReader {

    private final Socket socket;
    private final SSLEngine engine;
    private ByteBuffer arrived = ByteBuffer.allocate(RecordWriter.SMALL).flip();
    private ByteBuffer plain = ByteBuffer.allocate(RecordWriter.SMALL).flip();

    RecordReader(Socket socket, SSLEngine engine) {
        this.socket = socket;
        this.engine = engine;
    }

    /** What has been decrypted and not yet taken. */
    ByteBuffer plain() {
        return plain;
    }

    boolean hasWholeRecord() {
        return Records.hasWhole(arrived);
    }

    /** Whether the connection would be cut short if it ended here. */
    boolean isWithinRecord() {
        return arrived.hasRemaining();
    }

    static void checkSize(int record) throws SSLException {
        if (record > Session.LARGEST_RECORD) {
            throw new SSLException("the server sent a record that is not valid");
        }
    }

    /**
     * Waits for more of the next record, and returns false at the end of the stream. It takes no byte beyond that, because
     * whoever gave the socket may watch it for more, or go on using it after TLS.
     */
    boolean receive() throws IOException {
        int size = Records.nextSize(arrived);
        checkSize(size);
        arrived = size > arrived.capacity()
                ? ByteBuffer.allocate(Session.LARGEST_RECORD).put(arrived).flip()
                : arrived.compact().flip();
        int count = socket.getInputStream().read(arrived.array(), arrived.limit(), size - arrived.limit());
        arrived.limit(arrived.limit() + Math.max(0, count));
        return count >= 0;
    }

    /** Drops records up to the next alert, which only TLS 1.2 marks as such. */
    void skipThroughAlert() throws IOException {
        for (boolean alert = false; !alert; arrived.position(arrived.limit())) {
            while (!hasWholeRecord()) {
                if (!receive()) {
                    return;
                }
            }
            alert = arrived.get(arrived.position()) == Records.ALERT;
        }
    }

    /** Shows the engine what has arrived. All earlier plain text must have been taken. */
    SSLEngineResult decrypt() throws SSLException {
        if (plain.capacity() < Math.min(Records.nextSize(arrived), Session.LARGEST_RECORD)) {
            plain = ByteBuffer.allocate(Session.LARGEST_RECORD);
        }
        try {
            return engine.unwrap(arrived, plain.clear());
        } finally {
            plain.flip();
        }
    }
}
