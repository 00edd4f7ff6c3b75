package io.github.pqtls.bench.quic;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.handler.codec.quic.QuicCodecBuilder;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;

/** The sockets of both sides, on one event loop for each process. */
final class Udp {
    private static final EventLoopGroup LOOP =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("quic", true), NioIoHandler.newFactory());
    private static final int WINDOW_BYTES = 1 << 16;

    private Udp() {}

    /** Sets only the limits that Netty leaves at zero. Timers and packet sizes are its defaults. */
    static Channel bind(InetSocketAddress address, QuicCodecBuilder<?> codec) {
        // Longer than any deadline. It frees a connection whose close was lost.
        codec.maxIdleTimeout(30, TimeUnit.SECONDS)
                .initialMaxData(WINDOW_BYTES)
                .initialMaxStreamDataBidirectionalLocal(WINDOW_BYTES)
                .initialMaxStreamDataBidirectionalRemote(WINDOW_BYTES)
                .initialMaxStreamsBidirectional(1);
        return new Bootstrap()
                .group(LOOP)
                .channel(NioDatagramChannel.class)
                .handler(codec.build())
                .bind(address)
                .syncUninterruptibly()
                .channel();
    }
}
