package io.github.pqtls.internal.gate;

import io.github.pqtls.CipherPreference;
import io.github.pqtls.internal.Limits;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Stands between the socket and the engine during a handshake. The read that completes an unacceptable answer never
 * reaches the engine, so the engine derives no keys and can send no request. Used on the channel's event loop only.
 */
public final class Gate extends ChannelDuplexHandler {
    private final CipherPreference preference;
    private final Consumer<Verdict> onVerdict;
    private final AnswerParser parser = new AnswerParser();
    private @Nullable Verdict verdict;
    private long bytesSent;
    private long bytesReceived;

    public Gate(CipherPreference preference, Consumer<Verdict> onVerdict) {
        this.preference = preference;
        this.onVerdict = onVerdict;
    }

    /** What the server chose, if it is acceptable. It is unauthenticated until the engine ends the handshake. */
    public Verdict.@Nullable Accepted accepted() {
        return verdict instanceof Verdict.Accepted accepted ? accepted : null;
    }

    public long bytesSent() {
        return bytesSent;
    }

    public long bytesReceived() {
        return bytesReceived;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        bytesReceived += bytes.readableBytes();
        if (!shut() && bytesReceived > Limits.HANDSHAKE_BYTES) {
            decide(new Verdict.Broken(
                    "the server's handshake is over the limit of " + Limits.HANDSHAKE_BYTES / 1024 + " KiB"));
        }
        if (verdict == null) {
            ServerAnswer answer = parser.feed(bytes.nioBuffer());
            if (answer != null) {
                decide(Verdict.of(answer, preference));
            }
        }
        if (shut()) {
            bytes.release();
            var unused = context.close();
        } else {
            context.fireChannelRead(bytes);
        }
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        bytesSent += ((ByteBuf) message).readableBytes();
        var unused = context.write(message, promise);
    }

    private boolean shut() {
        return verdict != null && accepted() == null;
    }

    private void decide(Verdict decided) {
        verdict = decided;
        onVerdict.accept(decided);
    }
}
