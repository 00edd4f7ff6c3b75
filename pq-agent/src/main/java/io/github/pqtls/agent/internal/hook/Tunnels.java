package io.github.pqtls.agent.internal.hook;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.pqtls.internal.evidence.Sighting;
import io.github.pqtls.internal.policy.RefusalException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tunnels through a proxy that is itself reached over TLS. The socket shows only that outer TLS, so these are seen in its
 * clear text: followed in the JDK's SSLSocket, and in an SSLEngine only noticed.
 */
final class Tunnels {
    /** "CONNECT " */
    private static final long CONNECT = 0x434F4E4E45435420L;

    /** Our SDK clients reach a proxy through this class. They judge and count what is inside their tunnels. */
    private static final String OUR_LINK = ".pqtls.internal.net.TlsLink";

    private static final class Request {
        static final int LONGEST = 300;
        static final Pattern LINE = Pattern.compile("CONNECT ([\\w.:\\[\\]-]{1,255}):(\\d{1,5}) HTTP/1");
    }

    private final Watch watch;
    private final Map<Socket, Tap> taps = new ConcurrentHashMap<>();

    /** An engine is offered the same bytes until its handshake has ended. */
    private final Set<Object> noticed = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    Tunnels(Watch watch) {
        this.watch = watch;
    }

    void encrypting(Socket socket, byte @Nullable [] bytes, int offset, int length) throws RefusalException {
        // The socket has not checked its arguments yet.
        if (bytes == null || length <= 0 || offset < 0 || offset > bytes.length - length) {
            return;
        }
        Tap tap = taps.isEmpty() ? null : taps.get(socket);
        if (tap == null && bytes[offset] == 'C' && target(ByteBuffer.wrap(bytes, offset, length)) != null) {
            tap = watch.tap(new InetSocketAddress(socket.getInetAddress(), socket.getPort()), library());
            taps.put(socket, tap);
        }
        if (tap != null) {
            tap.writing((from, most) -> ByteBuffer.wrap(bytes, offset + (int) from, most), length, watch);
            tap.wrote(length);
        }
    }

    void decrypted(int count, Socket socket, byte[] bytes, int offset) throws RefusalException {
        Tap tap = count <= 0 || taps.isEmpty() ? null : taps.get(socket);
        if (tap != null && tap.wantsReads()) {
            tap.read((from, most) -> ByteBuffer.wrap(bytes, offset + (int) from, most), count, watch);
        }
    }

    void wrapping(Object engine, ByteBuffer @Nullable [] sources, int offset) throws RefusalException {
        ByteBuffer first = sources == null || offset < 0 || offset >= sources.length ? null : sources[offset];
        InetSocketAddress target = first == null ? null : target(first);
        if (target != null && !noticed.contains(engine)) {
            if (!StackWalker.getInstance()
                    .walk(frames ->
                            frames.anyMatch(frame -> frame.getClassName().endsWith(OUR_LINK)))) {
                watch.policy.unreadable(watch.peer(target, library()), Sighting.Cause.UNREADABLE);
            }
            noticed.add(engine);
        }
    }

    /** No hook tells when one of these closes. */
    void settleSilent(boolean exiting) {
        taps.entrySet().removeIf(tunnel -> {
            boolean closed = tunnel.getKey().isClosed();
            tunnel.getValue().settle(watch, exiting || closed);
            return closed;
        });
    }

    private static @Nullable InetSocketAddress target(ByteBuffer bytes) {
        if (bytes.remaining() < Long.BYTES
                || bytes.get(bytes.position()) != 'C'
                || bytes.slice().getLong() != CONNECT) {
            return null;
        }
        Matcher line = Request.LINE.matcher(
                ISO_8859_1.decode(bytes.slice(bytes.position(), Math.min(bytes.remaining(), Request.LONGEST))));
        return line.lookingAt()
                ? InetSocketAddress.createUnresolved(line.group(1), Math.min(65_535, Integer.parseInt(line.group(2))))
                : null;
    }

    private static String library() {
        return Objects.requireNonNullElse(Callers.name(), "");
    }
}
