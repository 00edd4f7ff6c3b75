package io.github.pqtls.testkit.internal.net;

import static java.util.Objects.requireNonNull;

import io.github.pqtls.testkit.ServerConnection;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import shaded.pqtls.io.netty.buffer.Unpooled;
import shaded.pqtls.io.netty.channel.Channel;
import shaded.pqtls.io.netty.channel.ChannelOption;

/** An accepted socket: what its layers share. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Connection {
    /** Travels up the pipeline when the handshake is complete. */
    public static final Object ESTABLISHED = new Object();

    private final Channel channel;
    private final Ledger ledger;
    private volatile Ledger.@Nullable Entry entry;
    private int pauses;

    public Connection(Channel channel, Ledger ledger) {
        this.channel = channel;
        this.ledger = ledger;
        ledger.accepted();
        channel.closeFuture().addListener(done -> ledger.closed(entry));
    }

    public Channel channel() {
        return channel;
    }

    public void established(Negotiated tls) {
        entry = ledger.handshake(tls, !channel.closeFuture().isDone());
        channel.pipeline().fireUserEventTriggered(ESTABLISHED);
    }

    public boolean isEstablished() {
        return entry != null;
    }

    public void countRequest() {
        ledger.request(requireNonNull(entry));
    }

    public ServerConnection snapshot() {
        return ledger.snapshot(requireNonNull(entry));
    }

    /** Takes ownership of the array. Used on the event loop. */
    public void send(byte[] bytes) {
        channel.writeAndFlush(Unpooled.wrappedBuffer(bytes));
    }

    /** Runs a task on the event loop, unless the endpoint has closed. */
    public void execute(Runnable task) {
        try {
            channel.eventLoop().execute(task);
        } catch (RejectedExecutionException endpointClosed) {
            // The channel closed with the loop, so nothing is left to do.
        }
    }

    /** Closes in order: pending bytes, close_notify, FIN. */
    public void close() {
        execute(channel::close);
    }

    /** Aborts with a TCP RST. */
    public void reset() {
        execute(() -> {
            if (channel.isOpen()) {
                channel.config().setOption(ChannelOption.SO_LINGER, 0);
                // From the first handler on, so that TLS sends no close_notify.
                channel.pipeline().firstContext().close();
            }
        });
    }

    public Valve newValve() {
        return new Valve();
    }

    /** One layer's say in whether the socket is read. Used on the event loop. */
    public final class Valve {
        private boolean shut;

        private Valve() {}

        public void shutIf(boolean full) {
            if (shut != full) {
                shut = full;
                pauses += full ? 1 : -1;
                channel.config().setAutoRead(pauses == 0);
            }
        }
    }
}
