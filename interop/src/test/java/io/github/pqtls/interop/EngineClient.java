package io.github.pqtls.interop;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;

/** Drives an SSLEngine as its Javadoc says, asking for the status before each step as the JDK's HTTP client does. */
final class EngineClient implements AutoCloseable {
    static final ThreadLocal<Boolean> IN_TASK = ThreadLocal.withInitial(() -> false);

    final SSLEngine engine;
    final Socket socket;

    private final ByteBuffer arrived;
    private final ByteBuffer plain;

    EngineClient(Run run, SSLContext context, String host, int port) throws IOException {
        engine = context.createSSLEngine(host, port);
        engine.setUseClientMode(true);
        run.held = engine;
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout(20_000);
        // The JDK's engine raises its limit when it sees a larger record.
        arrived = ByteBuffer.allocate(2 * engine.getSession().getPacketBufferSize())
                .flip();
        plain = ByteBuffer.allocate(2 * engine.getSession().getApplicationBufferSize());
    }

    void handshake() throws IOException {
        engine.beginHandshake();
        int finished = 0;
        while (engine.getHandshakeStatus() != HandshakeStatus.NOT_HANDSHAKING) {
            SSLEngineResult result = step();
            finished += result != null && result.getHandshakeStatus() == HandshakeStatus.FINISHED ? 1 : 0;
        }
        if (finished != 1) {
            throw new IllegalStateException("FINISHED came " + finished + " times");
        }
    }

    /** Returns the first line of the answer. */
    String get() throws IOException {
        handshake();
        wrap(US_ASCII.encode("GET / HTTP/1.0\r\n\r\n"));
        while (plain.position() == 0) {
            SSLEngineResult result = step();
            if (result != null && result.getStatus() == Status.CLOSED && plain.position() == 0) {
                return "closed";
            }
        }
        return new String(plain.array(), 0, plain.position(), US_ASCII)
                .lines()
                .findFirst()
                .orElseThrow();
    }

    SSLEngineResult wrap(ByteBuffer bytes) throws IOException {
        ByteBuffer record = ByteBuffer.allocate(engine.getSession().getPacketBufferSize());
        SSLEngineResult result = engine.wrap(bytes, record);
        socket.getOutputStream().write(record.array(), 0, record.position());
        return result;
    }

    /** Null for a task. */
    SSLEngineResult step() throws IOException {
        if (Thread.interrupted()) {
            throw new InterruptedIOException();
        }
        if (engine.getHandshakeStatus() == HandshakeStatus.NEED_TASK) {
            IN_TASK.set(true);
            engine.getDelegatedTask().run();
            IN_TASK.remove();
            return null;
        }
        if (engine.getHandshakeStatus() == HandshakeStatus.NEED_WRAP) {
            return wrap(ByteBuffer.allocate(0));
        }
        SSLEngineResult result = engine.unwrap(arrived, plain);
        if (result.getStatus() == Status.BUFFER_UNDERFLOW) {
            arrived.compact();
            int count = socket.getInputStream().read(arrived.array(), arrived.position(), arrived.remaining());
            arrived.position(arrived.position() + Math.max(0, count)).flip();
            if (count < 0) {
                engine.closeInbound();
            }
        }
        return result;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
