package io.github.pqtls.cli.probe;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.TlsEngine;
import io.github.pqtls.internal.Endpoint;
import io.github.pqtls.internal.engine.Engine;
import io.github.pqtls.internal.gate.Gate;
import io.github.pqtls.internal.http.Wire;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Lends an engine to one handshake, and reads from the gate what a failed one does not report. */
final class MeteredEngine implements Engine {
    private final Engine engine;
    private volatile @Nullable Gate gate;
    private volatile int helloBytes;

    MeteredEngine(Engine engine) {
        this.engine = engine;
    }

    int helloBytes() {
        return helloBytes;
    }

    /** Valid once the handshake has ended. */
    boolean unanswered() {
        Gate seen = gate;
        return seen != null && helloBytes > 0 && seen.bytesReceived() == 0;
    }

    @Override
    public TlsEngine id() {
        return engine.id();
    }

    @Override
    public CompletableFuture<Wire> secure(Channel channel, Endpoint endpoint, CipherPreference preference) {
        Gate counter = channel.pipeline().get(Gate.class);
        gate = counter;
        channel.pipeline().addLast(new ChannelOutboundHandlerAdapter() {
            @Override
            public void flush(ChannelHandlerContext context) {
                if (helloBytes == 0) {
                    helloBytes = (int) counter.bytesSent();
                }
                context.flush();
            }
        });
        return engine.secure(channel, endpoint, preference);
    }

    @Override
    public void close() {
        // The engine is its lender's to close.
    }
}
