package io.github.pqtls.internal.engine.crt;

import io.github.pqtls.internal.Limits;
import io.github.pqtls.internal.net.Channels;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.DuplexChannel;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Copies TLS bytes between the server's socket, where it sits behind the gate, and the CRT's, with back-pressure. */
final class Bridge extends ChannelInboundHandlerAdapter {
    /**
     * The CRT buffers response headers without limit, in native memory. So the server is not read once it is this far
     * ahead of the last thing that the CRT reported.
     */
    private static final int MOST_UNREPORTED = 4 * Limits.RESPONSE_HEADER_BYTES;

    /**
     * The CRT must not learn of a close while a request is being started (see CrtStream). So what may be a close_notify
     * waits this long for the end of the stream, which is passed on under the lock.
     */
    private static final long GOODBYE_WAIT = TimeUnit.MILLISECONDS.toNanos(2);

    /** An encrypted TLS 1.3 alert: a header, two bytes, their type and a tag. Two bytes of data look the same. */
    private static final int ALERT_BYTES = 5 + 2 + 1 + 16;

    /** What the request on the wire wants to know. Called on the event loop. */
    interface Observer {
        void onUploadProgress();

        void onFarAhead();
    }

    /** Guards every call into this connection's native objects. */
    final Object lock = new Object();

    private final Channel server;
    private final AtomicLong unreported = new AtomicLong();
    private volatile @Nullable Channel crt;
    private volatile @Nullable Observer observer;
    private volatile @Nullable Throwable fault;

    Bridge(Channel server) {
        this.server = server;
    }

    Channel server() {
        return server;
    }

    void join(Channel local) {
        crt = local;
        local.pipeline().addLast(new FromCrt());
        if (!server.isActive()) {
            Channels.close(local);
        }
    }

    void observe(@Nullable Observer next) {
        observer = next;
    }

    /** The CRT has made sense of what it was sent so far. */
    void reported() {
        if (unreported.getAndSet(0) > MOST_UNREPORTED) {
            Channels.later(server, this::regulate);
        }
    }

    /** The CRT sees only that its local socket closed. This gives the real socket's failure, if it had one. */
    Throwable explain(IOException seenByCrt) {
        Throwable real = fault;
        return real != null ? real : seenByCrt;
    }

    /** Tells the server that nothing more will be sent, while its response can still arrive. */
    void endUpload() {
        var unused = ((DuplexChannel) server).shutdownOutput();
    }

    void close() {
        Channels.close(server);
        Channel local = crt;
        if (local != null) {
            Channels.close(local);
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        Channel local = crt;
        if (local == null) {
            bytes.release();
            exceptionCaught(context, new IOException("the server spoke before the ClientHello, so it is not TLS"));
            return;
        }
        boolean farAhead = unreported.addAndGet(bytes.readableBytes()) > MOST_UNREPORTED;
        boolean maybeGoodbye = endsLikeAnAlert(bytes);
        var unused = local.write(bytes, local.voidPromise());
        if (maybeGoodbye) {
            Channels.after(server, GOODBYE_WAIT, local::flush);
        } else {
            local.flush();
        }
        regulate();
        Observer current = observer;
        if (farAhead && current != null) {
            current.onFarAhead();
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        regulate();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        Channel local;
        synchronized (lock) {
            local = crt;
        }
        if (local != null) {
            // Only half closed: a full close could reset the socket, and lose the end of a response in it.
            local.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(flushed -> {
                var unused = ((DuplexChannel) local).shutdownOutput();
            });
            regulate();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        fault = cause;
        Channels.close(server);
    }

    private static boolean endsLikeAnAlert(ByteBuf bytes) {
        int start = bytes.writerIndex() - ALERT_BYTES;
        return start >= bytes.readerIndex()
                && bytes.getInt(start) == 0x17030300
                && bytes.getByte(start + 4) == ALERT_BYTES - 5;
    }

    private void regulate() {
        Channel local = crt;
        if (local != null) {
            server.config().setAutoRead(local.isWritable() && unreported.get() <= MOST_UNREPORTED);
            local.config().setAutoRead(server.isWritable() || !server.isActive());
        }
    }

    private final class FromCrt extends ChannelInboundHandlerAdapter {
        // A failed write is not fatal here: a server may stop reading, and still have a response on its way.
        private final ChannelFutureListener onSent = sent -> {
            Observer current = observer;
            if (current != null && sent.isSuccess()) {
                current.onUploadProgress();
            }
        };

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            server.writeAndFlush(message).addListener(onSent);
        }

        @Override
        public void channelWritabilityChanged(ChannelHandlerContext context) {
            regulate();
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            Channels.close(server);
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            Channels.close(context.channel());
        }
    }
}
