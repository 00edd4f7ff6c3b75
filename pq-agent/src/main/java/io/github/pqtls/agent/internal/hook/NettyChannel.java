package io.github.pqtls.agent.internal.hook;

import io.github.pqtls.internal.policy.RefusalException;
import java.lang.reflect.Method;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A client's TCP channel on one of Netty's native transports, which go round the JDK's sockets. It is seen at the head of
 * its pipeline, which is the same for epoll, kqueue and io_uring, and in every shaded copy. Its event loop calls it.
 */
final class NettyChannel {
    /** Enough for a ClientHello. */
    private static final int MOST_EARLY_BYTES = 128 * 1024;

    /** The methods of one copy of Netty. They are its interfaces', since the classes need not be public. */
    private static final class Api {
        private final String root;
        private final ClassLoader loader;
        final Class<?> channelType;
        final Class<?> socketType;
        final Class<?> bufferType;
        final Method channel;
        final Method readerIndex;
        final Method readableBytes;
        final Method getBytes;

        Api(Class<?> head) throws ReflectiveOperationException {
            root = head.getName().substring(0, head.getName().lastIndexOf("channel.DefaultChannelPipeline"));
            loader = head.getClassLoader();
            channelType = type("channel.Channel");
            socketType = type("channel.socket.SocketChannel");
            bufferType = type("buffer.ByteBuf");
            channel = type("channel.ChannelHandlerContext").getMethod("channel");
            readerIndex = bufferType.getMethod("readerIndex");
            readableBytes = bufferType.getMethod("readableBytes");
            getBytes = bufferType.getMethod("getBytes", int.class, byte[].class);
        }

        Class<?> type(String name) throws ClassNotFoundException {
            return Class.forName(root + name, false, loader);
        }
    }

    private static final ClassValue<Api> APIS = new ClassValue<>() {
        @Override
        protected Api computeValue(Class<?> head) {
            try {
                return new Api(head);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
    };

    private final Watch watch;
    private final Sockets sockets;
    private final Api api;
    private final Object context;
    private final Object channel;
    private final int number;

    /** With TCP Fast Open, a client writes before it connects. */
    private final List<ByteBuffer> early = new ArrayList<>(0);

    private int earlyBytes;
    private volatile @Nullable Tap tap;

    private NettyChannel(Watch watch, Sockets sockets, Api api, Object context, Object channel, int number) {
        this.watch = watch;
        this.sockets = sockets;
        this.api = api;
        this.context = context;
        this.channel = channel;
        this.number = number;
    }

    /** Null for any other channel, such as one on the JDK's sockets or a server's. */
    static @Nullable NettyChannel of(Object context, Watch watch, Sockets sockets) throws ReflectiveOperationException {
        Api api = APIS.get(context.getClass());
        Object channel = Internals.call(api.channel, context);
        if (!api.socketType.isInstance(channel)
                || !isUnix(channel.getClass())
                || api.channelType.getMethod("parent").invoke(channel) != null) {
            return null;
        }
        Object descriptor = api.type("channel.unix.UnixChannel").getMethod("fd").invoke(channel);
        int number = (Integer)
                api.type("channel.unix.FileDescriptor").getMethod("intValue").invoke(descriptor);
        return new NettyChannel(watch, sockets, api, context, channel, number);
    }

    /** By name, since an application on NIO may lack that interface. */
    private static boolean isUnix(@Nullable Class<?> type) {
        if (type == null) {
            return false;
        }
        for (Class<?> implemented : type.getInterfaces()) {
            if (implemented.getName().endsWith(".channel.unix.UnixChannel")) {
                return true;
            }
        }
        return isUnix(type.getSuperclass());
    }

    int number() {
        return number;
    }

    @Nullable
    Tap tap() {
        return tap;
    }

    void connecting(SocketAddress address) throws RefusalException {
        if (tap != null || !(address instanceof InetSocketAddress remote)) {
            return;
        }
        Tap opened = watch.tap(remote, Objects.requireNonNullElse(Callers.name(), ""));
        tap = opened;
        sockets.ofNetty.add(this);
        for (ByteBuffer bytes : early) {
            write(opened, (offset, most) -> bytes.slice((int) offset, most), bytes.remaining());
        }
        early.clear();
    }

    void writing(Object message) throws RefusalException {
        Tap open = tap;
        if (!api.bufferType.isInstance(message)) {
            if (open != null) {
                open.sendingFile(watch);
            }
        } else if (open != null) {
            write(open, bytes(message), length(message));
        } else if (earlyBytes < MOST_EARLY_BYTES) {
            ByteBuffer copy = bytes(message).part(0, Math.min(length(message), MOST_EARLY_BYTES));
            earlyBytes += copy.remaining();
            early.add(copy);
        }
    }

    void read(Object message) throws RefusalException {
        Tap open = tap;
        if (open != null && open.wantsReads() && api.bufferType.isInstance(message)) {
            open.read(bytes(message), length(message), watch);
        }
    }

    /** A channel that moves to another event loop is still open. */
    void unregistered() throws ReflectiveOperationException {
        Tap open = tap;
        if (open != null && !(Boolean) api.channelType.getMethod("isOpen").invoke(channel)) {
            sockets.ofNetty.remove(this);
            open.settle(watch, true);
        }
    }

    /** Ends the channel as Netty does after a failed read or write. */
    void refuse(RefusalException refusal, @Nullable Object message, @Nullable Object promise)
            throws ReflectiveOperationException {
        try {
            if (message != null) {
                api.type("util.ReferenceCountUtil")
                        .getMethod("release", Object.class)
                        .invoke(null, message);
            }
            if (promise != null) {
                api.type("util.concurrent.Promise")
                        .getMethod("tryFailure", Throwable.class)
                        .invoke(promise, refusal);
            } else {
                api.type("channel.ChannelHandlerContext")
                        .getMethod("fireExceptionCaught", Throwable.class)
                        .invoke(context, refusal);
            }
        } finally {
            // Not through the pipeline, whose TLS handler would wait to send its close_notify.
            api.type("channel.Channel$Unsafe")
                    .getMethod("close", api.type("channel.ChannelPromise"))
                    .invoke(
                            api.channelType.getMethod("unsafe").invoke(channel),
                            api.channelType.getMethod("voidPromise").invoke(channel));
        }
    }

    private void write(Tap open, Tap.Bytes bytes, int length) throws RefusalException {
        open.writing(bytes, length, watch);
        // Netty queues the whole message, and never offers it again.
        open.wrote(length);
    }

    private int length(Object buffer) {
        return (Integer) Internals.call(api.readableBytes, buffer);
    }

    private Tap.Bytes bytes(Object buffer) {
        return (offset, most) -> {
            byte[] part = new byte[most];
            int start = (Integer) Internals.call(api.readerIndex, buffer);
            Internals.invoke(api.getBytes, buffer, start + (int) offset, part);
            return ByteBuffer.wrap(part);
        };
    }
}
