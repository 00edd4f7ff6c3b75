package io.github.pqtls.testkit.internal.tls;

import java.io.IOException;
import org.bouncycastle.tls.TlsServer;
import org.bouncycastle.tls.TlsServerProtocol;
import shaded.pqtls.io.netty.buffer.ByteBuf;
import shaded.pqtls.io.netty.buffer.ByteBufUtil;
import shaded.pqtls.io.netty.buffer.Unpooled;
import shaded.pqtls.io.netty.channel.ChannelDuplexHandler;
import shaded.pqtls.io.netty.channel.ChannelHandlerContext;
import shaded.pqtls.io.netty.channel.ChannelPromise;
import shaded.pqtls.io.netty.util.ReferenceCountUtil;

/** Drives BouncyCastle's non-blocking TLS from a Netty pipeline. */
@SuppressWarnings("FutureReturnValueIgnored")
final class BouncyCastleHandler extends ChannelDuplexHandler {
    private final TlsServerProtocol protocol = new TlsServerProtocol();
    private final TlsServer server;

    BouncyCastleHandler(TlsServer server) {
        this.server = server;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext ctx) throws IOException {
        protocol.accept(server);
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        byte[] input = take(message);
        boolean failed = false;
        try {
            protocol.offerInput(input);
        } catch (IOException e) {
            // The alert that tells the client why is in the output.
            failed = true;
        }
        if (protocol.getAvailableOutputBytes() > 0) {
            ctx.writeAndFlush(output());
        }
        byte[] plaintext = new byte[protocol.getAvailableInputBytes()];
        if (plaintext.length > 0) {
            protocol.readInput(plaintext, 0, plaintext.length);
            ctx.fireChannelRead(Unpooled.wrappedBuffer(plaintext));
        }
        if (failed || protocol.isClosed()) {
            ctx.channel().close();
        }
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
        byte[] plaintext = take(message);
        try {
            protocol.writeApplicationData(plaintext, 0, plaintext.length);
            ctx.write(output(), promise);
        } catch (IOException e) {
            promise.setFailure(e);
        }
    }

    @Override
    public void close(ChannelHandlerContext ctx, ChannelPromise promise) throws IOException {
        try {
            protocol.close();
        } finally {
            ctx.writeAndFlush(output()).addListener(sent -> ctx.close(promise));
        }
    }

    private ByteBuf output() {
        byte[] bytes = new byte[protocol.getAvailableOutputBytes()];
        protocol.readOutput(bytes, 0, bytes.length);
        return Unpooled.wrappedBuffer(bytes);
    }

    private static byte[] take(Object message) {
        try {
            return ByteBufUtil.getBytes((ByteBuf) message);
        } finally {
            ReferenceCountUtil.release(message);
        }
    }
}
