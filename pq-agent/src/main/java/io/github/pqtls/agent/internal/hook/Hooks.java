package io.github.pqtls.agent.internal.hook;

import io.github.pqtls.internal.policy.RefusalException;
import io.github.pqtls.internal.tls.Target;
import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Passes each hook's call on. Nothing but a refusal leaves these methods. */
final class Hooks extends PqTlsHooks {
    /** The states of a Netty pipeline that needs no tap, and of one that could not be given one. */
    private enum Untapped {
        NOT_NEEDED,
        FAULT
    }

    private final Watch watch;
    private final Sockets sockets;
    private final Tunnels tunnels;
    private final Runnable upgrade;

    private Hooks(Watch watch, Sockets sockets, Runnable upgrade) {
        this.upgrade = upgrade;
        this.watch = watch;
        this.sockets = sockets;
        this.tunnels = sockets.tunnels;
    }

    static void activate(Watch watch, Sockets sockets, Runnable upgrade) {
        hooks = new Hooks(watch, sockets, upgrade);
    }

    @Override
    public void connecting(FileDescriptor socket, InetAddress address, int port) throws IOException {
        try {
            sockets.connecting(socket, address, port);
        } catch (Throwable e) {
            watch.failed(e);
        }
    }

    @Override
    public void writing(FileDescriptor socket, long address, int length, boolean vector) throws IOException {
        try {
            sockets.writing(socket, address, length, vector);
        } catch (Throwable e) {
            watch.failed(e);
        }
    }

    @Override
    public void wrote(long count, FileDescriptor socket) {
        try {
            sockets.wrote(count, socket);
        } catch (Throwable e) {
            watch.doubt(e);
        }
    }

    @Override
    public void read(long count, FileDescriptor socket, long address, boolean vector) throws IOException {
        try {
            sockets.read(count, socket, address, vector);
        } catch (Throwable e) {
            watch.failed(e);
        }
    }

    @Override
    public void sendingFile(FileDescriptor target) throws IOException {
        try {
            sockets.sendingFile(target);
        } catch (Throwable e) {
            watch.failed(e);
        }
    }

    @Override
    public void closing(FileDescriptor socket) {
        try {
            sockets.closing(socket);
        } catch (Throwable e) {
            watch.doubt(e);
        }
    }

    @Override
    public void closed(FileDescriptor socket) {
        sockets.closed(socket);
    }

    /** A socket turns any failure into a SocketException, which clients take for a passing fault of the network. */
    @Override
    public Throwable readFailed(Throwable failure, FileDescriptor socket) {
        RefusalException refusal = socket == null ? null : sockets.refusal(socket);
        return refusal != null ? refusal : failure;
    }

    @Override
    public void encrypting(Object socket, byte[] bytes, int offset, int length) throws IOException {
        try {
            tunnels.encrypting((Socket) socket, bytes, offset, length);
        } catch (Throwable e) {
            watch.failed(e);
        }
    }

    @Override
    public void decrypted(int count, Object socket, byte[] bytes, int offset) throws IOException {
        try {
            tunnels.decrypted(count, (Socket) socket, bytes, offset);
        } catch (Throwable e) {
            watch.failed(e);
        }
    }

    @Override
    public void wrapping(Object engine, ByteBuffer @Nullable [] sources, int offset) throws IOException {
        try {
            tunnels.wrapping(engine, sources, offset);
        } catch (Throwable e) {
            watch.failed(e);
        }
    }

    @Override
    public void choosingTls() {
        try {
            upgrade.run();
        } catch (Throwable e) {
            watch.doubt(e);
        }
    }

    @Override
    public String nameForSni(String host) {
        return watch.policy.upgrades() && !Target.fitsSni(host) ? "unnamed.invalid" : host;
    }

    @Override
    public Object nettyState(@Nullable Object state, Object context) {
        try {
            Object known = state != null ? state : NettyChannel.of(context, watch, sockets);
            return known != null ? known : Untapped.NOT_NEEDED;
        } catch (Throwable e) {
            watch.doubt(e);
            return Untapped.FAULT;
        }
    }

    @Override
    public boolean nettyConnecting(Object state, SocketAddress address, Object promise) {
        if (state == Untapped.FAULT && watch.policy.refuses()) {
            throw new IllegalStateException(
                    "The pq-tls agent cannot watch this Netty channel, so pqtls.guard=refuse does not let it connect.");
        }
        try {
            if (state instanceof NettyChannel channel) {
                channel.connecting(address);
            }
            return false;
        } catch (Throwable e) {
            return refused(state, e, null, promise);
        }
    }

    @Override
    public boolean nettyWriting(Object state, Object message, Object promise) {
        try {
            if (state instanceof NettyChannel channel) {
                channel.writing(message);
            }
            return false;
        } catch (Throwable e) {
            return refused(state, e, message, promise);
        }
    }

    @Override
    public boolean nettyRead(Object state, Object message) {
        try {
            if (state instanceof NettyChannel channel) {
                channel.read(message);
            }
            return false;
        } catch (Throwable e) {
            return refused(state, e, message, null);
        }
    }

    @Override
    public void nettyUnregistered(Object state) {
        try {
            if (state instanceof NettyChannel channel) {
                channel.unregistered();
            }
        } catch (Throwable e) {
            watch.doubt(e);
        }
    }

    /** Clients expect a handshake to fail through its promise. Without this, some report only a closed channel, or hang. */
    @Override
    public void nettyTlsFailing(Object handler, Object context, Throwable failure) {
        if (!(failure instanceof RefusalException)) {
            return;
        }
        try {
            for (Class<?> type = handler.getClass(); type != null; type = type.getSuperclass()) {
                for (Method method : type.getDeclaredMethods()) {
                    if (method.getName().equals("setHandshakeFailure") && method.getParameterCount() == 2) {
                        method.setAccessible(true);
                        method.invoke(handler, context, failure);
                        return;
                    }
                }
            }
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            // The connection is refused all the same, and the exception goes on through the pipeline.
        }
    }

    /** The SDK would retry an IOException, also as a cause. */
    @Override
    public void crtCalling(Object destination) {
        try {
            try {
                watch.crt.calling(destination);
            } catch (Throwable e) {
                watch.failed(e);
            }
        } catch (RefusalException refusal) {
            throw new SecurityException(refusal.getMessage());
        }
    }

    private boolean refused(Object channel, Throwable failure, @Nullable Object message, @Nullable Object promise) {
        try {
            watch.failed(failure);
            return false;
        } catch (RefusalException refusal) {
            try {
                ((NettyChannel) channel).refuse(refusal, message, promise);
            } catch (Throwable e) {
                watch.doubt(e);
            }
            return true;
        }
    }
}
