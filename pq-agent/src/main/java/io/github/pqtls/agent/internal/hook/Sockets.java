package io.github.pqtls.agent.internal.hook;

import io.github.pqtls.internal.policy.RefusalException;
import java.io.FileDescriptor;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The open outbound connections that have a tap. All of the JDK's sockets and channels pass through these methods. */
public final class Sockets {
    private record Block(long address) implements Tap.Bytes {
        @Override
        public ByteBuffer part(long offset, int mostBytes) {
            return Internals.copy(address + offset, mostBytes);
        }
    }

    /** An array of iovecs. */
    private record Vector(long array) implements Tap.Bytes {
        long length(int count) {
            long length = 0;
            for (int i = 0; i < count; i++) {
                length += Internals.word(array, 2 * i + 1);
            }
            return length;
        }

        @Override
        public ByteBuffer part(long offset, int mostBytes) {
            long within = offset;
            for (int i = 0; ; i++) {
                long length = Internals.word(array, 2 * i + 1);
                if (within < length) {
                    return Internals.copy(
                            Internals.word(array, 2 * i) + within, (int) Math.min(mostBytes, length - within));
                }
                within -= length;
            }
        }
    }

    final Set<NettyChannel> ofNetty = ConcurrentHashMap.newKeySet();
    final Tunnels tunnels;
    private final Map<FileDescriptor, Tap> taps = new ConcurrentHashMap<>();

    /** Tells an inbound connection from an outbound one, after its listener has closed. */
    private final BitSet closedServerPorts = new BitSet();

    private final Watch watch;

    public Sockets(Watch watch) {
        this.watch = watch;
        this.tunnels = new Tunnels(watch);
    }

    void connecting(FileDescriptor socket, InetAddress address, int port) {
        String library = Callers.name();
        if (library != null) {
            taps.put(socket, watch.tap(new InetSocketAddress(address, port), library));
        }
    }

    void writing(FileDescriptor socket, long address, int length, boolean vector) throws RefusalException {
        Tap tap = taps.get(socket);
        if (tap == null) {
            return;
        }
        if (vector) {
            Vector bytes = new Vector(address);
            tap.writing(bytes, bytes.length(length), watch);
        } else {
            tap.writing(new Block(address), length, watch);
        }
    }

    void wrote(long count, FileDescriptor socket) {
        Tap tap = taps.get(socket);
        if (tap != null) {
            tap.wrote(count);
        }
    }

    void read(long count, FileDescriptor socket, long address, boolean vector) throws RefusalException {
        Tap tap = count > 0 ? taps.get(socket) : null;
        if (tap != null && tap.wantsReads()) {
            tap.read(vector ? new Vector(address) : new Block(address), count, watch);
        }
    }

    void sendingFile(FileDescriptor target) throws RefusalException {
        Tap tap = taps.get(target);
        if (tap != null) {
            tap.sendingFile(watch);
        }
    }

    @Nullable
    RefusalException refusal(FileDescriptor socket) {
        Tap tap = taps.get(socket);
        return tap == null ? null : tap.refusal();
    }

    void closing(FileDescriptor socket) {
        Tap tap = taps.get(socket);
        if (tap != null) {
            tap.settle(watch, true);
            return;
        }
        int port = Internals.localPort(socket);
        // Later JDKs close datagram sockets here too, whose ports would soon be all there are.
        if (port > 0 && !wasServerPort(port) && Callers.name() != null) {
            synchronized (closedServerPorts) {
                closedServerPorts.set(port);
            }
        }
    }

    /** Only now, since a socket that is open and has no tap is taken for native code's. */
    void closed(FileDescriptor socket) {
        taps.remove(socket);
    }

    public void settleSilent(boolean exiting) {
        for (Tap tap : taps.values()) {
            tap.settle(watch, exiting);
        }
        for (NettyChannel channel : ofNetty) {
            Objects.requireNonNull(channel.tap()).settle(watch, exiting);
        }
        tunnels.settleSilent(exiting);
    }

    /** The numbers of the descriptors that have a tap. */
    BitSet tapped() {
        BitSet numbers = new BitSet();
        for (FileDescriptor socket : taps.keySet()) {
            numbers.set(Math.max(0, Internals.number(socket)));
        }
        for (NettyChannel channel : ofNetty) {
            numbers.set(channel.number());
        }
        return numbers;
    }

    boolean wasServerPort(int port) {
        synchronized (closedServerPorts) {
            return closedServerPorts.get(port);
        }
    }
}
