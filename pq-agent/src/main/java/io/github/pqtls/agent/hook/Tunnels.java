package io.github.pqtls.agent.hook;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.pqtls.internal.evidence.Sighting;
import io.github.pqtls.internal.policy.RefusalException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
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

    private static final class Request {
        static final int LONGEST = 300;
        static final Pattern LINE = Pattern.compile("CONNECT ([\\w.:\\[\\]-]{1,255}):(\\d{1,5}) HTTP/1");
    }

    private final Watch watch;
    private final Map<Object, Tap> taps = Collections.synchronizedMap(new WeakHashMap<>());

    /** Spares every other SSLSocket the look-up. */
    private volatile boolean any;

    Tunnels(Watch watch) {
        this.watch = watch;
    }

    void encrypting(Object socket, byte[] bytes, int offset, int length) throws RefusalException {
        boolean maybe = bytes != null
                && length >= Long.BYTES
                && offset >= 0
                && offset <= bytes.length - length
                && bytes[offset] == 'C';
        if (!maybe && !any) {
            return;
        }
        Tap tap = taps.get(socket);
        if (tap == null && maybe && target(ByteBuffer.wrap(bytes, offset, length)) != null) {
            Socket outer = (Socket) socket;
            tap = watch.tap(new InetSocketAddress(outer.getInetAddress(), outer.getPort()), library());
            synchronized (taps) {
                taps.put(socket, tap);
                any = true;
            }
        }
        if (tap != null && bytes != null && offset >= 0 && offset <= bytes.length - length) {
            tap.writing((from, most) -> ByteBuffer.wrap(bytes, offset + (int) from, most), length, watch);
            tap.wrote(length);
            forgetIfOver(socket, tap);
        }
    }

    void decrypted(int count, Object socket, byte[] bytes, int offset) throws RefusalException {
        Tap tap = any && count > 0 ? taps.get(socket) : null;
        if (tap != null) {
            tap.read((from, most) -> ByteBuffer.wrap(bytes, offset + (int) from, most), count, watch);
            forgetIfOver(socket, tap);
        }
    }

    void wrapping(ByteBuffer @Nullable [] sources, int offset) throws RefusalException {
        ByteBuffer first = sources == null || offset < 0 || offset >= sources.length ? null : sources[offset];
        InetSocketAddress target = first == null ? null : target(first);
        // Our own clients judge and count what is inside their tunnels.
        if (target != null && !library().startsWith("io.github.pqtls")) {
            watch.policy.unreadable(watch.peer(target, library()), Sighting.Cause.UNREADABLE);
        }
    }

    private void forgetIfOver(Object socket, Tap tap) {
        if (!tap.wantsWrites()) {
            synchronized (taps) {
                taps.remove(socket);
                any = !taps.isEmpty();
            }
        }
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
