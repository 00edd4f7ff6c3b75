package io.github.pqtls.jsse.internal;

import io.github.pqtls.internal.gate.Records;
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

    /** Waits for more bytes. Returns false at the end of the stream. */
    boolean receive() throws IOException {
        if (Records.nextSize(arrived) > PqSession.LARGEST_RECORD) {
            throw new SSLException("the server sent a record that is not valid");
        }
        arrived = Records.nextSize(arrived) > arrived.capacity()
                ? ByteBuffer.allocate(PqSession.LARGEST_RECORD).put(arrived).flip()
                : arrived.compact().flip();
        int count =
                socket.getInputStream().read(arrived.array(), arrived.limit(), arrived.capacity() - arrived.limit());
        arrived.limit(arrived.limit() + Math.max(0, count));
        return count >= 0;
    }

    /** Shows the engine what has arrived. All earlier plain text must have been taken. */
    SSLEngineResult decrypt() throws SSLException {
        if (plain.capacity() < Math.min(Records.nextSize(arrived), PqSession.LARGEST_RECORD)) {
            plain = ByteBuffer.allocate(PqSession.LARGEST_RECORD);
        }
        try {
            return engine.unwrap(arrived, plain.clear());
        } finally {
            plain.flip();
        }
    }
}
