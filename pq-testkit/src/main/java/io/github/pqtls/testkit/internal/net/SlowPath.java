package io.github.pqtls.testkit.internal.net;

import java.util.concurrent.TimeUnit;
import shaded.pqtls.io.netty.buffer.ByteBuf;
import shaded.pqtls.io.netty.channel.ChannelDuplexHandler;
import shaded.pqtls.io.netty.channel.ChannelHandlerContext;
import shaded.pqtls.io.netty.channel.ChannelPromise;

/** Delays bytes by half a round trip each way, and cuts the handshake into pieces. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class SlowPath extends ChannelDuplexHandler {
    private static final int MAX_BYTES_IN_FLIGHT = 1 << 20;

    // Pieces sent back to back merge in the client's socket buffer. Spacing them all would make small ones take
    // seconds.
    private static final int SPACED_PIECES = 32;
    private static final long PIECE_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final Connection connection;
    private final PathOptions options;
    private final Connection.Valve valve;
    private final DelayLine inbound;
    private final DelayLine outbound;
    private final long connectedAt;
    private int bytesInFlight;
    private int piecesSpaced;
    /** How late the last read was delivered. The way back makes up for it, so a round trip overshoots only once. */
    private long lateNanos;

    public SlowPath(Connection connection, PathOptions options, PreciseTimer timer) {
        this.connection = connection;
        this.options = options;
        this.valve = connection.newValve();
        this.inbound = new DelayLine(connection, timer);
        this.outbound = new DelayLine(connection, timer);
        // The kernel has already answered the SYN, so the first bytes pay for the TCP handshake.
        this.connectedAt = System.nanoTime() + options.roundTripNanos();
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        int size = bytes.readableBytes();
        bytesInFlight += size;
        valve.shutIf(bytesInFlight > MAX_BYTES_IN_FLIGHT);
        long now = System.nanoTime();
        long due = now + Math.max(0, connectedAt - now) + options.roundTripNanos() / 2;
        inbound.add(due, () -> {
            lateNanos = Math.max(0, System.nanoTime() - due);
            bytesInFlight -= size;
            valve.shutIf(bytesInFlight > MAX_BYTES_IN_FLIGHT);
            while (mustSplit(bytes)) {
                ctx.fireChannelRead(bytes.readBytes(options.pieceSize()));
            }
            ctx.fireChannelRead(bytes).fireChannelReadComplete();
        });
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext ctx) {
        // Each delayed read brings its own.
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
        ByteBuf bytes = (ByteBuf) message;
        if (!ctx.channel().isActive()) {
            ctx.write(bytes, promise);
            return;
        }
        long due = System.nanoTime() + Math.max(0, options.roundTripNanos() / 2 - lateNanos);
        while (mustSplit(bytes)) {
            ByteBuf piece = bytes.readRetainedSlice(options.pieceSize());
            outbound.add(due, () -> ctx.writeAndFlush(piece));
            if (piecesSpaced++ < SPACED_PIECES) {
                due += PIECE_GAP_NANOS;
            }
        }
        outbound.add(due, () -> ctx.writeAndFlush(bytes, promise));
    }

    private boolean mustSplit(ByteBuf bytes) {
        return options.pieceSize() > 0 && bytes.readableBytes() > options.pieceSize() && !connection.isEstablished();
    }

    @Override
    public void close(ChannelHandlerContext ctx, ChannelPromise promise) {
        outbound.add(System.nanoTime(), () -> ctx.close(promise));
    }

    @Override
    public void channelInactive(ChannelHandlerContext ctx) {
        // A request that was on its way still arrives, and counts.
        inbound.drain();
        outbound.drain();
        ctx.fireChannelInactive();
    }
}
