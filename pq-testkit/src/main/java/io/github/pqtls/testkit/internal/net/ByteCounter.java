package io.github.pqtls.testkit.internal.net;

import shaded.pqtls.io.netty.buffer.ByteBuf;
import shaded.pqtls.io.netty.channel.ChannelDuplexHandler;
import shaded.pqtls.io.netty.channel.ChannelHandlerContext;
import shaded.pqtls.io.netty.channel.ChannelPromise;

/** Counts TLS bytes on the server's side of the path. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class ByteCounter extends ChannelDuplexHandler {
    private final Ledger ledger;

    public ByteCounter(Ledger ledger) {
        this.ledger = ledger;
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        ledger.bytes(((ByteBuf) message).readableBytes(), 0);
        ctx.fireChannelRead(message);
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
        ledger.bytes(0, ((ByteBuf) message).readableBytes());
        ctx.write(message, promise);
    }
}
