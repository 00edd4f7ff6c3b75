package io.github.pqtls.testkit.internal.net;

import java.nio.ByteBuffer;
import shaded.pqtls.io.netty.buffer.ByteBuf;
import shaded.pqtls.io.netty.buffer.ByteBufUtil;
import shaded.pqtls.io.netty.channel.ChannelDuplexHandler;
import shaded.pqtls.io.netty.channel.ChannelHandlerContext;
import shaded.pqtls.io.netty.channel.ChannelPromise;

/** A firewall or NAT that stops passing the client's bytes: after a large ClientHello, or once the flow was idle. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Middlebox extends ChannelDuplexHandler {
    /** A record header and a handshake header, whose last three bytes are the ClientHello's length. */
    private static final int HEADERS = 9;

    private final Connection connection;
    private final PathOptions options;
    private final ByteBuffer start = ByteBuffer.allocate(HEADERS);
    private long lastTraffic = System.nanoTime();
    private boolean forgotten;
    private boolean helloTooLarge;

    public Middlebox(Connection connection, PathOptions options) {
        this.connection = connection;
        this.options = options;
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        noteTraffic();
        measureHello(bytes);
        if (!forgotten && !helloTooLarge) {
            ctx.fireChannelRead(bytes);
            return;
        }
        bytes.release();
        if (forgotten && options.resetNanos() > 0) {
            connection.reset();
        }
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
        noteTraffic();
        ctx.write(message, promise);
    }

    private void noteTraffic() {
        long limit = Math.max(options.silentDropNanos(), options.resetNanos());
        long now = System.nanoTime();
        forgotten |= limit > 0 && now - lastTraffic > limit;
        lastTraffic = now;
    }

    private void measureHello(ByteBuf bytes) {
        if (options.maxClientHelloSize() > 0 && start.hasRemaining()) {
            start.put(ByteBufUtil.getBytes(
                    bytes, bytes.readerIndex(), Math.min(start.remaining(), bytes.readableBytes())));
            helloTooLarge =
                    !start.hasRemaining() && HEADERS + (start.getInt(5) & 0xffffff) > options.maxClientHelloSize();
        }
    }
}
